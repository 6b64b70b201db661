"""`lagwire evaluate`."""

from json import dumps
from typing import Any

from lagwire.cli.output import print_table, say
from lagwire.cli.signatures import Options, with_options
from lagwire.evaluation import evaluate
from lagwire.formats.edge_lists import opened

_SCORING = Options(evaluate, "Scoring")


def _evaluate(
    edges: str,
    truth: str,
    /,
    *,
    sheet: str | None = None,
    undirected: bool = False,
    json: bool = False,
    **options: Any,
) -> None:
    """Score edges against a reference network.

    Parameters
    ----------
    edges
        An edge table, a saved .json result, or a Boolean model.
    truth
        An edge list, a matrix, a workbook, GMT, a Boolean model, or `example:NAME`.
    sheet
        The sheet that holds the reference, if several in its workbook might.
    undirected
        Take both orders of a pair as one, with the better score.
    json
        Print one JSON object instead of a table.
    """
    result = evaluate(edges, opened(truth, sheet), not undirected, **_SCORING.values(options))
    for note in result.notes:
        say(note)
    found, false, missed, _ = result.counts
    say(f"Of the selected edges, {found:,} true and {false:,} false; {missed:,} missed.")
    if json:
        print(dumps(result.to_dict(), indent=2))
    else:
        print_table(result.to_frame())


command = with_options(_evaluate, _SCORING)
