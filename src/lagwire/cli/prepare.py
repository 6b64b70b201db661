"""`lagwire prepare`."""

import sys
from typing import Any

from lagwire.atomic import check_writable
from lagwire.cli.data import DATA_OPTIONS, load_data
from lagwire.cli.output import Outputs, refuse_overwriting, say
from lagwire.cli.signatures import with_options
from lagwire.preparation import delimiter_for, series_text, write_series


def prepare(data: list[str], /, *, output: Outputs = None, **options: Any) -> None:
    """Save data as a clean table: chosen, transformed, resampled or binarised.

    Parameters
    ----------
    data
        The data file, or `-` for standard input. Several files are several series.
    output
        A .tsv or .csv file to write. Without it, the table is printed.
    """
    refuse_overwriting(output or [], [*data, *options.values()])
    for path in output or []:
        delimiter_for(path)
        check_writable(path)
    series = load_data(data, options)
    if not output:
        sys.stdout.write(series_text(series))
    for path in output or []:
        write_series(series, path)
        say(f"Wrote {path}")


command = with_options(prepare, *DATA_OPTIONS)
