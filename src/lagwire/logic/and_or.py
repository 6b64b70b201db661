"""The best signed AND or OR rule on given regulators."""

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.rules import Rule, all_of, any_of, literal
from lagwire.logic.patterns import observed_patterns
from lagwire.logic.transitions import Transitions


def and_or_rule(transitions: Transitions, target: int, regulators: Ints) -> Rule:
    """The rule with the fewest errors, less any spare inputs; a constant if none beats that."""
    regulators = np.sort(regulators)
    patterns, ons, offs = observed_patterns(*transitions.states.examples(target, regulators))
    # AND is on at one pattern alone, and OR is off at one alone.
    as_and, as_or = ons.sum() - (ons - offs).max(), offs.sum() - (offs - ons).max()
    if min(as_and, as_or) >= min(ons.sum(), offs.sum()):
        return bool(ons.sum() > offs.sum())
    is_and = as_and <= as_or
    lead = ons - offs if is_and else offs - ons
    pattern = patterns[np.argmax(lead)]

    # The search can leave in an input that does nothing, or that seems to help only because it
    # is missing where the rule is wrong.
    differs = patterns != pattern
    gain_without = lead @ (differs & (differs.sum(axis=1, keepdims=True) == 1))
    if gain_without.max() >= 0:
        return and_or_rule(transitions, target, np.delete(regulators, np.argmax(gain_without)))

    names = [transitions.names[regulator] for regulator in regulators]
    literals = map(literal, names, (pattern == is_and).tolist(), strict=True)
    return all_of(literals) if is_and else any_of(literals)
