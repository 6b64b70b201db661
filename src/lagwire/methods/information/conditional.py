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
from lagwire.methods.information.table_lanes import add_terms, aligned, lane_shape
from lagwire.numerics.entropy import count_terms, entropy
from lagwire.numerics.jit import inlined, kernel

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
        self.strata = _strata(samples, self._bins + 1, given)
        self._groups = _strata(samples, self._bins, given + 1)
        self.space = workspace(GIVEN + given, samples, rows)

    def prepare(self, sources: Levels) -> Sources:
        blocks, lanes = lane_shape(len(sources))
        codes = np.zeros((blocks * lanes, sources.shape[1]), dtype=np.uint32)
        # A source with gaps is binned afresh for each target, so any bin will do for a gap.
        codes[: len(sources)] = own_bins(sources, self._bins, self._rows).clip(max=self._bins - 1)
        by_lane = np.ascontiguousarray(codes.reshape(blocks, lanes, sources.shape[1]).mT)
        return Sources(
            levels=sources,
            complete=(sources != MISSING).all(axis=1),
            cells=by_lane * lanes + np.arange(lanes, dtype=np.uint32),
            counts=aligned(2, self._bins, lanes, dtype=np.uint32),
            sums=aligned(5, lanes),
        )

    def drops(self, sources: Sources, known: Levels) -> Floats:
        """The drop for each source. `known` holds the target, then the given variables."""
        space, terms, q = self.space, self._terms, self._q
        space.levels[SOURCE], space.levels[TARGET:] = known[0], known
        drops = np.full(len(sources.levels), np.nan)
        if known.max(initial=0) != MISSING and sources.complete.any():
            _usual_drops(sources, space, self._groups, terms, q, drops)
        rows = np.arange(len(drops)).reshape(-1, 1)
        _other_drops(sources.levels, rows, space, self.strata, self._per_cell, terms, q, drops)
        return drops

    def drops_of(self, levels: Levels, rows: Ints) -> Floats:
        """A drop for each of `rows`, which picks a source, a target and the given variables."""
        drops = np.full(len(rows), np.nan)
        _other_drops(
            levels, rows, self.space, self.strata, self._per_cell, self._terms, self._q, drops
        )
        return drops

    def partition(self, variables: Levels) -> tuple[int, int, float]:
        """Bin a source, a target and the given variables: the samples, the bins and the drop.

        `space` and `strata` then describe that partition.
        """
        self.space.levels[:] = variables
        return _fit(self.space, self.strata, self._per_cell, self._terms, self._q)


def _strata(samples: int, bins: int, variables: int) -> Strata:
    shapes = (samples, samples, bins**variables + 1, (bins, bins), (2, bins))
    return Strata(*(np.zeros(shape, dtype=np.uint32) for shape in shapes))


@kernel
def _usual_drops(
    sources: Sources, space: Workspace, groups: Strata, terms: Floats, q: float, drops: Floats
) -> None:
    """`_drop` on all samples, for a block of sources at once. Skips those that need other bins.

    A group is the samples of one stratum in one bin of the target.
    """
    _, complete, cells, counts, sums = sources
    (blocks, samples, lanes), bins = cells.shape, counts.shape[1]
    given, order, ends = len(space.levels) - GIVEN, groups.order, groups.ends
    least_filled = least_filled_share(len(space.tally)) if given and bins > 2 else 0.0
    cut(space, keep_complete(space), bins)
    _stratify(space.codes[TARGET:], groups, samples, bins)
    in_group, in_stratum = counts[_GROUP].ravel(), counts[_STRATUM].ravel()
    with_source, with_both, of_group, occupied, filled = sums[0], sums[1], sums[2], sums[3], sums[4]
    steps = np.empty(samples)
    for count in range(samples):
        steps[count] = terms[count + 1] - terms[count]
    for block in range(blocks):
        for lane in range(lanes):
            with_source[lane] = with_both[lane] = occupied[lane] = filled[lane] = 0
        alone = with_target = 0.0
        start = np.uint32(0)
        for stratum in range(len(ends) // bins):
            size = ends[(stratum + 1) * bins - 1] - start
            if size == 0:
                continue
            alone += terms[size]
            for end in ends[stratum * bins : (stratum + 1) * bins]:
                if end == start:
                    continue
                with_target += terms[end - start]
                # Most cells stay empty, so each sample adds what it changes in its cell's term.
                for sample in order[start:end]:
                    for lane in range(lanes):
                        cell = cells[block, sample, lane]
                        held = in_group[cell]
                        in_group[cell] = held + 1
                        of_group[lane] += steps[held]
                # Summed group by group, so that rounding does not build up over long series.
                for lane in range(lanes):
                    with_both[lane] += of_group[lane]
                    of_group[lane] = 0
                for place in range(len(in_group)):
                    in_stratum[place] += in_group[place]
                    in_group[place] = 0
                start = end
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
        _stratify(space.codes[GIVEN:], strata, count, bins)
        drop, filled = _drop(space.codes, strata, count, bins, terms, q)
        if bins == 2 or filled >= least_filled_share(len(space.tally)):
            return count, bins, drop
        bins = fewer_bins(count, bins)


@kernel
def _stratify(codes: Levels, strata: Strata, count: int, bins: int) -> None:
    """Sort the samples by counting. Stratum s is then `order[ends[s - 1] : ends[s]]`.

    The first variable's bin changes fastest from one stratum to the next.
    """
    of_sample, order, ends = strata.of_sample, strata.order, strata.ends
    for place in range(count):
        of_sample[place] = 0
    for variable in range(len(codes) - 1, -1, -1):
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
