"""Stochastic mRNA and protein kinetics, in the manner of GeneNetWeaver (Schaffter et al. 2011)."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.errors import InputError, unknown
from lagwire.options import Count, Names, Range, Share, Whole
from lagwire.simulation.common import (
    Points,
    Simulation,
    Size,
    knockout_series,
    labelled,
    numbered,
    require_memory,
    simulator,
    stacked,
    true_edges,
)

# A gene's regulators bind in up to this many modules, each of which enhances or silences it.
_MODULES = 3
_MODULE_STATES = np.array(list(product((0, 1), repeat=_MODULES)))
_HALF_LIVES = (10, 50)
_LONGEST_STEP = 2.5
_SETTLING_TIME = 600
# Reading noise at `noise=1`: a floor, and a share of the level.
_BACKGROUND, _PROPORTIONAL = 0.025, 0.075


@dataclass(frozen=True)
class _Promoters:
    """How proteins set transcription. The edges are sorted by module."""

    source: Ints
    threshold: Floats
    # Negative where the protein keeps its module from working.
    hill: Floats
    # The modules that have regulators, and the first edge of each.
    modules: Ints
    first_edges: Ints
    # Per state of the modules and gene: transcription, before it is held between 0 and 1.
    drive: Floats

    def transcription(self, proteins: Floats, levels: Floats) -> Floats:
        """The mean of `levels` over the modules' states, weighted by the chance of each."""
        series, genes = proteins.shape
        ratio = self.threshold / np.maximum(proteins[:, self.source], 1e-9)
        working = np.zeros((series, _MODULES * genes))
        working[:, self.modules] = np.multiply.reduceat(
            1 / (1 + ratio**self.hill), self.first_edges, axis=1
        )
        for chance in np.split(working, _MODULES, axis=1):
            idle, active = levels[: len(levels) // 2], levels[len(levels) // 2 :]
            levels = idle + chance * (active - idle)
        rates: Floats = levels[0]
        return rates


@simulator
def kinetics(
    wiring: pd.DataFrame | None = None,
    *,
    variables: Annotated[int, Range(3)] = 20,
    points: Points = 21,
    series: Count = 10,
    step: Annotated[float, Range(0.1, 1000)] = 50.0,
    start: Literal["steady", "random"] = "steady",
    perturbed: Share = 0.33,
    release: Share = 0.5,
    knockouts: Names | None = None,
    hill: Annotated[float, Range(1, 10)] | None = None,
    threshold: Annotated[float, Range(0.01, 1)] | None = None,
    intrinsic_noise: Share = 0.05,
    noise: Size = 1.0,
    seed: Whole = 0,
) -> Simulation:
    """Noisy mRNA readings from stochastic kinetics, in the manner of GeneNetWeaver.

    Hidden proteins bind by Hill terms. Half-lives are 10 to 50 time units.

    Parameters
    ----------
    wiring
        The edges: `source`, `target`, and `sign`, which is drawn where absent or 0. By default,
        random wiring with hubs and two edges per gene.
    variables
        The number of genes in random wiring.
    points
        Time points in each series.
    series
        The number of series, knock-outs aside.
    step
        The time between readings.
    start
        Start each series where the network settles, or from random levels.
    perturbed
        The share of genes whose basal transcription is shifted, unrecorded, in each series.
    release
        The share of each series after which its perturbation ends; 1 for never.
    knockouts
        One more series for each of these genes, in which it is not transcribed.
    hill
        The Hill coefficient of all edges. By default each is drawn, from 1.5 to 5.
    threshold
        The protein level that half fills a site. By default each is drawn, from 0.1 to 0.7.
    intrinsic_noise
        The strength of the Langevin noise in making and losing molecules.
    noise
        The reading noise, as a multiple of a microarray's: 0.025, and 7.5% of the level.
    seed
        Fixes the network and the noise.
    """
    generator = np.random.default_rng(seed)
    names = numbered("G", variables) if wiring is None else _names(wiring)
    silenced = knockout_series(knockouts)
    shape = (series + len(silenced), len(names))
    require_memory(points + 2 * len(_MODULE_STATES), *shape)
    source, target, sign = _edges(wiring, names, generator)
    promoters = _promoters(source, target, sign, len(names), hill, threshold, generator)
    turnover = np.log(2) / generator.uniform(*_HALF_LIVES, (2, 1, len(names)))

    def run(state: Floats, levels: Floats, span: float) -> Floats:
        """Euler-Maruyama steps of the chemical Langevin equation, on mRNAs and proteins."""
        steps = int(np.ceil(span / _LONGEST_STEP))
        share = turnover * span / steps
        for _ in range(steps):
            made = share * np.stack([promoters.transcription(state[1], levels), state[0]])
            lost = share * state
            jitter = intrinsic_noise * np.sqrt(made + lost) * generator.standard_normal(made.shape)
            state = np.maximum(state + made - lost + jitter, 0)
        return state

    transcribed = np.ones(shape)
    for row, name in enumerate(silenced.values(), start=series):
        if name not in names:
            raise unknown("gene", name, names)
        transcribed[row, names.index(name)] = 0
    wild_type = promoters.drive[:, None].clip(0, 1)
    shift = generator.uniform(0.25, 1, shape) * generator.choice([-1, 1], shape)
    shift *= generator.random(shape) < perturbed
    shifted = (promoters.drive[:, None] + shift).clip(0, 1) * transcribed
    released = wild_type * transcribed

    if start == "random":
        state = generator.random(shape) * np.ones((2, 1, 1))
    else:
        state = run(np.full((2, *shape), 0.5), wild_type, _SETTLING_TIME)
    runs = np.empty((points, *shape))
    runs[0] = state[0]
    for point in range(1, points):
        state = run(state, shifted if point <= release * (points - 1) else released, step)
        runs[point] = state[0]
    runs *= generator.lognormal(0, noise * _PROPORTIONAL, runs.shape)
    runs = np.maximum(runs + generator.normal(0, noise * _BACKGROUND, runs.shape), 0)
    truth = true_edges(names, source, target, sign)
    return Simulation(
        stacked(runs, names, step, list(silenced)), truth, knockouts=labelled(silenced)
    )


def _names(wiring: pd.DataFrame) -> list[str]:
    if not (isinstance(wiring, pd.DataFrame) and {"source", "target"} <= set(wiring)):
        raise InputError("Give the wiring as a table with the columns source and target.")
    if wiring.empty:
        raise InputError("The wiring has no edges. Give at least one.")
    return list(dict.fromkeys(map(str, wiring[["source", "target"]].to_numpy().ravel())))


def _edges(
    wiring: pd.DataFrame | None, names: list[str], generator: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """Sources, targets and signs. What the wiring leaves open is drawn."""
    genes = len(names)
    if wiring is None:
        # Out-degrees fall with rank, as in real networks, and every gene is in some edge.
        reach = generator.permutation(1 / np.arange(1, genes + 1))
        target = np.r_[np.arange(genes), generator.integers(genes, size=genes)]
        source = generator.choice(genes, len(target), p=reach / reach.sum())
        source = np.where(source == target, (source + 1) % genes, source)
        source, target = np.unique([source, target], axis=1)
        known = np.zeros_like(source)
    else:
        wiring = wiring.drop_duplicates(["source", "target"])
        source, target = (
            pd.Index(names).get_indexer(pd.Index(wiring[end].astype(str)))
            for end in ("source", "target")
        )
        known = np.sign(wiring.reindex(columns=["sign"]).fillna(0).to_numpy(float)[:, 0])
    drawn = generator.choice([1, -1], len(source), p=[0.6, 0.4])
    return source, target, np.where(known == 0, drawn, known).astype(np.int64)


def _promoters(
    source: Ints,
    target: Ints,
    sign: Ints,
    genes: int,
    hill: float | None,
    threshold: float | None,
    generator: np.random.Generator,
) -> _Promoters:
    module = generator.integers(_MODULES, size=len(source)) * genes + target
    order = np.argsort(module, kind="stable")
    source, module, sign = source[order], module[order], sign[order]
    modules, first_edges = np.unique(module, return_index=True)
    # A module enhances or silences as its first edge does. Edges of the other sign block it.
    effect = np.zeros(_MODULES * genes)
    effect[modules] = sign[first_edges] * generator.uniform(0.5, 1, len(modules))
    helps = sign * np.sign(effect[module])

    # Scale the effects so that, together, they span the range of transcription.
    effects = effect.reshape(_MODULES, genes)
    span = np.abs(effects).sum(axis=0)
    effects = effects / np.where(span > 0, span, 1)
    leak = generator.uniform(0.01, 0.05, genes)
    unregulated = generator.uniform(0.3, 0.9, genes)
    basal = np.where(span > 0, leak - effects.clip(max=0).sum(axis=0), unregulated)
    return _Promoters(
        source=source,
        threshold=generator.uniform(threshold or 0.1, threshold or 0.7, len(source)),
        hill=generator.uniform(hill or 1.5, hill or 5, len(source)) * helps,
        modules=modules,
        first_edges=first_edges,
        drive=basal + _MODULE_STATES @ effects,
    )
