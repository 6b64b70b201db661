"""Models and networks with names that are hard to carry."""

import numpy as np
import pandas as pd

from lagwire import BooleanModel, Network, TimeSeries
from lagwire.core.network import Provenance
from lagwire.core.rules import And, Not, Or

AWKWARD = [
    *("HLA-DRA", "HLA_DRA", "HLA.DRA", "NF kB", "cdc2/cdc13", "14-3-3\u03c3", "14-3-3\u03b6"),
    *("all", "MAJ", "sumgt", "TimeIs", "runtimelt", "true", "FALSE", "targets", "0", "1", "p53"),
    *("P53", "cell", "s_1", "if", "NA", "=1+1", "-x", "@y", "<b>&amp;", '"quoted"', "a,b#c"),
    *("back\\", "<r>x</r>", "\u57fa\u56e0", " padded "),
]
UNPRINTABLE = ["tab\tbed", "two\nlines", "bell\x07", "split\u2028here"]


def awkward_model(names=AWKWARD):
    """Each name regulates the next few, and there is a constant of each kind and an input."""
    rules = {
        name: Or(
            (And((names[place - 1], Not(names[place - 2]))), Not(Or((names[place - 3], name))))
        )
        for place, name in enumerate(names)
    }
    return BooleanModel(rules | {"on": True, "off": False, "input": "input"})


def network_of(names, *, directed=True, scores=None):
    """A ring with edges both ways. The last name has none that is selected."""
    generator = np.random.default_rng(0)
    pairs = list(zip(names, [*names[1:], names[0]], strict=True))
    edges = pd.DataFrame([end for pair in pairs for end in (pair, pair[::-1])])
    edges.columns = ["source", "target"]
    place = np.arange(len(edges)) // 2
    edges = edges.assign(
        score=1 / (place + 3) if scores is None else scores,
        selected=place < len(names) - 2,
        sign=place % 3 - 1,
        lag=place * 0.5,
        extra=np.where(place % 2, np.nan, 1e-300),
    )
    data = TimeSeries(generator.random((6, len(names))), names)
    return Network(edges, data, Provenance("bestfit", {}, 0, "0"), directed=directed)


def all_states(count):
    return np.arange(2**count)[:, None] >> np.arange(count) & 1
