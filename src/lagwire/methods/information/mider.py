"""MIDER: mutual information distance and entropy reduction."""

from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links, allowed_sources, links
from lagwire.engine.method import Record, method
from lagwire.methods.information import maps
from lagwire.methods.information.entropy_reduction import (
    ROUNDING,
    Columns,
    pick_partners,
    transfer_entropies,
)
from lagwire.methods.information.lagged import Lagged, Normalisation, table_seconds
from lagwire.options import Range, Share, Whole

# In the ranking, a pair that fails the test of independence counts this much of its information.
_UNTESTED_WEIGHT = 1e-3
_TOOLBOX_FIELDS: dict[Normalisation, str] = {
    "none": "MI",
    "linfoot": "MIl",
    "michaels": "MIm",
    "studholme": "MIs",
}


def _toolbox(job: Job, network: Network) -> dict[str, Any]:
    """The arrays of the authors' toolbox, in the data's order of variables."""
    lagged = maps.lagged_of(job, network)
    count, order = len(lagged.levels), job.data.columns(network.variables)
    job.require(
        core_seconds=count**2 * 2e-5,
        memory=count**2 * (lagged.max_lag + 1) * 160,
        remedy="Take the edge table instead of the toolbox's arrays",
    )
    measures = [lagged.measures(order, order, lag) for lag in range(lagged.max_lag + 1)]
    closest = lagged.closest(order, order)
    sources, targets = np.repeat(order, count), np.tile(order, count)
    transfer = transfer_entropies(job, lagged, sources, targets, closest.lag.T.ravel())
    picks = network.details["picks"].query("selected")
    strengths = np.zeros((count, count))
    places = (network.data.columns(picks[role]) for role in ("target", "partner"))
    strengths[tuple(places)] = picks["strength"]
    information = {
        field: np.dstack([lagged._replace(normalisation=form).normalised(at).T for at in measures])
        for form, field in _TOOLBOX_FIELDS.items()
    }
    return {
        "con_array": strengths,
        **information,
        "H1": measures[0].target_entropy.diagonal().copy(),
        "H2": np.dstack([at_lag.joint_entropy.T for at_lag in measures]),
        "dist": np.exp(-closest.information.T),
        "taumin": closest.lag.T,
        "T": transfer.reshape(count, count),
        "Y": network.derive("map").reindex(network.variables).to_numpy(),
    }


@method(
    Record(
        citation="Villaverde, Ross, Morán and Banga 2014, PLoS ONE 9(5): e96732",
        needs="continuous time series, 50 points or more",
        gives="directed, signed links with lags and p-values, and a map of the variables",
        cost="variables^2 x lags x time points",
        choose_when="fast or nonlinear reactions with little noise, whose partners move together",
        derived={**maps.INFORMATION_DETAILS, "toolbox": _toolbox},
    )
)
def mider(
    job: Job,
    *,
    max_lag: Whole = 10,
    rounds: Annotated[int, Range(0, 3)] = 2,
    threshold: Share | None = None,
    alpha: Share = 0.05,
    normalisation: Normalisation = "none",
    q: Annotated[float, Range(0.01, 10)] = 1.0,
) -> Network:
    """Link each variable to those that lower its entropy most, and direct by transfer entropy.

    Parameters
    ----------
    max_lag
        The longest lag, in steps, for distances and directions.
    rounds
        Rounds of entropy reduction, 0 to 3. Each gives a variable one more partner at most.
    threshold
        The least share of a variable's entropy that a link must remove. By default it adapts to
        the strongest link, between 0 and 0.2.
    alpha
        The highest p-value of a selected link. 1 gives the paper's selection.
    normalisation
        The form of the information behind the distances and best lags.
    q
        Tsallis's entropic parameter. 1 gives Shannon's entropy.
    """
    lagged = Lagged.of(job, max_lag, normalisation, q)
    pairs = len(job.targets) * int(job.candidates.sum())
    job.require(
        core_seconds=pairs * table_seconds(lagged.rows) * (lagged.max_lag + 1 + 2 * rounds**2),
        memory=lagged.levels.nbytes * (2 + 5 * job.runner.threads) + 200 * min(pairs, 10**6),
        remedy="List the possible sources with `regulators=`, or lower `max_lag=`",
    )
    picks = pick_partners(job, lagged, rounds)
    if threshold is None:
        threshold = _adaptive_threshold(picks, alpha)
    linked = _both_orders(picks)
    linked["selected"] = (linked["strength"] >= threshold) & (linked["p_value"] <= alpha)
    ends = np.column_stack([linked["source"], linked["target"]])
    weakest = linked["strength"].min(initial=1)
    parts = job.map(_rank, _Ranking(lagged, job.candidates, ends, weakest), chunk=lagged.chunk)
    parts = [_directed(job, lagged, parts, linked)] if parts else []

    of_pair = linked["selected"][_find(linked, picks["partner"], picks["target"])]
    picks["selected"] = of_pair & (picks["strength"] >= threshold)
    named = pd.DataFrame(picks | {role: job.names(picks[role]) for role in ("target", "partner")})
    return job.network(
        parts,
        details={"threshold": threshold, "picks": named},
        why_empty=_why_empty(rounds, linked["strength"], threshold),
    )


