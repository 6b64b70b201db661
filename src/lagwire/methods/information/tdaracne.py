"""TimeDelay-ARACNE: ARACNE on the information at each pair's best lag."""

from typing import Annotated, Literal

import numpy as np

from lagwire.arrays import Flags
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.indirect import Triangles, direct_links
from lagwire.methods.information.pair_estimators import EstimatorName
from lagwire.options import Count, Range, Share


@method(
    Record(
        citation="Zoppoli, Morganella and Ceccarelli 2010, BMC Bioinformatics 11: 154",
        needs="time series",
        gives="a sparse set of directed, signed edges with lags",
        cost="variables^2 x lags x time points",
        choose_when="effects take one or a few steps, and few false edges matter",
    )
)
@pairwise.with_shared_help
def tdaracne(
    job: Job,
    *,
    max_lag: Count = 3,
    tolerance: Share = 0.15,
    fold_change: Annotated[float, Range(1)] | None = None,
    scale: Literal["auto", "linear", "log2"] = "auto",
    estimator: EstimatorName = "auto",
    alpha: Share = 0.05,
) -> Network:
    """Direct each pair by its most informative lag, then drop the weakest side of each triangle.

    Parameters
    ----------
    max_lag
        The longest lag, in steps. The shortest is 1.
    tolerance
        Keep a triangle's weakest side if it is within this share of the next.
    fold_change
        A source must leave its first value by this factor no later than its target does, in some
        series. The paper uses 1.2, for responses that start from rest. By default, no such rule.
    scale
        Whether `fold_change` compares ratios, or differences of logarithms. `auto` takes the values
        for logarithms if lagwire logged them, or if any is negative.
    """
    lags = list(pairwise.lags_up_to(job, max_lag)[1:]) or [pairwise.checked_lag(job, 1)]
    pairs = pairwise.estimate(job, estimator, lags, alpha)
    if fold_change is not None:
        forward = pairs.forward * _changes_no_later(job.data, fold_change, _logged(job, scale))
        significant = pairs.significant & (forward > 0)
        information = np.maximum(forward, forward.T)
        pairs = pairs._replace(information=information, forward=forward, significant=significant)
    parts = job.map(direct_links, Triangles(pairs, tolerance), chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _logged(job: Job, scale: str) -> bool:
    if scale != "auto":
        return scale == "log2"
    if job.original.layout.is_logged:
        return True
    if negative := bool((job.data.values < 0).any()):
        job.note("Some values are negative, so `fold_change=` takes all for log2. See `scale=`.")
    return negative


def _changes_no_later(data: TimeSeries, fold_change: float, logged: bool) -> Flags:
    """With a row per target: whether in some series the source changes, and not after it."""
    count = len(data.variables)
    in_time = np.zeros((count, count), dtype=np.bool_)
    for values in np.split(data.values, np.cumsum(data.lengths)[:-1]):
        first = values[np.isfinite(values).argmax(axis=0), np.arange(count)]
        if logged:
            changed = abs(values - first) > np.log2(fold_change)
        else:
            grown = abs(values) / fold_change > abs(first)
            shrunk = abs(values) < abs(first) / fold_change
            changed = grown | shrunk | (np.sign(values) * np.sign(first) < 0)
        onset = np.where(changed.any(axis=0), changed.argmax(axis=0), len(values))
        in_time |= changed.any(axis=0) & (onset <= onset[:, None])
    return in_time
