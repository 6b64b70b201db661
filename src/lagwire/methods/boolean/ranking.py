"""From each target's rule to a model, its accuracy and an edge table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.core.rules import Rule, evaluate, signs, text
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.logic.transitions import Transitions

_CHUNK = 32


def constant_rules(transitions: Transitions) -> list[Rule]:
    """Each variable's commoner next value, or where that is a tie, its commoner value."""
    after, before = (
        (states == 1).sum(axis=1) - (states == 0).sum(axis=1)
        for states in (transitions.after, transitions.before)
    )
    return [bool(lead > 0) for lead in np.where(after == 0, before, after)]


def describe(
    job: Job, transitions: Transitions, rules: list[Rule], **columns: Floats | Ints
) -> tuple[BooleanModel, dict[str, Any]]:
    """The model and the details of a rule per variable, in the order of the user's columns."""
    accuracy = [_accuracy(job, transitions, target, rule) for target, rule in enumerate(rules)]
    table = pd.DataFrame(
        {"target": transitions.names, "rule": map(text, rules), "accuracy": accuracy, **columns}
    )
    order = job.data.columns(job.original.variables)
    details = {
        "thresholds": transitions.levels(job),
        "rules": table.iloc[order].reset_index(drop=True),
        "dynamics_accuracy": float(table["accuracy"].mean()),
    }
    return BooleanModel({transitions.names[target]: rules[target] for target in order}), details


def _accuracy(job: Job, transitions: Transitions, target: int, rule: Rule) -> float:
    """The share of the next values that the rule gets right, where its inputs are known."""
    inputs, outcome = transitions.complete(target, job.data.columns(signs(rule)))
    return float(np.mean(_predict(rule, inputs) == outcome)) if len(outcome) else np.nan


def rule_network(
    job: Job, transitions: Transitions, model: BooleanModel, details: Mapping[str, Any]
) -> Network:
    """The network whose selected edges are the rules' inputs."""
    rules = [model.rules[name] for name in transitions.names]
    regulators = [job.data.columns(signs(rule)) for rule in rules]
    parts = job.map(_rank, (transitions, rules, regulators), chunk=_CHUNK, label="ranking")
    why_empty = "no rule predicts any variable better than a constant does"
    return job.network(parts, model=model, details=details, why_empty=why_empty)


def _rank(shared: tuple[Transitions, list[Rule], list[Ints]], targets: Ints) -> Links:
    """Selected edges score 1 plus the accuracy that rests on them, and the rest their bits."""
    transitions, rules, regulators = shared
    score = transitions.information(transitions.on[targets], transitions.off[targets])
    sign = np.sign(transitions.association(targets))
    selected = np.zeros(score.shape, dtype=np.bool_)
    for row, target in enumerate(targets):
        if len(regulators[target]):
            places = np.searchsorted(transitions.sources, regulators[target])
            selected[row, places], sign[row, places] = True, list(signs(rules[target]).values())
            inputs, outcome = transitions.complete(target, regulators[target])
            # The information is worth one pair at most, so it only settles ties.
            worth = _errors_saved(rules[target], inputs, outcome) + score[row, places]
            score[row, places] = 1 + worth / len(outcome)
    return transitions.links(targets, score=score, selected=selected, sign=sign)


def _errors_saved(rule: Rule, inputs: Flags, outcome: Flags) -> Ints:
    """For each input, the errors added by holding it off or on, whichever adds fewer."""
    variants = np.repeat(inputs[:, None], 2 * len(inputs) + 1, axis=1)
    each = np.arange(len(inputs))
    variants[each, 2 * each], variants[each, 2 * each + 1] = False, True
    errors = (_predict(rule, variants) != outcome).sum(axis=1)
    saved: Ints = np.minimum(errors[:-1:2], errors[1::2]) - errors[-1]
    return np.maximum(saved, 0)


def _predict(rule: Rule, inputs: Flags) -> Any:
    """The rule's values. The first axis of `inputs` runs over its regulators."""
    return evaluate(rule, dict(zip(signs(rule), inputs, strict=True)).__getitem__)
