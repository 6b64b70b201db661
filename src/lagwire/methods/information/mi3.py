"""MI3: three-way mutual information."""

import math
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links, allowed_sources, links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.conditional import Conditioner
from lagwire.methods.information.lagged import Lagged
from lagwire.methods.information.pair_estimators import level_for_each
from lagwire.methods.information.partition import PER_CELL
from lagwire.methods.information.significance import p_value
from lagwire.options import Share, Whole


class _Search(NamedTuple):
    lagged: Lagged
    candidates: Flags
    lag: int
    level: float


@method(
    Record(
        citation="Luo, Hankenson and Woolf 2008, BMC Bioinformatics 9: 467",
        needs="100 samples or more",
        gives="for each variable, the two regulators that say most about it together",
        cost="variables^3 x samples",
        choose_when="regulators act in pairs, and neither shows much effect alone",
        counts_steps=pairwise.is_lagged,
    )
)
def mi3(job: Job, *, lag: Whole = 1, alpha: Share = 0.05) -> Network:
    """Find for each target T the regulators A and B with the highest I(T;A|B) + I(T;B|A).

    Parameters
    ----------
    lag
        Pair the regulators with their target this many steps later. At 0, as in the paper, the rows
        need no time order.
    alpha
        The chance that any regulator is selected that adds nothing to its partner. 1 selects both
        of every best pair.
    """
    samples = len(job.data.pairs(pairwise.checked_lag(job, lag))[1])
    sources = int(job.candidates.sum())
    triples = len(job.targets) * sources**2
    job.require(
        core_seconds=triples * (5e-8 + 1.5e-9 * samples),
        memory=(sources**2 * 16 + sources * samples * 16) * job.runner.threads,
        remedy="List the possible sources with `regulators=`",
    )
    search = _Search(Lagged.of(job, 0), job.candidates, lag, level_for_each(alpha, triples))
    parts = job.map(_search, search, chunk=1)
    return job.network(parts, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _search(search: _Search, targets: Ints) -> Links:
    lagged, candidates, lag, level = search
    allowed, (earlier, later) = allowed_sources(targets, candidates), lagged.timeline.pairs(lag)
    sources = np.flatnonzero(allowed[0])
    series = lagged.timeline.series_of_row
    target = lagged.levels[targets].take(later, axis=1)
    regulators = lagged.levels[sources].take(earlier, axis=1)
    # Wider bins than a pair's, so that the cells of three variables are as well filled.
    per_cell = math.ceil((PER_CELL**2 * len(later)) ** (1 / 3))
    # A lone candidate has no partner, and is judged by its plain information.
    given = int(len(sources) > 1)
    conditioner = Conditioner(given, len(later), lagged.rows, per_cell=per_cell)
    prepared = conditioner.prepare(regulators)
    score, three_way, sign = np.zeros((3, len(candidates)))
    selected = np.zeros(len(candidates), dtype=np.bool_)
    if len(sources):
        known = (np.vstack([target, partner])[: 1 + given] for partner in regulators)
        # In row B and column A: I(T;A|B).
        drops = np.array([conditioner.drops(prepared, rows) for rows in known]).clip(min=0)
        partners, three_way[sources] = _best_partners(drops)
        score[sources] = drops[partners, np.arange(len(sources))]
        sign[sources] = np.sign(lagged.measures(sources, targets, lag).trend[0])
        best = np.argmax(three_way[sources])
        for one, other in ((best, partners[best]), (partners[best], best)):
            variables = np.vstack([regulators[one], target, regulators[other]])[: 2 + given]
            selected[sources[one]] = p_value(conditioner, variables, series[later]) <= level
    selected &= score > 1e-12
    return links(
        targets, allowed, score=score, selected=selected, sign=sign, lag=lag, mi3=three_way
    )


def _best_partners(drops: Floats) -> tuple[Ints, Floats]:
    """For each regulator, the other one that gives the highest MI3, and that MI3."""
    three_way = drops + drops.T
    np.fill_diagonal(three_way, -1)
    return three_way.argmax(axis=1), three_way.max(axis=1).clip(min=0)