def _adaptive_threshold(picks: Columns, alpha: float) -> float:
    # The bias of later rounds grows with the samples, until it would shut out every true link.
    deciding = picks["strength"][(picks["round"] == 1) | (alpha == 1)]
    return float(np.clip(0.5 * (deciding.max(initial=0) - 0.3), 0, 0.2))


def _both_orders(picks: Columns) -> Columns:
    """Each linked pair by source and target, with the best that either end's pick says of it."""
    sources = np.concatenate([picks["partner"], picks["target"]])
    targets = np.concatenate([picks["target"], picks["partner"]])
    order = np.argsort(_key(sources, targets))
    starts = np.flatnonzero(np.diff(_key(sources, targets)[order], prepend=-1))

    def best(choose: np.ufunc, column: Floats) -> Floats:
        return choose.reduceat(np.tile(column, 2)[order], starts)

    return {
        "source": sources[order[starts]],
        "target": targets[order[starts]],
        # Discounted, so that links of bias or luck do not head the ranking.
        "score": best(np.maximum, (picks["strength"] - picks["bias"]) * (1 - picks["p_value"])),
        "strength": best(np.maximum, picks["strength"]),
        "p_value": best(np.minimum, picks["p_value"]),
    }


def _key(sources: Ints, targets: Ints) -> Ints:
    return sources << 32 | targets


def _find(linked: Columns, sources: Ints, targets: Ints) -> Ints:
    """The row of each of these linked pairs."""
    return np.searchsorted(_key(linked["source"], linked["target"]), _key(sources, targets))


def _why_empty(rounds: int, strengths: Floats, threshold: float) -> str:
    if rounds == 0:
        return "`rounds=0` gives distances only"
    if (strengths >= threshold).any():
        return "no link is stronger than chance allows; `alpha=1` gives the paper's selection"
    return "no variable lowers another's entropy enough, and mider links only at equal times"


class _Ranking(NamedTuple):
    lagged: Lagged
    candidates: Flags
    # A source and a target in each row.
    linked: Ints
    weakest_link: float


def _rank(ranking: _Ranking, targets: Ints) -> Links:
    """Score every pair by its distance, below the weakest link's strength.

    `selected` marks the linked pairs, in both orders, for `_directed` to settle.
    """
    sources = np.flatnonzero(ranking.candidates)
    closest = ranking.lagged.closest(sources, targets)
    allowed = allowed_sources(targets, ranking.candidates)

    def spread(by_source: NDArray[Any]) -> NDArray[Any]:
        if by_source.shape == allowed.shape:
            return by_source
        whole = np.zeros(allowed.shape, dtype=by_source.dtype)
        whole[:, sources] = by_source
        return whole

    ends = ranking.linked[np.isin(ranking.linked[:, 1], targets)]
    linked = np.zeros_like(allowed)
    linked[np.searchsorted(targets, ends[:, 1]), ends[:, 0]] = True
    closeness = -np.expm1(-closest.information - _UNTESTED_WEIGHT * closest.untested)
    return links(
        targets,
        allowed,
        score=spread(ranking.weakest_link * closeness),
        selected=linked,
        sign=spread(closest.sign),
        lag=spread(closest.lag),
        p_value=1.0,
        strength=0.0,
        distance=spread(np.exp(-closest.information)),
    )


def _directed(job: Job, lagged: Lagged, parts: list[Links], linked: Columns) -> Links:
    """Give each link's strength to the order, or the orders, of the larger transfer entropy."""
    table = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    rows = np.flatnonzero(table["selected"])
    sources, targets = table["source"][rows], table["target"][rows]
    forth = transfer_entropies(job, lagged, sources, targets, table["lag"][rows])
    of_row = _find(linked, sources, targets)
    # An order whose source is no candidate is absent, and so never wins.
    transfer = np.full(len(linked["source"]), -np.inf)
    transfer[of_row] = forth
    wins = forth >= transfer[_find(linked, targets, sources)] - ROUNDING
    winners = {name: column[of_row[wins]] for name, column in linked.items()}
    table["selected"][rows] = False
    rows = rows[wins]
    for column in ("selected", "strength", "p_value"):
        table[column][rows] = winners[column]
    table["score"][rows] = np.maximum(table["score"][rows], winners["score"])
    return table
