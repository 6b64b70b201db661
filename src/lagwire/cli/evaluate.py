"""`lagwire evaluate`."""

from json import dumps
from typing import Any

from lagwire.cli.output import print_table, say
from lagwire.cli.signatures import Options, with_options
from lagwire.evaluation import evaluate

_SCORING = Options(evaluate, "Scoring")


def _evaluate(
    edges: str, truth: str, /, *, undirected: bool = False, json: bool = False, **options: Any
) -> None:
    """Score edges against a reference network.

    Parameters
    ----------
    edges
        An edge table, a saved .json result, or a Boolean model.
    truth
        A DREAM or BEELINE reference, a plain edge list, a Boolean model, or `example:NAME`.
    undirected
        Take both orders of a pair as one, with the better score.
    json
        Print one JSON object instead of a table.
    """
    result = evaluate(edges, truth, not undirected, **_SCORING.values(options))
    for note in result.notes:
        say(note)
    found, false, missed, _ = result.counts
    say(f"Of the selected edges, {found:,} true and {false:,} false; {missed:,} missed.")
    if json:
        print(dumps(result.to_dict(), indent=2))
    else:
        print_table(result.to_frame())


command = with_options(_evaluate, _SCORING)
