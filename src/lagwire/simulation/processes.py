"""Continuous processes: lagged linear ones, Lorenz-96, and chains of reactions."""

from functools import partial
from typing import Annotated

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.options import Count, Range, Whole
from lagwire.simulation.common import (
    Points,
    Simulation,
    Size,
    advance,
    numbered,
    other_variables,
    require_memory,
    simulator,
    stacked,
    true_edges,
)

Step = Annotated[float, Range(0.001, 10)]

_SETTLING_STEPS = 100
_FASTEST_GROWTH = 0.97


@simulator
def linear(
    *,
    variables: Count = 30,
    points: Points = 300,
    series: Count = 1,
    regulators: Whole = 2,
    max_lag: Annotated[int, Range(1, 100)] = 3,
    noise: Size = 0.0,
    seed: Whole = 0,
) -> Simulation:
    """A lagged linear process, driven by unit noise.

    Each weight is 0.2 to 0.35, of either sign, and each variable keeps 0 to 0.5 of its own last
    value. A draw that would grow without bound is damped until it is stable.

    Parameters
    ----------
    variables
        The number of variables.
    points
        Time points in each series.
    series
        The number of series.
    regulators
        Regulators of each variable, itself aside.
    max_lag
        Each edge acts after 1 to this many steps.
    noise
        The standard deviation of the noise added to the readings.
    seed
        Fixes the network and the noise.
    """
    settling = _SETTLING_STEPS * max_lag
    require_memory(points + settling, series, variables)
    generator = np.random.default_rng(seed)
    own = np.arange(variables)[:, None]
    sources = np.hstack([own, other_variables(generator, variables, regulators)])
    lags = generator.integers(1, max_lag + 1, sources.shape)
    weights = generator.uniform(0.2, 0.35, sources.shape) * generator.choice([-1, 1], sources.shape)
    lags[:, 0], weights[:, 0] = 1, generator.uniform(0, 0.5, variables)
    weights *= min(1, _FASTEST_GROWTH / _growth(sources, lags, weights, generator)) ** lags

    runs = generator.standard_normal((settling + points, series, variables))
    _add_past(runs, sources, lags, weights)
    runs = runs[settling:]
    if noise:
        runs += generator.normal(0, noise, runs.shape)
    names, edges = numbered("X", variables), weights[:, 1:]
    truth = true_edges(names, sources[:, 1:], own, np.sign(edges), lag=lags[:, 1:], weight=edges)
    return Simulation(stacked(runs, names), truth)


def _add_past(runs: Floats, sources: Ints, lags: Ints, weights: Floats) -> None:
    """Turn shocks, shaped (time, series, variable), into the process that they drive."""
    _, series, variables = runs.shape
    longest = int(lags.max())
    # Each regulator's place among the latest rows, flattened.
    places = ((longest - lags) * series + np.arange(series)[:, None, None]) * variables + sources
    for time in range(longest, len(runs)):
        runs[time] += np.einsum("svr,vr->sv", runs[time - longest : time].take(places), weights)


