"""How often each edge is selected again from part of the data."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from lagwire.arrays import Flags
from lagwire.core.network import Details, Network, Provenance, require_network
from lagwire.core.series import TimeSeries
from lagwire.engine import budget
from lagwire.engine.quiet import quiet_notes
from lagwire.engine.runner import Runner, available_cores
from lagwire.errors import InputError
from lagwire.methods import get
from lagwire.options import Count, Range, checked

Kept = Annotated[float, Range(0.1, 0.9)]
Resamples = Annotated[int, Range(1, 100_000)]
Unit = Literal["series", "blocks"]

# Whole series are drawn if none holds more than this share of the rows.
_LARGEST_SERIES = 1 / 6


def stability(
    network: Network,
    *,
    resamples: Resamples = 50,
    share: Kept = 0.5,
    by: Unit | None = None,
    jobs: Count | None = None,
    force: bool = False,
) -> Network:
    """Add the column `stability`: the share of reruns, on parts of the data, that select an edge.

    No row is drawn twice, since a method would take the copy for fresh evidence.

    Parameters
    ----------
    network
        A result of any method. The reruns use its data, options and seed.
    resamples
        The number of reruns.
    share
        How much of the data each rerun sees. Halves vary about as much as repeated experiments.
    by
        Draw whole series, or a block of each series. By default series, given six or more of
        similar length. Steady samples are drawn apart from them.
    jobs
        Threads to use. By default, one per core.
    force
        Run even if the reruns are estimated to take hours.
    """
    require_network(network)
    resamples = checked("stability", resamples, Resamples)
    share, by = checked("share", share, Kept), checked("by", by, Unit | None)
    force = checked("force", force, bool)
    runner = Runner(checked("jobs", jobs, Count | None) or available_cores())
    data, provenance = network.data, network.provenance
    if get(provenance.method).record.takes_matrix(provenance.options):
        raise InputError("A ready information matrix cannot be resampled. Infer from the series.")
    courses = [length for length in data.lengths if length > 1]
    if by == "series" and len(courses) == 1:
        raise InputError('There is only one series to draw from. Use by="blocks".')
    by = by or ("series" if max(courses, default=0) <= _LARGEST_SERIES * sum(courses) else "blocks")

    generator = np.random.default_rng([provenance.seed, resamples])
    pairs = pd.MultiIndex.from_frame(network.edges[["source", "target"]])
    times_selected = np.zeros(len(pairs))
    for number, seed in enumerate(generator.integers(2**32, size=resamples)):
        part = (some_series if by == "series" else some_blocks)(data, share, generator)
        # The first rerun states the cost of them all.
        with budget.counted_as(0 if number else resamples):
            rerun = _rerun(part, replace(provenance, seed=int(seed)), runner, force or number > 0)
        times_selected += pairs.isin(pd.MultiIndex.from_frame(rerun.selected[["source", "target"]]))
    return network.with_changes(
        edges=network.edges.assign(stability=times_selected / resamples),
        details=Details(
            network.details, stability={"resamples": resamples, "share": share, "by": by}
        ),
    )


def _rerun(part: TimeSeries, provenance: Provenance, runner: Runner, force: bool) -> Network:
    try:
        with quiet_notes():
            return get(provenance.method).run(part, provenance, runner, force=force)
    except budget.TooCostly:
        raise
    except InputError as error:
        raise InputError(f"The data are too few to resample. On a part of them: {error}") from error


def some_series(data: TimeSeries, share: float, generator: np.random.Generator) -> TimeSeries:
    """Some whole series."""
    is_course = np.array(data.lengths) > 1
    drawn = _some(is_course, share, generator) | _some(~is_course, share, generator)
    return data.subset(drawn[data.series_of_row])


def _some(among: Flags, share: float, generator: np.random.Generator) -> Flags:
    """That share of the flagged series: at least one, and not all of several."""
    count, drawn = int(among.sum()), among.copy()
    drawn[among] = generator.permutation(count) < max(min(round(share * count), count - 1), 1)
    return drawn


def some_blocks(data: TimeSeries, share: float, generator: np.random.Generator) -> TimeSeries:
    """One stretch of each series. It wraps round the end, so that all rows have one chance."""
    lengths = np.array(data.lengths)
    starts, length = generator.integers(lengths)[data.series_of_row], lengths[data.series_of_row]
    seen = (data.position_of_row - starts) % length < share * length
    values = np.where(seen[:, None], data.values, np.nan)
    is_course = lengths > 1
    kept = is_course | _some(~is_course, share, generator)
    return data.replace(values=values, design=data.design).subset(kept[data.series_of_row])
