"""`lagwire attractors`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from lagwire import dynamics
from lagwire.cli.output import Outputs, give_table, refuse_overwriting, say
from lagwire.cli.signatures import Options, with_options
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.dynamics.screen import Hold
from lagwire.dynamics.wording import described, verdict
from lagwire.errors import InputError, flag, listing
from lagwire.formats import load_any
from lagwire.formats.tables import table_writer
from lagwire.reading import read_names

_SEARCH = Options(dynamics.attractors, "Options of the search")
_SHARED_WITH_TRAJECTORY = {"update", "knock_out", "overexpress", "seed"}
_NAMES_ON_A_TERMINAL = 4


def attractors(
    model: Path,
    /,
    *,
    output: Outputs = None,
    screen: bool = False,
    variables: str | None = None,
    hold: Hold | None = None,
    start: str | None = None,
    steps: int | None = None,
    force: bool = False,
    **options: Any,
) -> None:
    """Find where a Boolean model settles, and what knock-outs change.

    Parameters
    ----------
    model
        A .bnet, an SBML-qual file, or a .json that `lagwire infer` wrote.
    output
        A table to write: .tsv, .csv or .xlsx. May repeat. Without it, the result is printed.
    screen
        Knock out each variable in turn, and tabulate how the attractors change.
    variables
        Screen only these: names with commas between them, or a file with one a line.
    hold
        Screen with each variable held `off` (the default), `on`, or `both` in turn.
    start
        Simulate one run, from the state in which these variables are on.
    steps
        Simulate one run of this many steps (20 by default). Without `--start`, its start is random.
    force
        Simulate that run even if it is estimated to take hours or to outgrow the memory.
    """
    for path in output or []:
        table_writer(path)
    refuse_overwriting(output or [], [model, variables, start, *options.values()])
    shared = _SEARCH.values(options)
    screening = _given(variables=variables and read_names(variables), hold=hold)
    running = _given(start=start and read_names(start), steps=steps)
    if running and (
        unused := [*["screen"] * screen, *screening, *shared.keys() - _SHARED_WITH_TRAJECTORY]
    ):
        raise InputError(f"A single run has no use for {listing(map(flag, unused))}. Leave it out.")
    source = load_any(model)
    if running:
        run = dynamics.trajectory(source, **running, **shared, force=force)
        table = run.reset_index(allow_duplicates=True)
    elif screen or screening:
        table = _screen(source, screening | shared, brief=not output and sys.stdout.isatty())
    else:
        found = dynamics.attractors(source, **shared)
        for line in (verdict(found), *found.notes):
            say(line)
        if not output and sys.stdout.isatty():
            print("\n" + described(found))
            return
        table = found.to_frame(details=True)
    give_table(table, output)


def _given(**options: Any) -> dict[str, Any]:
    return {
        name: [] if value == "" else value for name, value in options.items() if value is not None
    }


def _screen(
    source: BooleanModel | Network, options: dict[str, Any], *, brief: bool
) -> pd.DataFrame:
    """The screen with its lists as text; shortened to fit a terminal if `brief`."""
    table = dynamics.knockout_screen(source, **options)
    if draws := table.attrs["draws"]:
        say(f"Support is the share of {draws:,} drawn models.")
    most = _NAMES_ON_A_TERMINAL if brief else sys.maxsize
    shares: Iterable[dict[str, float]] = (
        table.pop("support_by_variable") if draws else [{}] * len(table)
    )
    for column in ("rises", "falls"):
        table[column] = [
            listing((f"{name} ({share[name]:.2f})" if share else name for name in names), most)
            for names, share in zip(table[column], shares, strict=True)
        ]
    return table


command = with_options(attractors, _SEARCH)
