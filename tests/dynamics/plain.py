"""Random models, and their attractors by plain means."""

from collections import Counter

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from lagwire import BooleanModel
from lagwire.core.rules import And, Not, Or, all_of, any_of, literal, signs
from tests.formats.samples import all_states


@st.composite
def models(draw, most=8):
    names = [f"x{number}" for number in range(draw(st.integers(1, most)))]
    leaves = st.sampled_from([*names, *names, *names, True, False])

    def operators(rules):
        operands = st.lists(rules, min_size=2, max_size=3).map(tuple)
        return rules.map(Not) | operands.map(And) | operands.map(Or)

    return BooleanModel(
        {name: draw(st.recursive(leaves, operators, max_leaves=6)) for name in names}
    )


def random_model(count, regulators=2, seed=0):
    """Random truth tables. A ring through all variables keeps each on a feedback loop."""
    generator = np.random.default_rng(seed)
    rules = {}
    for target in range(count):
        sources = [(target - 1) % count, *generator.integers(count, size=regulators - 1)]
        rows = generator.permutation(all_states(regulators))[: generator.integers(1, 2**regulators)]
        rules[f"x{target}"] = any_of(
            all_of(literal(f"x{source}", on) for source, on in zip(sources, row, strict=True))
            for row in rows
        )
    return BooleanModel(rules)


def counter(bits):
    """A binary counter, whose one cycle passes through every state."""
    rules = {}
    for bit in range(bits):
        name, carry = f"b{bit}", all_of(f"b{lower}" for lower in range(bit))
        rules[name] = Or((And((name, Not(carry))), And((Not(name), carry))))
    return BooleanModel(rules)


def successors(model):
    """Each state in which the constants have their values, with its successor."""
    states = all_states(len(model.variables)).astype(bool)
    following = model.step(states)
    constant = [not signs(rule) for rule in model.rules.values()]
    kept = (states == following)[:, constant].all(axis=1)
    return dict(
        zip(map(tuple, states[kept].tolist()), map(tuple, following[kept].tolist()), strict=True)
    )


def synchronous(model):
    """Each cycle, from its first state in dictionary order, with the size of its basin."""
    after, basins = successors(model), Counter()
    for state in after:
        path = []
        while state not in path:
            path.append(state)
            state = after[state]
        basins[canonical(path[path.index(state) :])] += 1
    return dict(basins)


def asynchronous(model):
    graph = nx.DiGraph()
    for state, due in successors(model).items():
        for place, value in enumerate(due):
            graph.add_edge(state, (*state[:place], value, *state[place + 1 :]))
    return set(map(frozenset, nx.attracting_components(graph)))


def canonical(cycle):
    first = cycle.index(min(cycle))
    return (*cycle[first:], *cycle[:first])


def states_of(attractor):
    return tuple(map(tuple, attractor.states.tolist()))


def basins_of(result):
    return {states_of(attractor): attractor.basin * result.starts for attractor in result}
