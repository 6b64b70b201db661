"""The prior over Boolean rules, written out rule by rule."""

import itertools
from collections import Counter
from functools import cache

import numpy as np

from lagwire.methods.posterior.binary.canalising import ACTIVATING, MIXED, MIXED_CELLS, OFF, ON


@cache
def nested_rules(inputs):
    """Each nested canalising table with its prior: every order, settling value and output."""
    rules = Counter()
    layers = list(itertools.product((0, 1), repeat=2))
    orders = list(itertools.permutations(range(inputs)))
    for order, choices in itertools.product(orders, itertools.product(layers, repeat=inputs)):
        table = []
        for cell in range(2**inputs):
            settled = [
                on for i, (value, on) in zip(order, choices, strict=True) if cell >> i & 1 == value
            ]
            table.append(ON if (settled[0] if settled else 1 - choices[-1][1]) else OFF)
        chances = [(ACTIVATING if value == on else 1 - ACTIVATING) / 2 for value, on in choices]
        rules[tuple(table)] += np.prod(chances) / len(orders)
    return rules


def rule_prior(inputs, free_tables):
    rules = Counter({table: (1 - free_tables) * p for table, p in nested_rules(inputs).items()})
    for table in itertools.product((OFF, MIXED, ON), repeat=2**inputs):
        cells = [MIXED_CELLS if output == MIXED else (1 - MIXED_CELLS) / 2 for output in table]
        rules[table] += free_tables * np.prod(cells)
    return rules


def evidence(gains, free_tables):
    """`gains` is outputs x cells, with 0 for mixed."""
    cells = np.arange(gains.shape[1])
    inputs = len(cells).bit_length() - 1
    if inputs == 0:
        return 0.0
    rules = nested_rules(inputs)
    nested = np.exp(gains[list(rules), cells].sum(axis=1)) @ list(rules.values())
    by_output = [(1 - MIXED_CELLS) / 2, MIXED_CELLS, (1 - MIXED_CELLS) / 2]
    return np.log((1 - free_tables) * nested + free_tables * np.prod(by_output @ np.exp(gains)))
