"""The data argument and the reading options that several commands share."""

from collections.abc import Mapping, Sequence
from typing import Any

from lagwire.cli.signatures import Options
from lagwire.core.series import TimeSeries
from lagwire.reading import read

DATA_OPTIONS = (Options(read, "Reading"),)


def load_data(files: Sequence[str], options: Mapping[str, Any]) -> TimeSeries:
    """Read and prepare the data as the command line asks, and say how they were understood."""
    return read(files[0], **DATA_OPTIONS[0].values(options))
