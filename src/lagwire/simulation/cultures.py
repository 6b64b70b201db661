"""Expression data with the faults of real ones."""

from typing import Annotated

import numpy as np

from lagwire.arrays import Floats
from lagwire.core.series import TimeSeries
from lagwire.options import Count, Range, Share, Whole
from lagwire.simulation.common import (
    Points,
    Simulation,
    Size,
    numbered,
    require_memory,
    simulator,
    true_edges,
)

# Times are in minutes, with readings this far apart on average.
_STEP = 10
_FAST, _SLOW = (0.5, 2.0), (8.0, 25.0)
_FLUCTUATION_TIME, _PROGRAMME_TIME = 15.0, 60.0
_SETTLING_TIME = 100


@simulator
def cultures(
    *,
    variables: Annotated[int, Range(4)] = 100,
    points: Points = 10,
    series: Count = 12,
    regulators: Share = 0.2,
    unregulated: Share = 0.25,
    fast: Share = 0.8,
    programmes: Annotated[int, Range(0, 100)] = 3,
    hidden_activity: Share = 0.3,
    noise: Size = 0.3,
    seed: Whole = 0,
) -> Simulation:
    """Log expression with fast effects, hidden programmes, and few, uneven times.

    Parameters
    ----------
    variables
        The number of genes.
    points
        Time points in each series, 10 minutes apart on average.
    series
        The number of cultures.
    regulators
        The share of the genes that regulate others. They come first.
    unregulated
        The share of the genes with no regulator. Of the rest, a third have two.
    fast
        The share of the genes that respond within two minutes. The rest take 8 to 25.
    programmes
        Unmeasured slow programmes, such as growth, each of which moves every gene.
    hidden_activity
        The mean share of a regulator's activity that its own level does not show.
    noise
        The reading noise, beside a regulator's fluctuations of 1.
    seed
        Fixes the network and the noise.
    """
    require_memory(points + 4, series, variables)
    generator = np.random.default_rng(seed)
    count = max(2, round(regulators * variables))
    shares = [unregulated, (1 - unregulated) * 2 / 3, (1 - unregulated) / 3]
    target = np.repeat(np.arange(variables), generator.choice(3, variables, p=shares))
    reach = generator.permutation(np.arange(1, count + 1) ** -0.7)
    source = generator.choice(count, len(target), p=reach / reach.sum())
    # Regulators act only on later genes, so that nothing runs away.
    source, target = np.unique([source[source < target], target[source < target]], axis=1)
    weight = generator.uniform(0.7, 1.5, len(source)) * generator.choice([1, 1, -1], len(source))

    own = np.where((np.arange(variables) < count) | ~np.isin(np.arange(variables), target), 1, 0.5)
    loadings = generator.normal(0, 0.6, (programmes, variables))
    is_fast = generator.random(variables) < fast
    times = np.where(is_fast, *(generator.uniform(*each, variables) for each in (_FAST, _SLOW)))
    hidden = generator.uniform(max(0, 2 * hidden_activity - 1), min(1, 2 * hidden_activity), count)
    gaps = np.ceil(_STEP * generator.gamma(4, 1 / 4, points - 1)).astype(np.int64)

    def drifted(state: Floats, time: float) -> Floats:
        """One minute of an Ornstein-Uhlenbeck process with unit variance."""
        kept = np.exp(-1 / time)
        return np.asarray(kept * state + np.sqrt(1 - kept**2) * generator.normal(size=state.shape))

    level, fluctuation, unseen, programme = (
        generator.normal(size=(series, size)) for size in (variables, variables, count, programmes)
    )
    readings = []
    for gap in (_SETTLING_TIME, *gaps):
        for _ in range(gap):
            fluctuation, unseen = (
                drifted(each, _FLUCTUATION_TIME) for each in (fluctuation, unseen)
            )
            programme = drifted(programme, _PROGRAMME_TIME)
            activity = np.sqrt(1 - hidden) * level[:, :count] + np.sqrt(2 * hidden) * unseen
            drive = own * fluctuation + programme @ loadings
            np.add.at(drive.T, target, (2 * weight * np.tanh(activity[:, source] / 2)).T)
            level = drive + (level - drive) * np.exp(-1 / times)
        readings.append(level + generator.normal(0, noise, level.shape))
    names = numbered("G", variables)
    data = TimeSeries(
        8 + np.stack(readings, axis=1).reshape(-1, variables),
        names,
        times=np.tile(np.append(0, gaps.cumsum()), series),
        lengths=[points] * series,
        time_unit="min",
    )
    return Simulation(data, true_edges(names, source, target, np.sign(weight)))
