"""What the result says, and how far it can be trusted, in plain words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagwire.core.network import Network, once_each
from lagwire.errors import counted, listing, with_flags
from lagwire.figures.words import gives_probabilities, labels
from lagwire.report.reproduce import without_folders

SURE = 0.9
RULE_COLUMNS = {
    "accuracy": "Accuracy is the share of the observed steps that the rule gets right.",
    "shuffled_accuracy": "Shuffled accuracy is what the same search scores on shuffled data.",
    "held_out_accuracy": "Held-out accuracy is scored on steps that the rule was not fitted to.",
    "unchanged_accuracy": "A rule should beat the unchanged accuracy, that of “nothing changes”.",
    "unseen": "Unseen are the inputs that the data never showed, where the rule guesses "
    "(& is AND, | is OR, ! is NOT).",
    "tied": "Tied counts the rules that fit equally well.",
}


def title(network: Network, files: Sequence[str]) -> str:
    origin = listing((name.replace("example:", "the example ") for name in files), 2)
    return f"Network from {origin or counted(len(network.variables), 'variable')}"


def findings(network: Network) -> list[str]:
    """The verdict, then the sentences that fill it out."""
    method, variables = network.provenance.method, counted(len(network.variables), "variable")
    edges = once_each(network.selected, directed=network.directed)
    pairs = f"{counted(len(network.undirected), 'linked pair')} with no way to tell which drives"
    if edges.empty and len(network.undirected):
        return [f"The method {method} finds {pairs}, among {variables}.", _size(network)]
    if edges.empty:
        return [
            f"The method {method} finds no edge among the {variables}.",
            "That does not show that there is none. The slider shows the best candidates.",
            _size(network),
        ]
    found = f"{counted(len(edges), 'edge')} among {variables}{_signs(edges, network.directed)}"
    loops = (edges["source"] == edges["target"]).sum()
    sentences = [
        f"The method {method} finds {found}.",
        _certainty(network, edges),
        f"It also finds {pairs}." if len(network.undirected) else "",
        f"Of the edges, {loops:,} {'join' if loops > 1 else 'joins'} a variable to itself."
        if loops
        else "",
        _hub(network),
        _size(network),
    ]
    return [sentence for sentence in sentences if sentence]


def limits(network: Network) -> list[str]:
    """The notes of the run and of the data, and what no run of this method can show."""
    notes = [
        with_flags(without_folders(each, network.data))
        for each in (*network.notes, *network.data.notes)
    ]
    if missing := np.isnan(network.data.values).mean():
        notes.append(f"Of the values, {_percent(missing)} are missing.")
    if "held_out_accuracy" in (rules := network.details.rules):
        held_out, unchanged = rules[["held_out_accuracy", "unchanged_accuracy"]].mean()
        if not np.isnan(held_out):
            is_slow = unchanged > held_out and not network.data.is_binary
            notes.append(
                f"The on/off rules predict {held_out:.0%} of the steps that they were not fitted "
                f"to. Guessing that nothing changes predicts {unchanged:.0%}."
                + " A rule says where a variable is heading, not how soon."
                * bool(is_slow)
            )
    if not gives_probabilities(network):
        notes.append("The scores rank the edges. They are not probabilities.")
    meaning = (
        "An edge means that the source helps to predict the target."
        if network.directed
        else "An edge means that two variables are related; the method cannot say which drives."
    )
    return [
        *dict.fromkeys(notes),
        f"{meaning} An unmeasured cause or go-between can look the same, "
        "so each edge is a hypothesis to test.",
    ]


def rule_columns(network: Network) -> list[str]:
    """What the columns of the table of rules mean."""
    present = network.details.rules
    return [meaning for column, meaning in RULE_COLUMNS.items() if column in present]


def _signs(edges: pd.DataFrame, directed: bool) -> str:
    kinds = ("activating", "inhibiting") if directed else ("positive", "negative")
    words = dict(zip((1, -1, 0), (*kinds, "of unknown sign"), strict=True))
    counts = {word: n for sign, word in words.items() if (n := (edges["sign"] == sign).sum())}
    if len(counts) > 1:
        return ": " + ", ".join(f"{count:,} {word}" for word, count in counts.items())
    return f", all {next(iter(counts))}" if len(edges) > 1 else ""


def _certainty(network: Network, edges: pd.DataFrame) -> str:
    if not gives_probabilities(network):
        return ""
    sure, wrong = int((edges["score"] > SURE).sum()), round(float((1 - edges["score"]).sum()))
    share = {0: "none", len(edges): "all"}.get(sure, f"{sure:,}")
    return (
        f"The probability is over {SURE} for {share} of them. If the "
        f"probabilities hold, expect {f'about {wrong:,}' if wrong else 'under one'} false "
        f"{'edges' if wrong > 1 else 'edge'}."
    )


def _hub(network: Network) -> str:
    edges = network.selected
    reach = edges.loc[edges["source"] != edges["target"], "source"].value_counts()
    if reach.empty or reach.iloc[0] < 2 or len(hubs := reach.index[reach == reach.iloc[0]]) > 2:
        return ""
    verb, each = ("have", " each") if len(hubs) > 1 else ("has", "")
    others = "targets" if network.directed else "partners"
    return (
        f"{' and '.join(labels(network, hubs))} {verb} the most {others} ({reach.iloc[0]:,}{each})."
    )


def _size(network: Network) -> str:
    data = network.data
    kind = "on/off states" if data.is_binary else "measurements"
    size = f"The data are {kind} at {counted(len(data.values), 'time point')}"
    size += f" in {len(data.lengths):,} series"
    if not len(data.steps) or (data.is_even and data.step == 1 and not data.time_unit):
        return f"{size}."
    step = f"{data.step:g}" if data.is_even else f"{data.steps.min():g} to {data.steps.max():g}"
    return f"{size}, {step} {data.time_unit or 'time units'} apart."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
