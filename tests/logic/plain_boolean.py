"""Slow, obvious versions of the Boolean kernels. States are 0, 1, or -1 where missing."""

from collections import Counter
from itertools import product
from math import log2

import numpy as np

from lagwire.numerics.bits import pack

WORD_EDGES = [9, 63, 64, 65, 128, 129, 200]


def problem(pairs, candidates, gaps, seed):
    """Candidates, and a target that follows a noisy rule on three of them."""
    random = np.random.default_rng([pairs, seed])
    inputs = (random.random((candidates, pairs)) < random.uniform(0.2, 0.8, (candidates, 1))) * 1
    inputs[-1] = 1 - inputs[0]
    target = (inputs[0] | inputs[2] & ~inputs[3]) & 1 ^ (random.random(pairs) < 0.2) ^ seed % 2
    for states in (inputs, target):
        states[random.random(states.shape) < gaps] = -1
    return inputs, target


def packed(inputs, target):
    literals = pack(np.concatenate([inputs == 0, inputs == 1])).T.copy()
    return literals, pack(target == 1), pack(target == 0)


def complete(inputs, target):
    known = (inputs >= 0).all(axis=0) & (target >= 0)
    return inputs[:, known], target[known]


def entropy(*rows):
    counts = Counter(zip(*rows, strict=True)).values()
    return -sum(count / len(rows[0]) * log2(count / len(rows[0])) for count in counts)


def total_information(inputs, target):
    """Bits in all, over the complete pairs."""
    inputs, target = complete(inputs, target)
    return len(target) * (entropy(*inputs) + entropy(target) - entropy(*inputs, target))


def constant_errors(target):
    return min((target == 0).sum(), (target == 1).sum())


def and_or_gain(inputs, target):
    inputs, target = complete(inputs, target)
    ands = [(signs == inputs.T).all(axis=1) for signs in product((0, 1), repeat=len(inputs))]
    errors = min((rule != target).sum() for rule in ands + [~rule for rule in ands])
    return constant_errors(target) - errors


def cells(inputs, target):
    """The target's values under each pattern."""
    inputs, target = complete(inputs, target)
    return [target[(each == inputs.T).all(axis=1)] for each in product((0, 1), repeat=len(inputs))]


def table_gain(inputs, target):
    parts = cells(inputs, target)
    return constant_errors(np.concatenate(parts)) - sum(map(constant_errors, parts))
