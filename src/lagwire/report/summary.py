"""What the result says, and how far it can be trusted, in plain words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagwire import methods
from lagwire.core.network import Network, once_each
from lagwire.datasets.examples import is_simulated
from lagwire.edge_kinds import gives_probabilities, has_basis
from lagwire.errors import counted, listing, with_flags
from lagwire.figures.marks import box_marks
from lagwire.report.reproduce import without_folders

SURE = 0.9
# With fewer cases than this, a share says little.
ENOUGH = 5
SIZEABLE = 0.2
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
    example = "the simulated example " if is_simulated(network.data) else "the data set "
    origin = listing((name.replace("example:", example) for name in files), 2)
    return f"Network from {origin or counted(len(network.variables), 'variable')}"


def shows_rules(network: Network) -> bool:
    """On/off rules are a coarse model of continuous data, so there they come only on request."""
    is_wanted = network.data.is_binary or network.details.rules_fitted_afterwards
    return is_wanted and network.model is not None


def standing(network: Network) -> str:
    """The page's first words: how much of the result is found again in other data."""
    edges = _found(network)
    if edges.empty and network.undirected.empty:
        return "This run finds no edge."
    checks = network.details.get("validation", {})
    # A check speaks only for the kind of edge that it tests.
    at_once = (pd.concat([edges, network.undirected])["lag"] == 0).mean()
    kinds = {
        "delayed": ("delayed effects", 1 - at_once),
        "same_time": ("closest same-time links", at_once),
    }
    shares = [
        f"{checks[f'{kind}_recur'] / found:.0%} of the {words}"
        for kind, (words, part) in kinds.items()
        if (found := checks.get(f"{kind}_found", 0)) >= ENOUGH and part >= SIZEABLE
    ]
    if shares:
        return f"{' and '.join(shares)} found in one half of the data recur in the other."
    if "stability" in edges and len(edges):
        return (
            f"On average, an edge is found again in {edges['stability'].mean():.0%} of resamples."
        )
    if checks:
        return "Half of the data shows too little to cross-check the result."
    worth = _rules_worth(network) if network.data.is_binary else ""
    return worth or "The result has not been cross-checked on other data."


def findings(network: Network) -> list[str]:
    """What was found, and how sure that is."""
    method, variables = network.provenance.method, counted(len(network.variables), "variable")
    edges = _found(network)
    pairs = f"{counted(len(network.undirected), 'linked pair')} with no way to tell which drives"
    if len(edges):
        found = f"{counted(len(edges), 'edge')} among {variables}{_signs(edges, network.directed)}"
        loops = (edges["source"] == edges["target"]).sum()
        known = has_basis(edges, "known").sum()
        sentences = [
            f"The method {method} finds {found}.",
            _certainty(network, edges),
            f"The prior lists {known:,} of them, which leaves {len(edges) - known:,} new."
            * ("basis" in edges),
            f"It also finds {pairs}." if len(network.undirected) else "",
            f"Of the edges, {loops:,} {'join' if loops > 1 else 'joins'} a variable to itself."
            if loops
            else "",
        ]
    elif len(network.undirected):
        sentences = [f"The method {method} finds {pairs}, among {variables}."]
    else:
        sentences = [
            f"The method {method} finds no edge among the {variables}.",
            "That does not show that there is none.",
        ]
    if assumed := int(has_basis(network.edges, "assumed").sum()):
        sentences.append(f"Not counted: {counted(assumed, 'edge')} that the prior requires.")
    return [sentence for sentence in sentences if sentence]


def next_steps(network: Network) -> list[str]:
    """What to try when no edge was found, without what has been tried."""
    if len(_found(network)):
        return []
    options, data = network.provenance.options, network.data
    is_untried = {
        "See which regulators lead, and lower the slider for the best candidates.": bool(
            len(network.edges)
        ),
        f"Try `method='{methods.DEFAULT}'`.": network.provenance.method != methods.DEFAULT,
        "List the likely regulators with `regulators=`.": options.get("regulators") is None,
        "Give the edges that are already known with `prior=`.": options.get("prior", 0) is None,
        "Name what was applied, such as a drug, with `inputs=`.": not data.design.inputs,
        "Add series that start from other states, or in which a regulator is perturbed.": True,
    }
    return [with_flags(step) for step, applies in is_untried.items() if applies]


def about_data(network: Network) -> list[str]:
    """The data's size, then their notes and their gaps."""
    notes = [_size(network), *_told(network, network.data.notes)]
    is_measured = np.array([mark != "unmeasured" for mark in box_marks(network.data).values()])
    if unmeasured := int((~is_measured).sum()):
        notes.append(f"Not measured: {counted(unmeasured, 'variable')}.")
    if (gaps := np.isnan(network.data.values)[:, is_measured]).any():
        notes.append(f"Of the values, {_percent(gaps.mean())} are missing.")
    return notes


def limits(network: Network) -> list[str]:
    """The notes of the run, and what no run of this method can show."""
    notes = _told(network, [note for note in network.notes if note not in network.data.notes])
    notes += [_rules_worth(network)]
    if not gives_probabilities(network):
        notes.append("The scores rank the edges. They are not probabilities.")
    meaning = (
        "An edge means that the source helps to predict the target."
        if network.directed
        else "An edge means that two variables are related; the method cannot say which drives."
    )
    return [
        *(note for note in notes if note and note != standing(network)),
        f"{meaning} An unmeasured cause or go-between can look the same, "
        "so each edge is a hypothesis to test.",
    ]


def rule_columns(network: Network) -> list[str]:
    """What the columns of the table of rules mean."""
    present = network.details.rules
    return [meaning for column, meaning in RULE_COLUMNS.items() if column in present]


def _found(network: Network) -> pd.DataFrame:
    edges = once_each(network.selected, directed=network.directed)
    return edges[~has_basis(edges, "assumed")]


def _rules_worth(network: Network) -> str:
    if not shows_rules(network) or "held_out_accuracy" not in (rules := network.details.rules):
        return ""
    held_out, unchanged = rules[["held_out_accuracy", "unchanged_accuracy"]].mean()
    if np.isnan(held_out):
        return ""
    is_slow = unchanged > held_out and not network.data.is_binary
    return (
        f"The on/off rules predict {held_out:.0%} of the steps that they were not fitted to. "
        f"Guessing that nothing changes predicts {unchanged:.0%}."
        + " A rule says where a variable is heading, not how soon."
        * bool(is_slow)
    )


def _told(network: Network, notes: Sequence[str]) -> list[str]:
    return [with_flags(without_folders(note, network.data)) for note in dict.fromkeys(notes)]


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


def _size(network: Network) -> str:
    data = network.data
    kind = "simulated levels" if is_simulated(data) else "measurements"
    if data.is_binary:
        kind = "simulated " * is_simulated(data) + "on/off states"
    size = f"The data are {kind} at {counted(len(data.values), 'time point')}"
    size += f" in {len(data.lengths):,} series"
    if not len(data.steps) or (data.is_even and data.step == 1 and not data.time_unit):
        return f"{size}."
    step = f"{data.step:g}" if data.is_even else f"{data.steps.min():g} to {data.steps.max():g}"
    return f"{size}, {step} {data.time_unit or 'time units'} apart."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
