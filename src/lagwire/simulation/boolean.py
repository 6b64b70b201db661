"""Runs of Boolean models: given ones, and random AND/OR networks."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from lagwire.core.model import BooleanModel
from lagwire.core.rules import all_of, any_of, literal
from lagwire.dynamics import trajectory
from lagwire.options import Count, Names, Range, Share, Whole
from lagwire.simulation.common import (
    Points,
    Simulation,
    knockout_series,
    labelled,
    numbered,
    other_variables,
    require_memory,
    simulator,
    stacked,
)

# The largest in-degree in the MIBNI paper's networks.
_MOST_REGULATORS = 9


@simulator
def boolean(
    model: BooleanModel,
    *,
    points: Points = 10,
    series: Count = 20,
    update: Literal["synchronous", "asynchronous"] = "synchronous",
    knockouts: Names | None = None,
    noise: Share = 0.0,
    seed: Whole = 0,
) -> Simulation:
    """Runs of a Boolean model from random states.

    Parameters
    ----------
    model
        The rules.
    points
        Time points in each series.
    series
        The number of series, knock-outs aside.
    update
        Whether a step updates all variables, or one of those that would change.
    knockouts
        One more series for each of these variables, in which it is held off.
    noise
        The share of readings that are flipped. The runs themselves are not disturbed.
    seed
        Fixes the starts, the updates and the noise.
    """
    silenced = knockout_series(knockouts)
    require_memory(points, series + len(silenced), len(model.variables))
    generator = np.random.default_rng(seed)
    held_off: list[list[str]] = [[]] * series + [[name] for name in silenced.values()]
    seeds = generator.integers(2**32, size=len(held_off)).tolist()
    runs = np.stack(
        [
            trajectory(model, steps=points - 1, update=update, knock_out=off, seed=own)
            for off, own in zip(held_off, seeds, strict=True)
        ],
        axis=1,
    )
    runs ^= generator.random(runs.shape) < noise
    data = stacked(runs, model.variables, knockouts=list(silenced))
    return Simulation(data, model.edges, model, labelled(silenced))


@simulator
def barabasi_albert(
    *,
    variables: Annotated[int, Range(5)] = 50,
    points: Points | None = None,
    series: Count = 1,
    noise: Share = 0.0,
    seed: Whole = 0,
) -> Simulation:
    """A scale-free AND/OR network with two edges per variable, as in the MIBNI paper.

    Parameters
    ----------
    variables
        The number of variables. Each has one to nine regulators.
    points
        Time points in each series. By default the paper's: ten more than the variables.
    series
        The number of series, each from a random state.
    noise
        The share of readings that are flipped.
    seed
        Fixes the network, the starts and the noise.
    """
    points = points or variables + 10
    require_memory(points, series, variables)
    generator = np.random.default_rng([seed, 1])
    # Five variables, all linked, have two edges each from the start.
    sources = [[(target + 1) % 5, (target + 2) % 5] for target in range(5)]
    # Each variable stands here once per edge, so that an even draw prefers the well linked.
    ends = list(range(5)) * 4
    for new in range(5, variables):
        first = second = ends[generator.integers(len(ends))]
        while second == first:
            second = ends[generator.integers(len(ends))]
        if generator.random() < 0.5 and len(sources[second]) < _MOST_REGULATORS:
            sources.append([first])
            sources[second].append(new)
        else:
            sources.append([first, second])
        ends += [first, second, new, new]
    model = _and_or_model(sources, generator)
    return boolean(model, points=points, series=series, noise=noise, seed=seed)


@simulator
def and_or(
    *,
    variables: Count = 20,
    regulators: Count = 2,
    points: Points = 6,
    series: Count = 40,
    noise: Share = 0.0,
    seed: Whole = 0,
) -> Simulation:
    """A random network of signed AND and OR rules, with equally many regulators each.

    Parameters
    ----------
    variables
        The number of variables.
    regulators
        Regulators of each variable.
    points
        Time points in each series. Runs soon settle, so many short ones show the most.
    series
        The number of series, each from a random state.
    noise
        The share of readings that are flipped.
    seed
        Fixes the network, the starts and the noise.
    """
    require_memory(points, series, variables)
    generator = np.random.default_rng([seed, 1])
    model = _and_or_model(other_variables(generator, variables, regulators).tolist(), generator)
    return boolean(model, points=points, series=series, noise=noise, seed=seed)


def _and_or_model(sources: Sequence[Sequence[int]], generator: np.random.Generator) -> BooleanModel:
    """Give each variable's regulators random signs, and join them by AND or by OR."""
    names = numbered("G", len(sources))
    rules = {}
    for name, regulators in zip(names, sources, strict=True):
        join = all_of if generator.random() < 0.5 else any_of
        rules[name] = join(literal(names[index], generator.random() < 0.5) for index in regulators)
    return BooleanModel(rules)
