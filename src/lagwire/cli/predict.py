"""`lagwire predict`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import lagwire
from lagwire.atomic import check_writable, whole_file
from lagwire.cli.output import Outputs, give_table, refuse_overwriting, say
from lagwire.cli.signatures import Options, with_options
from lagwire.errors import InputError, flag, listing
from lagwire.formats.tables import table_writer
from lagwire.reading import read_names

_OPTIONS = Options(lagwire.predict, "Options", without=("set", "screen", "course"))


def predict(
    result: Path,
    /,
    *,
    output: Outputs = None,
    values: Annotated[list[str] | None, Parameter(name="--set")] = None,
    screen: bool = False,
    variables: str | None = None,
    course: str | None = None,
    next_experiments: bool = False,
    **options: Any,
) -> None:
    """Predict what a knock-out or another perturbation would do, with 90% intervals.

    Parameters
    ----------
    result
        A .json that `lagwire infer` wrote.
    output
        A table to write (.tsv, .csv or .xlsx), or the report with the predictions (.html). May
        repeat. Without it, the result is printed.
    values
        Hold a variable or an input at a value, written `NAME=VALUE`. May repeat.
    screen
        Knock out each variable in turn, on top of any other perturbation.
    variables
        Screen only these: names with commas between them, or a file with one a line.
    course
        Give the time course from the start of this series, in place of long-run levels.
    next_experiments
        Rank the knock-outs by how much they would settle about the network.
    """
    has_report = not (next_experiments or course)
    reports = [path for path in output or [] if has_report and path.suffix.lower() == ".html"]
    tables = [path for path in output or [] if path not in reports]
    for path in reports:
        check_writable(path)
    for path in tables:
        table_writer(path)
    refuse_overwriting(output or [], [result, variables, *options.values()])
    own: dict[str, Any] = {
        "set": [each for value in values or () for each in read_names(value)],
        "screen": screen if variables is None else read_names(variables),
        "course": course,
    }
    given = _OPTIONS.values(options) | {name: value for name, value in own.items() if value}
    if next_experiments and given:
        raise InputError(
            f"--next-experiments has no use for {listing(map(flag, given))}. Leave it out."
        )
    network = lagwire.load(result)
    table = (lagwire.next_experiments if next_experiments else lagwire.predict)(network, **given)
    if tables or not reports:
        give_table(table, tables)
    for path in reports:
        from lagwire import report

        with whole_file(path) as draft:
            report.write(network, draft, table)
        say(f"Wrote {path}")


command = with_options(predict, _OPTIONS)
