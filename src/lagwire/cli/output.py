"""Where a command's results go."""

import logging
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import pandas as pd
from cyclopts import Parameter

import lagwire
from lagwire.core.network import Network
from lagwire.errors import InputError
from lagwire.export import output_format, save
from lagwire.formats.tables import save_table

type Outputs = Annotated[list[Path] | None, Parameter(name=["--output", "-o"])]


def say(message: str) -> None:
    """A note for the user, on standard error."""
    logging.getLogger("lagwire").info("%s", message)


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    """Refuse an output that is one of the command's own input files."""
    files = [Path(name) for name in inputs if isinstance(name, str | Path)]
    for output in outputs:
        if any(output.resolve() == file.resolve() for file in files):
            raise InputError(f"{output} is an input of this command. Give the output another name.")


def check_outputs(
    outputs: Sequence[Path], inputs: Iterable[object], method: str | None = None
) -> None:
    """Refuse a network's outputs before the work starts, if any could not be written."""
    for path in outputs:
        output_format(path, method)
    refuse_overwriting(outputs, inputs)


def write_outputs(network: Network, outputs: Sequence[Path]) -> None:
    """Save each output, first fitting rules if one needs them and the method gave none."""
    if any(output_format(path).needs_rules for path in outputs) and network.model is None:
        say(f"{network.provenance.method} gives no rules, so AND/OR rules are fitted to its edges.")
        network = lagwire.fit_rules(network)
    for path in outputs:
        save(network, path)
        say(f"Wrote {path}")


def give_table(table: pd.DataFrame, outputs: Sequence[Path] | None) -> None:
    """Save the table in each file, or print it if there is none."""
    for path in outputs or []:
        save_table(table, path)
        say(f"Wrote {path}")
    if not outputs:
        print_table(table)


def print_table(table: pd.DataFrame) -> None:
    """Print aligned columns on a terminal, and tab-separated ones into a pipe."""
    flags = table.select_dtypes(bool).astype(str)
    table = table.assign(**{str(name): cells.str.lower() for name, cells in flags.items()})
    if not sys.stdout.isatty():
        table.to_csv(sys.stdout, sep="\t", index=False, float_format="%.6g", lineterminator="\n")
    elif len(table):
        print(table.to_string(index=False, float_format="{:.4g}".format, na_rep=""))
