"""From the edge table to draws of the equations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.edge_kinds import gives_probabilities
from lagwire.engine.runner import Runner, available_cores
from lagwire.methods.posterior.continuous.families.regulators import Products
from lagwire.prediction.equations import Equations
from lagwire.prediction.observed import Holds, Observed, timing
from lagwire.prediction.sampler import ADDITIVE, MEMORIES, Prior, Sample, sample

_LEAST_CHANCE, _MOST_REGULATORS = 0.01, 10
# Large results get fewer draws, to keep draws x rows x (variables + edges) under this.
_WORK, _DRAWS, _HELD_OUT_DRAWS = 7 * 10**6, (20, 200), 8
_FARTHEST = 5.0
# The odds of unselected edges are raised to this power. One that the series hardly exercised
# scores low, and may still carry a knock-out.
_DOUBTFUL_POWER = 0.7


def edge_chances(network: Network) -> Floats:
    """Each edge's probability. Where scores are none, the selected edges are certain."""
    return network.edges["score" if gives_probabilities(network) else "selected"].to_numpy(float)


@dataclass(frozen=True)
class Wiring:
    """The edges that are likely enough to be drawn, sorted by target. Lags are in steps."""

    source: Ints
    target: Ints
    chance: Floats
    sign: Ints
    lag: Ints

    @classmethod
    def of(cls, network: Network) -> Wiring:
        data, chances = network.data, edge_chances(network)
        edges = network.edges[chances >= _LEAST_CHANCE]
        chances = chances[chances >= _LEAST_CHANCE]
        raised, against = chances**_DOUBTFUL_POWER, (1 - chances) ** _DOUBTFUL_POWER
        edges = edges.assign(chance=np.maximum(chances, raised / (raised + against)))
        edges = edges[edges["source"] != edges["target"]].groupby("target").head(_MOST_REGULATORS)
        source, target = (data.columns(edges[end]) for end in ("source", "target"))
        lag = np.rint(np.nan_to_num(edges["lag"].to_numpy()) / data.step).astype(np.int64).clip(0)
        order = np.argsort(target, kind="stable")
        chance, sign = (edges[name].to_numpy()[order] for name in ("chance", "sign"))
        return cls(source[order], target[order], chance, sign, lag[order])

    @property
    def longest(self) -> int:
        return int(self.lag.max(initial=0)) + 1

    def downstream(self, starts: Flags) -> Ints:
        """The variables that the flagged ones may reach, and those themselves."""
        found = starts.copy()
        while len(new := self.target[found[self.source] & ~found[self.target]]):
            found[new] = True
        return np.flatnonzero(found)

    def drawn(self, draws: int, offsets: Floats) -> Flags:
        """Draws x edges, by systematic sampling, so that rivals for one place take turns."""
        ends = pd.Series(self.chance).groupby(self.target).cumsum().to_numpy()
        ends = ends + np.arange(draws)[:, None] / draws + offsets[self.target]
        return np.asarray(np.floor(ends) > np.floor(ends - self.chance))


@dataclass(frozen=True)
class Fitted:
    """A result, ready to have equations fitted to its edges."""

    network: Network
    seed: int

    @cached_property
    def observed(self) -> Observed:
        return Observed.of(self.network)

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring.of(self.network)

    @cached_property
    def reach(self) -> Floats:
        """For each source, the mean chance of its edges."""
        chances = pd.Series(edge_chances(self.network)).groupby(self.network.edges["source"].array)
        variables = list(self.network.variables)
        return chances.sum().reindex(variables, fill_value=0).to_numpy() / len(variables)

    @cached_property
    def blindness(self) -> float:
        """Near 1 if hardly any variable has a known regulator; near 0 once half have."""
        wiring, data = self.wiring, self.observed.data
        found = np.flatnonzero(
            np.bincount(wiring.target, wiring.chance * (wiring.chance > 0.3)) > 0.4
        )
        return float((1 - len(found) / max(int(np.sum(~data.is_input & ~data.constant)), 1)) ** 6)

    @cached_property
    def joint_control(self) -> float:
        """From 0, up to 1 where a quarter of the regression's equations have products."""
        if (fit := self.network.fit) is None:
            return 0
        [terms] = (terms for terms in fit.terms if terms.family == Products.name)
        return min(4 * len(np.unique([terms.draw, terms.target], axis=1).T) / fit.noise.size, 1)

    def held_levels(self, holds: Holds) -> Floats:
        """A level for each variable, NaN if it is free."""
        levels = np.full(len(self.observed.baseline), np.nan)
        for column, level in holds:
            levels[column] = level
        return levels

    def limits(self, holds: Holds = ()) -> Floats:
        """The lowest and highest levels of a run. One that reaches far out has run away."""
        far = _FARTHEST * max([1.0, *(abs(level) for _, level in holds)])
        lowest = np.where(self.observed.scale.is_amount, 0, -far)
        return np.array([lowest, np.full(len(lowest), far)])

    def equations(self, targets: Ints, *, without: Flags | None = None) -> Equations:
        """Fit the `targets`, `without` some rows. All other variables rest at their baseline."""
        observed, wiring = self.observed, self.wiring
        generator, variables = np.random.default_rng(self.seed), len(observed.baseline)
        affordable = _WORK // (len(observed.levels) * (variables + int(wiring.chance.sum())))
        draws = int(np.clip(affordable, *_DRAWS)) if without is None else _HELD_OUT_DRAWS
        by_edge, by_variable = (draws, len(wiring.source)), np.ones((draws, variables))
        kinds = float, float, np.int64, float, np.int64, np.int64
        model = Equations(
            np.searchsorted(wiring.target, np.arange(variables + 1)),
            wiring.source,
            *(np.zeros(by_edge, kind) for kind in kinds),
            *(by_variable * value for value in (observed.baseline, 0, ADDITIVE, 0.5)),
        )
        elapsed, back = timing(observed.data, observed.data.step, wiring.longest)
        scored = observed.scored if without is None else observed.scored & ~without[:, None]
        data = Sample(
            observed.levels,
            observed.given,
            scored,
            observed.baseline,
            observed.resting / observed.resting.sum(),
            observed.scale.is_amount,
            MEMORIES[:, None] ** elapsed,
            back,
        )
        drawn = wiring.drawn(draws, generator.random(variables))

        def task(_: None, chunk: Ints) -> None:
            for target in chunk.tolist():
                own = np.random.default_rng([self.seed, target])
                order = own.permutation(draws)
                sample(data, model, target, drawn, wiring.sign, wiring.lag, Prior(), order, own)

        targets = np.intersect1d(targets, np.flatnonzero(scored.any(0) & ~observed.data.constant))
        chunks = np.array_split(targets, len(targets) // 16 + 1)
        Runner(available_cores()).map(task, None, chunks, "predict")
        return model
