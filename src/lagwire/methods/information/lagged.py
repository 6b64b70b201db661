"""MIDER's information against lag, and the distances that follow from it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.engine.job import Job
from lagwire.engine.links import MOST_VARIABLES_RANKED_IN_FULL
from lagwire.methods.information.pair_tables import pair_measures
from lagwire.methods.information.partition import Levels, levels_of
from lagwire.methods.information.table_lanes import PairMeasures
from lagwire.numerics.correlation import gaussian_correlation
from lagwire.numerics.jit import kernel
from lagwire.numerics.scratch import Scratch

type Normalisation = Literal["none", "linfoot", "michaels", "studholme"]

# Fewer samples can hardly pass a test of independence.
FEWEST_SAMPLES = 8
# So many sources at a time keep the measures in the processor's cache.
_TILE = 256
_WORK_PER_CHUNK = 2**19
_MOST_TARGETS_PER_CHUNK = 128
_LEAST_SAMPLES_PER_CHUNK = 2**20


class Closest(NamedTuple):
    """Each pair at its best lag, with a row per target and a column per source."""

    information: Floats
    lag: Ints
    sign: Ints
    # The most information before the test, which orders the many pairs that fail it.
    untested: Floats


class Lagged(NamedTuple):
    """The data as levels, and how to measure them."""

    levels: Levels
    timeline: TimeSeries
    max_lag: int
    normalisation: Normalisation
    q: float

    @classmethod
    def of(
        cls, job: Job, max_lag: int, normalisation: Normalisation = "none", q: float = 1.0
    ) -> Lagged:
        data = job.data
        longest = job.usable_lag(max_lag, FEWEST_SAMPLES)
        levels = levels_of(data.values)
        return cls(levels, data.timeline(), longest, normalisation, q)

    @property
    def rows(self) -> int:
        return len(self.timeline.times)

    @property
    def chunk(self) -> int:
        # A task of a few milliseconds would go mostly into binning its sources at each lag.
        fewest = min(_LEAST_SAMPLES_PER_CHUNK // self.levels.size + 1, _MOST_TARGETS_PER_CHUNK)
        return max(chunk_size(*self.levels.shape), fewest)

    def measures(
        self,
        sources: Ints,
        targets: Ints,
        lag: int,
        *,
        rough: bool = False,
        scratch: Scratch | None = None,
    ) -> PairMeasures:
        """Measure each source against each target `lag` steps later."""
        earlier, later = self.timeline.pairs(lag)
        earlier_levels = self.levels[sources].take(earlier, axis=1)
        later_levels = self.levels[targets].take(later, axis=1)
        return pair_measures(
            earlier_levels, later_levels, self.rows, q=self.q, rough=rough, scratch=scratch
        )

    def normalised(self, measures: PairMeasures) -> Floats:
        """The tested information in the chosen normalisation."""
        source, target = measures.source_entropy, measures.target_entropy
        match self.normalisation:
            case "none":
                return measures.tested
            case "linfoot":
                return gaussian_correlation(measures.tested)
            case "michaels":
                return ratio(measures.tested, np.maximum(source, target))
            case "studholme":
                return np.maximum(ratio(source + target, measures.joint_entropy), 1)

    def closest(self, sources: Ints, targets: Ints) -> Closest:
        """Find each pair's most informative lag; of equal ones, the shortest."""
        rough = len(self.levels) > MOST_VARIABLES_RANKED_IN_FULL
        parts, scratch = [], Scratch()
        for tile in tiles(max(1, len(sources))):
            shape = (len(targets), len(sources[tile]))
            found = Closest(
                information=np.full(shape, -1.0),
                lag=np.zeros(shape, dtype=np.int64),
                sign=np.zeros(shape, dtype=np.int64),
                untested=np.zeros(shape),
            )
            for lag in range(self.max_lag + 1):
                measures = self.measures(sources[tile], targets, lag, rough=rough, scratch=scratch)
                fields = (self.normalised(measures), measures.information, measures.trend)
                # Any other layout would be compiled anew.
                _keep_closest(found, lag, *map(np.ascontiguousarray, fields))
            parts.append(found)
        return Closest(*map(np.hstack, zip(*parts, strict=True)))


@kernel
def _keep_closest(
    found: Closest, lag: int, information: Floats, untested: Floats, trend: Floats
) -> None:
    best, best_lag, sign, most_untested = found
    for target in range(best.shape[0]):
        for source in range(best.shape[1]):
            pair = target, source
            most_untested[pair] = max(most_untested[pair], untested[pair])
            if information[pair] > best[pair] + 1e-12:
                best[pair], best_lag[pair] = information[pair], lag
                sign[pair] = (trend[pair] > 0) - (trend[pair] < 0)


def table_seconds(samples: int) -> float:
    """About how long the table of one pair at one lag takes."""
    return 1.5e-8 + samples * (2e-10 if samples < 1400 else 1e-9)


def chunk_size(variables: int, rows: int) -> int:
    """Targets per task: enough to repay preparing the sources, few enough to stop soon."""
    targets = min(_WORK_PER_CHUNK // max(rows, variables), variables // 4)
    return int(np.clip(targets, 4, _MOST_TARGETS_PER_CHUNK))


def tiles(count: int) -> Iterator[slice]:
    return (slice(start, start + _TILE) for start in range(0, count, _TILE))


def ratio(part: Floats, whole: Floats) -> Floats:
    """The quotient, or 0 where the divisor is not above rounding error."""
    return part / np.where(whole > 1e-12, whole, np.inf)
