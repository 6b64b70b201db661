"""How much each source lowers a target's entropy once other variables are known."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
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
from lagwire.methods.information.table_lanes import add_terms, lane_shape
from lagwire.numerics.entropy import count_terms, entropy
from lagwire.numerics.jit import inlined, kernel
from lagwire.numerics.scratch import aligned

# The rows of the workspace. The given variables follow.
SOURCE, TARGET, GIVEN = 0, 1, 2
_GROUP, _STRATUM = 0, 1


class Strata(NamedTuple):
    """The samples, grouped by the bins of the given variables, and room to count within a group."""

    of_sample: Levels
    order: Levels
    ends: Levels
    cells: Levels
    # The totals of the source's bins, then of the target's.
    margins: Levels


class Sources(NamedTuple):
    """Sources that are binned once, for use with any target on one thread."""

    levels: Levels
    complete: Flags
    # By block, sample and lane: the sample's cell, in counts that lie by bin and then by lane.
    cells: Levels
    # What one more sample adds to the term of a cell that holds so many.
    steps: Floats
    # Scratch space: such counts for a group and for a stratum, and sums by lane.
    counts: Levels
    sums: Floats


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
        # What a bin of the target, and of each given variable, adds to the number of a group.
        self._digits = self._bins ** np.arange(1 + given)
        self._least_filled = least_filled_share(rows) if given and self._bins > 2 else 0.0

    def prepare(self, sources: Levels) -> Sources:
        (blocks, lanes), samples = lane_shape(len(sources)), sources.shape[1]
        cells = np.zeros((blocks, samples, lanes), dtype=np.uint32)
        for block, by_lane in enumerate(cells):
            codes = own_bins(sources[block * lanes : (block + 1) * lanes], self._bins, self._rows)
            # A source with gaps is binned afresh for each target, so any bin will do for a gap.
            by_lane[:, : len(codes)] = codes.clip(max=self._bins - 1).T
        cells *= lanes
        cells += np.arange(lanes, dtype=np.uint32)
        return Sources(
            levels=sources,
            complete=(sources != MISSING).all(axis=1),
            cells=cells,
            steps=np.diff(self._terms),
            counts=aligned(2, self._bins, lanes, dtype=np.uint32),
            sums=aligned(5, lanes),
        )

    def drops(self, sources: Sources, known: Levels) -> Floats:
        """The drop for each source. `known` holds the target, then the given variables."""
        drops = np.full(len(sources.levels), np.nan)
        if known.max(initial=0) != MISSING and sources.complete.any():
            groups, given = self._digits @ own_bins(known, self._bins, self._rows), len(known) - 1
            order, least = groups.argsort(), self._least_filled
            _usual_drops(sources, groups[order], order, given, least, self._terms, self._q, drops)
        self.space.levels[TARGET:] = known
        return self._finish(drops, sources.levels, np.arange(len(drops)).reshape(-1, 1))

    def drops_of(self, levels: Levels, rows: Ints) -> Floats:
        """A drop for each of `rows`, which picks a source, a target and the given variables."""
        return self._finish(np.full(len(rows), np.nan), levels, rows)

    def _finish(self, drops: Floats, levels: Levels, rows: Ints) -> Floats:
        space, strata = self.space, self.strata
        _other_drops(levels, rows, space, strata, self._per_cell, self._terms, self._q, drops)
        return drops

    def partition(self, variables: Levels) -> tuple[int, int, float]:
        """Bin a source, a target and the given variables: the samples, the bins and the drop.

        `space` and `strata` then describe that partition.
        """
        self.space.levels[:] = variables
        return _fit(self.space, self.strata, self._per_cell, self._terms, self._q)


@kernel
def _usual_drops(
    sources: Sources,
    groups: Ints,
    order: Ints,
    given: int,
    least_filled: float,
    terms: Floats,
    q: float,
    drops: Floats,
) -> None:
    """`_drop` on all samples, for a block of sources at once. Skips those that need other bins.

    A group is the samples of one stratum in one bin of the target. `order` lists the samples by
    group, and `groups` has their numbers: the stratum times the bins, plus the target's bin.
    """
    _, complete, cells, steps, counts, sums = sources
    (blocks, samples, lanes), bins = cells.shape, counts.shape[1]
    in_group, in_stratum = counts[_GROUP].reshape(-1), counts[_STRATUM].reshape(-1)
    with_source, with_both, of_group, occupied, filled = sums[0], sums[1], sums[2], sums[3], sums[4]
    for block in range(blocks):
        for lane in range(lanes):
            with_source[lane] = with_both[lane] = occupied[lane] = filled[lane] = 0
        alone = with_target = 0.0
        group_start = stratum_start = 0
        for place in range(samples):
            # Most cells stay empty, so each sample adds what it changes in its cell's term.
            sample, end = order[place], place + 1
            for lane in range(lanes):
                cell = cells[block, sample, lane]
                held = in_group[cell]
                in_group[cell] = held + 1
                of_group[lane] += steps[held]
            if end < samples and groups[end] == groups[place]:
                continue
            with_target += terms[end - group_start]
            # Summed group by group, so that rounding does not build up over long series.
            for lane in range(lanes):
                with_both[lane] += of_group[lane]
                of_group[lane] = 0
            # Visit all cells of a group that is large for its bins, and otherwise those in use.
            if bins <= 6 * (end - group_start):
                for each in range(len(in_group)):
                    in_stratum[each] += in_group[each]
                    in_group[each] = 0
            else:
                for member in range(group_start, end):
                    sample = order[member]
                    for lane in range(lanes):
                        cell = cells[block, sample, lane]
                        in_stratum[cell] += 1
                        in_group[cell] = 0
            group_start = end
            if end < samples and groups[end] // bins == groups[place] // bins:
                continue
            size, stratum_start = end - stratum_start, end
            alone += terms[size]
            add_terms(counts[_STRATUM:], bins, terms, with_source)
            for code in range(bins):
                for lane in range(lanes):
                    deciding = counts[_STRATUM, code, lane] if given == 1 else size
                    occupied[lane] += deciding > 0
                    filled[lane] += deciding >= FILLED
                    counts[_STRATUM, code, lane] = 0
        for lane in range(min(lanes, len(drops) - block * lanes)):
            if complete[block * lanes + lane] and filled[lane] / occupied[lane] >= least_filled:
                drops[block * lanes + lane] = _drop_of(
                    alone, with_source[lane], with_target, with_both[lane], terms, samples, q
                )


@kernel
def _other_drops(
    levels: Levels,
    rows: Ints,
    space: Workspace,
    strata: Strata,
    per_cell: int,
    terms: Floats,
    q: float,
    drops: Floats,
) -> None:
    """Bin afresh for each drop that is still unknown, after loading its `rows` of `levels`."""
    for number in range(len(drops)):
        if np.isnan(drops[number]):
            for variable in range(rows.shape[1]):
                load(space, variable, levels, rows[number, variable])
            _, _, drops[number] = _fit(space, strata, per_cell, terms, q)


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
    drop = _drop_of(alone, with_source, with_target, with_both, terms, count, q)
    return drop, filled / occupied if occupied else 1.0


@kernel
def _drop_of(
    alone: float,
    with_source: float,
    with_target: float,
    with_both: float,
    terms: Floats,
    count: int,
    q: float,
) -> float:
    whole = terms[count]
    before = entropy(with_target, whole, count, q) - entropy(alone, whole, count, q)
    after = entropy(with_both, whole, count, q) - entropy(with_source, whole, count, q)
    return before - after


@inlined
def _take(cells: Levels, margins: Levels, row: int, column: int, terms: Floats) -> float:
    """Move a cell's count to the margins, and return its term."""
    count = cells[row, column]
    cells[row, column] = 0
    margins[TARGET, row] += count
    margins[SOURCE, column] += count
    return float(terms[count])