def _growth(sources: Ints, lags: Ints, weights: Floats, generator: np.random.Generator) -> float:
    """The factor by which the undriven process grows each step, by power iteration."""
    longest, stretch = int(lags.max()), 25
    latest = generator.standard_normal((longest, 1, len(sources)))
    sizes = []
    for _ in range(4 * longest + 4):
        runs = np.concatenate([latest, np.zeros((stretch, *latest.shape[1:]))])
        _add_past(runs, sources, lags, weights)
        sizes.append(np.linalg.norm(runs[-longest:]))
        latest = runs[-longest:] / sizes[-1]
    return float(np.exp(np.log(sizes[len(sizes) // 2 :]).mean() / stretch))


@simulator
def lorenz96(
    *,
    variables: Annotated[int, Range(4)] = 20,
    points: Points = 250,
    series: Count = 1,
    forcing: Size = 10.0,
    step: Step = 0.1,
    noise: Size = 0.1,
    seed: Whole = 0,
) -> Simulation:
    """Lorenz's chaotic ring: dx[i]/dt = (x[i+1] - x[i-2]) x[i-1] - x[i] + F.

    Parameters
    ----------
    variables
        The number of variables.
    points
        Time points in each series.
    series
        The number of series.
    forcing
        F. The ring is chaotic from about 8.
    step
        The time between readings.
    noise
        The standard deviation of the noise added to the readings.
    seed
        Fixes the starts and the noise.
    """
    require_memory(points, series, variables)
    generator = np.random.default_rng(seed)
    own = np.arange(variables)
    sources = (own + np.array([[-2], [-1], [1]])) % variables

    def slope(state: Floats) -> Floats:
        far_behind, behind, ahead = state[sources]
        change: Floats = (ahead - far_behind) * behind - state + forcing
        return change

    longest_step = 0.2 / max(forcing, 10)
    state = advance(slope, generator.standard_normal((variables, series)), 10, longest_step)
    runs = generator.normal(0, noise, (points, series, variables))
    for readings in runs:
        state = advance(slope, state, step, longest_step)
        readings += state.T
    names = numbered("X", variables)
    return Simulation(stacked(runs, names, step), true_edges(names, sources.T, own[:, None], 0))


@simulator
def reactions(
    *,
    species: Count = 3,
    points: Points = 100,
    series: Count = 1,
    enzyme: bool = False,
    rate: Annotated[float, Range(0.01, 100)] = 5.0,
    hold: Count = 5,
    noise: Size = 0.0,
    seed: Whole = 0,
) -> Simulation:
    """A chain of fast reversible reactions, fed by an input that jumps at random.

    By default the input exchanges slowly with the first species, as in the MIDER paper's B3.

    Parameters
    ----------
    species
        The length of the chain, the input aside.
    points
        Time points in each series.
    series
        The number of series.
    enzyme
        As in B2: the input catalyses the making of the first species, which inhibits that step
        quadratically, and the chain drains at both ends.
    rate
        The typical rate constant per time step. Each reaction's is within a factor of 1.5.
    hold
        The number of time points for which the input keeps a value.
    noise
        The noise added to the readings, in standard deviations of each variable.
    seed
        Fixes the rates, the input and the noise.
    """
    require_memory(points, series, species + 1)
    generator = np.random.default_rng(seed)
    forward, backward = rate * 1.5 ** generator.uniform(-1, 1, (2, species - 1))

    def slope(supply: Floats, amounts: Floats) -> Floats:
        first, last = amounts[:, 0], amounts[:, -1]
        flows = np.zeros((series, species + 1))
        flows[:, 1:-1] = forward * amounts[:, :-1] - backward * amounts[:, 1:]
        if enzyme:
            flows[:, 0] = rate * (2 * supply / (0.5 + supply) / (1 + first**2) - first)
            flows[:, -1] = rate * last / 5
        else:
            flows[:, 0] = rate * (supply - first) / 5
        return flows[:, :-1] - flows[:, 1:]

    supplies = generator.uniform(0.1, 1, (points // hold + 1, series)).repeat(hold, axis=0)
    runs = np.empty((points, series, species + 1))
    amounts = np.full((series, species), 0.5)
    amounts = advance(partial(slope, np.full(series, 0.5)), amounts, 100 / rate, 0.25 / rate)
    for readings, supply in zip(runs, supplies, strict=False):
        amounts = advance(partial(slope, supply), amounts, 1, 0.25 / rate)
        readings[:, 0], readings[:, 1:] = supply, amounts
    runs += generator.normal(0, noise * runs.std(axis=(0, 1)), runs.shape)
    names, place = ["input", *numbered("X", species)], np.arange(species + 1)
    truth = true_edges(names, np.r_[place[:-1], place[2:]], np.r_[place[1:], place[1:-1]], 1)
    return Simulation(stacked(runs, names), truth)
