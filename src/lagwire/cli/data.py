"""The data argument and the reading options that several commands share."""

from collections.abc import Mapping, Sequence
from typing import Any

from lagwire.cli.output import say
from lagwire.cli.signatures import Options
from lagwire.core.series import TimeSeries
from lagwire.engine.method import keeping_named
from lagwire.preparation import prepare
from lagwire.reading import read
from lagwire.reading.summary import one_line

_READING, _PREPARING = DATA_OPTIONS = Options(read, "Reading"), Options(prepare, "Preparing")


def load_data(
    files: Sequence[str],
    options: Mapping[str, Any],
    method_options: Mapping[str, Any] | None = None,
) -> TimeSeries:
    """Read and prepare the data as the command line asks, and say how they were understood."""
    data = read(list(files), **_READING.values(options))
    say(one_line(data))
    return prepare(data, **keeping_named(_PREPARING.values(options), method_options or {}))
