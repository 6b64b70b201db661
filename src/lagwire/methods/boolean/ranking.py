"""From each target's rule to the edge table."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.core.rules import Rule, signs
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.logic.states import predict
from lagwire.logic.transitions import Transitions

_CHUNK = 32


class _Rules(NamedTuple):
    transitions: Transitions
    rules: list[Rule]
    regulators: list[Ints]


def rule_network(
    job: Job, transitions: Transitions, model: BooleanModel, details: Mapping[str, Any]
) -> Network:
    """The network whose selected edges are the rules' inputs."""
    rules = [model.rules[name] for name in transitions.names]
    regulators = [job.data.columns(signs(rule)) for rule in rules]
    parts = job.map(_rank, _Rules(transitions, rules, regulators), chunk=_CHUNK, label="ranking")
    why_empty = "no rule predicts any variable better than a constant does"
    return job.network(parts, model=model, details=details, why_empty=why_empty)


def _rank(shared: _Rules, targets: Ints) -> Links:
    """Selected edges score 1 plus the accuracy that rests on them, and the rest their bits."""
    transitions, rules, regulators = shared
    score = transitions.information(transitions.on[targets], transitions.off[targets])
    sign = np.sign(transitions.association(targets))
    selected = np.zeros(score.shape, dtype=np.bool_)
    for row, target in enumerate(targets):
        if len(regulators[target]) and not transitions.states.data.is_input[target]:
            places = np.searchsorted(transitions.sources, regulators[target])
            selected[row, places], sign[row, places] = True, list(signs(rules[target]).values())
            inputs, outcome = transitions.states.examples(target, regulators[target])
            # The information is worth one pair at most, so it only settles ties.
            worth = _errors_saved(rules[target], inputs, outcome) + score[row, places]
            score[row, places] = 1 + worth / len(outcome)
    return transitions.links(targets, score=score, selected=selected, sign=sign)


def _errors_saved(rule: Rule, inputs: Flags, outcome: Flags) -> Ints:
    """For each input, the errors added by holding it off or on, whichever adds fewer."""
    variants = np.repeat(inputs[:, None], 2 * len(inputs) + 1, axis=1)
    each = np.arange(len(inputs))
    variants[each, 2 * each], variants[each, 2 * each + 1] = False, True
    errors = (predict(rule, variants) != outcome).sum(axis=1)
    saved: Ints = np.minimum(errors[:-1:2], errors[1::2]) - errors[-1]
    return np.maximum(saved, 0)
