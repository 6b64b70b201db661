"""0/1 data with known rules."""

import numpy as np
import pandas as pd

import lagwire
from lagwire.core.rules import all_of, any_of, literal


def transitions(before, after):
    """Series of two points: the inputs now, and the outputs a step later. The rest is missing."""
    table = pd.concat([pd.DataFrame(before), pd.DataFrame(after)]).sort_index(kind="stable")
    return lagwire.TimeSeries(table.to_numpy(float), table.columns, lengths=[2] * (len(table) // 2))


def coins(names, pairs, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.random((pairs, len(names))) < 0.5, columns=list(names))


def planted(seed, variables=60):
    """Forty runs of five steps of an AND/OR network with one to three regulators each."""
    random = np.random.default_rng(seed)
    names = [f"G{number}" for number in range(variables)]
    rules = {}
    for name in names:
        sources = random.choice(names, random.integers(1, 4), replace=False).tolist()
        join = all_of if random.random() < 0.5 else any_of
        rules[name] = join(literal(source, random.random() < 0.5) for source in sources)
    return lagwire.simulation.boolean(lagwire.BooleanModel(rules), points=6, series=40, seed=seed)


def wiring(edges):
    return set(zip(edges["source"], edges["target"], edges["sign"], strict=True))


def f1(network, truth):
    found, true = wiring(network.selected), wiring(truth)
    return 2 * len(found & true) / (len(found) + len(true))


def rules_of(network):
    return network.details["rules"].set_index("target")
