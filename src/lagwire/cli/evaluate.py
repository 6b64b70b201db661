"""`lagwire evaluate`."""

import json as json_text

import lagwire
from lagwire.cli.data import load_data
from lagwire.cli.output import print_table, say


def command(
    edges: str,
    truth: str,
    /,
    *,
    undirected: bool = False,
    self_edges: bool = False,
    shared_names: bool = False,
    threshold: float | None = None,
    data: str | None = None,
    json: bool = False,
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
    self_edges
        Also score the edges from a variable to itself.
    shared_names
        Score only among variables that both files name.
    threshold
        Select the edges with at least this score, whatever the method selected.
    data
        Series on which to test Boolean rules. By default, those in a saved result.
    json
        Print one JSON object instead of a table.
    """
    result = lagwire.evaluate(
        edges,
        truth,
        not undirected,
        self_edges=self_edges,
        shared_names=shared_names,
        threshold=threshold,
        data=None if data is None else load_data([data], {}),
    )
    for note in result.notes:
        say(note)
    found, false, missed, _ = result.counts
    say(f"Of the selected edges, {found:,} true and {false:,} false; {missed:,} missed.")
    if json:
        print(json_text.dumps(result.to_dict(), indent=2))
    else:
        print_table(result.to_frame())
