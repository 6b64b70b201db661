"""`lagwire regulators`."""

from pathlib import Path

import lagwire
from lagwire.cli.output import Outputs, give_table, refuse_overwriting
from lagwire.formats.tables import table_writer


def command(result: Path, /, *, activities: bool = False, output: Outputs = None) -> None:
    """Rank the regulators of a saved result, or give their activity over time.

    Parameters
    ----------
    result
        A .json that `lagwire infer` wrote.
    activities
        Give each regulator's activity at each time point, in place of the ranking.
    output
        A .tsv, .csv or .xlsx to write. May repeat. Without it, the table is printed.
    """
    for path in output or []:
        table_writer(path)
    refuse_overwriting(output or [], [result])
    network = lagwire.load(result)
    if activities:
        table = lagwire.activities(network).reset_index(allow_duplicates=True)
    else:
        table = lagwire.regulators(network)
    give_table(table, output)
