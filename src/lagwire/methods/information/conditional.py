"""How much each source lowers a target's entropy once other variables are known."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats
from lagwire.methods.information.partition import (
    FILLED,
    MISSING,
    PER_CELL,
    Levels,
    Workspace,
    bin_count,
    cut,
    fewer_bins,
    keep_complete,
    least_filled_share,
    load,
    own_bins,
    workspace,
)
from lagwire.numerics.entropy import count_terms, entropy
from lagwire.numerics.jit import inlined, kernel

# The rows of the workspace. The given variables follow.
SOURCE, TARGET, GIVEN = 0, 1, 2


class Strata(NamedTuple):
    """The samples, grouped by the bins of the given variables, and room to count within a group."""

    of_sample: Levels
    order: Levels
    ends: Levels
    cells: Levels
    # The totals of the source's bins, then of the target's.
    margins: Levels


class Conditioner:
    """Room to measure H(target | given) - H(target | given, source) for many sources in turn.

    Both entropies come from one partition of the samples that all of the variables have. `rows`
    counts all rows of the data. One instance serves one thread.
    """

    def __init__(
        self, given: int, samples: int, rows: int, *, q: float = 1.0, per_cell: int = PER_CELL
    ) -> None:
        self._rows, self._q, self._per_cell = rows, float(q), per_cell
        self._bins = bin_count(samples, per_cell)
        self._terms = count_terms(samples, q)
        # One more bin, since fewer samples may get more.
        wide = self._bins + 1
        shapes = (samples, samples, wide**given + 1, (wide, wide), (2, wide))
        self.strata = Strata(*(np.zeros(shape, dtype=np.uint32) for shape in shapes))
        self.space = workspace(GIVEN + given, samples, rows)

    def prepare(self, sources: Levels) -> tuple[Levels, Levels]:
        """Bin the sources once, for use with any target."""
        return sources, own_bins(sources, self._bins, self._rows)

    def drops(self, sources: tuple[Levels, Levels], known: Levels) -> Floats:
        """The drop for each prepared source. `known` holds the target, then the given variables."""
        self.space.levels[TARGET:] = known
        drops = np.empty(len(sources[0]))
        _drops(*sources, self.space, self.strata, self._per_cell, self._terms, self._q, drops)
        return drops

    def partition(self, variables: Levels) -> tuple[int, int, float]:
        """Bin a source, a target and the given variables: the samples, the bins and the drop.

        `space` and `strata` then describe that partition.
        """
        self.space.levels[:] = variables
        return _fit(self.space, self.strata, self._per_cell, self._terms, self._q)


@kernel
def _drops(
    sources: Levels,
    source_codes: Levels,
    space: Workspace,
    strata: Strata,
    per_cell: int,
    terms: Floats,
    q: float,
    drops: Floats,
) -> None:
    samples, codes = sources.shape[1], space.codes
    usual, least_filled = bin_count(samples, per_cell), least_filled_share(len(space.tally))
    # Whether the workspace holds the usual bins of all samples, which the next source can keep.
    reusable = False
    for source in range(len(sources)):
        highest = np.uint32(0)
        for sample in range(samples):
            highest = max(highest, sources[source, sample])
        if reusable and highest != MISSING:
            for sample in range(samples):
                codes[SOURCE, sample] = source_codes[source, sample]
            drops[source], filled = _drop(codes, strata, samples, usual, terms, q)
            if filled >= least_filled or usual == 2:
                continue
        load(space, SOURCE, sources, source)
        count, bins, drops[source] = _fit(space, strata, per_cell, terms, q)
        reusable = count == samples and bins == usual


@kernel
def _fit(
    space: Workspace, strata: Strata, per_cell: int, terms: Floats, q: float
) -> tuple[int, int, float]:
    """Take fewer bins until enough cells are well filled."""
    count = keep_complete(space)
    bins = bin_count(count, per_cell)
    while True:
        cut(space, count, bins)
        _stratify(space.codes, strata, count, bins)
        drop, filled = _drop(space.codes, strata, count, bins, terms, q)
        if bins == 2 or filled >= least_filled_share(len(space.tally)):
            return count, bins, drop
        bins = fewer_bins(count, bins)


@kernel
def _stratify(codes: Levels, strata: Strata, count: int, bins: int) -> None:
    """Sort the samples by counting. Stratum s is then `order[ends[s - 1] : ends[s]]`."""
    of_sample, order, ends = strata.of_sample, strata.order, strata.ends
    for place in range(count):
        of_sample[place] = 0
    for variable in range(GIVEN, len(codes)):
        for place in range(count):
            of_sample[place] = of_sample[place] * bins + codes[variable, place]
    for stratum in range(len(ends)):
        ends[stratum] = 0
    for place in range(count):
        ends[of_sample[place] + np.uint32(1)] += 1
    for stratum in range(1, len(ends)):
        ends[stratum] += ends[stratum - 1]
    for place in range(count):
        order[ends[of_sample[place]]] = place
        ends[of_sample[place]] += 1


@kernel
def _drop(
    codes: Levels, strata: Strata, count: int, bins: int, terms: Floats, q: float
) -> tuple[float, float]:
    """The drop in entropy, and the share of well filled cells in the deciding pair."""
    _, order, ends, cells, margins = strata
    given = len(codes) - GIVEN
    # Sums of terms: of the given variables alone, with the source, with the target, with both.
    alone = with_source = with_target = with_both = 0.0
    occupied = filled = 0
    start = np.uint32(0)
    for end in ends:
        size = np.uint32(end - start)
        if size == 0:
            continue
        alone += terms[size]
        for place in range(start, end):
            cells[codes[TARGET, order[place]], codes[SOURCE, order[place]]] += 1
        # Visit all cells of a table that is small for its samples, and otherwise those in use.
        if bins * bins <= 2 * size:
            for row in range(bins):
                for column in range(bins):
                    with_both += _take(cells, margins, row, column, terms)
        else:
            for place in range(start, end):
                row, column = codes[TARGET, order[place]], codes[SOURCE, order[place]]
                with_both += _take(cells, margins, row, column, terms)
        for code in range(bins):
            with_source += terms[margins[SOURCE, code]]
            with_target += terms[margins[TARGET, code]]
            if given == 1:
                occupied += margins[SOURCE, code] > 0
                filled += margins[SOURCE, code] >= FILLED
            margins[SOURCE, code] = margins[TARGET, code] = 0
        if given > 1:
            occupied += 1
            filled += int(size >= FILLED)
        start = end
    whole = terms[count]
    before = entropy(with_target, whole, count, q) - entropy(alone, whole, count, q)
    after = entropy(with_both, whole, count, q) - entropy(with_source, whole, count, q)
    return before - after, filled / occupied if occupied else 1.0


@inlined
def _take(cells: Levels, margins: Levels, row: int, column: int, terms: Floats) -> float:
    """Move a cell's count to the margins, and return its term."""
    count = cells[row, column]
    cells[row, column] = 0
    margins[TARGET, row] += count
    margins[SOURCE, column] += count
    return float(terms[count])
