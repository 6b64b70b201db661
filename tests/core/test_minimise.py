import numpy as np
import pytest

from lagwire.core.minimise import from_table
from lagwire.core.rules import evaluate, text


def table_of(rule, names):
    entries = np.arange(2 ** len(names))
    values = evaluate(rule, lambda name: (entries >> names.index(name) & 1).astype(bool))
    return np.broadcast_to(values, entries.shape)


@pytest.mark.parametrize("inputs", range(11))
@pytest.mark.parametrize("free", [0, 0.5, 0.95])
def test_rule_agrees_with_every_entry_that_is_not_free(inputs, free):
    random = np.random.default_rng(inputs)
    names = list("ABCDEFGHIJ"[:inputs])
    for _ in range(20 if inputs < 6 else 1):
        table = np.where(random.random(2**inputs) < free, -1, random.integers(2, size=2**inputs))
        found = table_of(from_table(names, table), names)
        assert (found == table)[table >= 0].all()


@pytest.mark.parametrize(
    ("names", "table", "expected"),
    [
        ("", [1], "1"),
        ("A", [-1, -1], "0"),
        ("AB", [1, -1, -1, 1], "1"),
        ("AB", [0, 1, 0, 1], "A"),
        ("AB", [0, 1, 0, 0], "A & !B"),
        ("AB", [0, -1, 1, -1], "B"),
        ("AB", [0, 1, 1, 0], "(!A & B) | (A & !B)"),
        ("ABC", [0, 0, 0, 1, 0, 1, 0, 1], "A & (B | C)"),
        # The third prime term, B & C, is spare.
        ("ABC", [0, 0, 0, 1, 1, 0, 1, 1], "(!A & C) | (A & B)"),
    ],
)
def test_rule_is_short(names, table, expected):
    assert text(from_table(names, table)) == expected
