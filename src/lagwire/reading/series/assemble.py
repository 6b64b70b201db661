"""From labelled samples to series: order them, split them and average their replicates."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.core.design import Design
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, counted, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labels import Labels, Samples
from lagwire.reading.samples.runs import series_by_time
from lagwire.reading.tables import limits
from lagwire.reading.text.perturbations import perturbations
from lagwire.reading.text.words import Words, first_rows, groups, joined, occurrence

_FEWEST_WINDOWS = 10
# More replicates than this, as of single cells, are drawn as a bar, so only their spread is kept.
_MOST_REPLICATES, _MOST_READINGS = 24, 20_000_000


def assemble(samples: Samples, options: Options) -> TimeSeries:
    labels, count = samples.labels, samples.values.shape[0]
    notes = samples.notes + labels.notes
    if count < 2:
        raise InputError(
            f"{samples.source} has only {counted(count, 'sample')}. "
            "A time series needs a row (or a column) for each of several time points."
        )
    if options.series_length is not None:
        labels.series = {"the given lengths": _blocks(samples, options.series_length)}
    if labels.branches:
        rows, series, times = _windows(labels, options.windows, notes)
        conditions: dict[str, str] = {}
    else:
        rows = np.arange(count)
        times = _times(samples, options, notes)
        series, conditions = _series(labels, times, options)
    order = np.lexsort((times, series.codes))
    rows, codes, times = rows[order], series.codes[order], times[order]
    is_new = np.append(True, (np.diff(codes) != 0) | (np.diff(times) != 0))
    point = np.cumsum(is_new) - 1
    lengths, sizes = np.bincount(codes[is_new]), np.bincount(point)
    _check_lengths(samples.source, series.levels, lengths, notes)
    if sizes.max() > 1 and not labels.branches:
        notes.append("Replicates are averaged. `replicates='separate'` keeps them as series.")
    layout = {
        **samples.layout,
        "time_from": labels.time_from,
        "series_from": list(labels.series),
        "samples": count,
    }
    parts = [_averaged(samples.source, samples.values, rows, point)]
    if both := [name for name in samples.variables if name in labels.inputs]:
        raise InputError(f"{samples.source}: {both[0]} is a variable and a label. Rename one.")
    if labels.inputs:
        parts.append(_averaged("", np.column_stack([*labels.inputs.values()]), rows, point))
    means, replicates, spread = (_side_by_side(own) for own in zip(*parts, strict=True))
    _check_overlap(samples, means, lengths)
    firsts, known = rows[first_rows(codes)], set(samples.variables)
    perturbed = [
        each
        for heading, words in labels.perturbed.items()
        for name, cell in zip(series.levels, words.take(firsts).tolist(), strict=True)
        for each in perturbations(name, heading, cell, known)
    ]
    design = Design(conditions, tuple(perturbed), tuple(labels.inputs), replicates, spread)
    if not labels.branches:
        design = replace(design, readings=_readings(samples, rows, point))
    return TimeSeries(
        means,
        [*samples.variables, *labels.inputs],
        times=times[is_new],
        lengths=lengths,
        series=series.levels,
        design=design,
        display_names=samples.display_names,
        time_unit=labels.unit,
        source=samples.source,
        layout=layout,
        notes=notes,
        copy=False,
    )


def _blocks(samples: Samples, given: Any) -> Words:
    """The series of each sample, from one length for all or from a length for each."""
    count = samples.values.shape[0]
    words = given.split(",") if isinstance(given, str) else np.ravel(given).astype(str).tolist()
    lengths = [int(word) if word.strip().isdecimal() else 0 for word in words]
    if len(lengths) == 1 and lengths[0]:
        lengths *= count // lengths[0]
    if sum(lengths) != count or min(lengths) < 1:
        raise InputError(
            f"`series_length={','.join(words)}` does not divide the {count:,} samples of "
            f"{samples.source}. Give one length that does, or each series' length, with commas."
        )
    return Words.of(np.repeat(np.arange(len(lengths)) + 1, lengths))


def _times(samples: Samples, options: Options, notes: list[str]) -> Floats:
    """The time of each sample. Where there are no labels, this also finds the series."""
    labels, blank = samples.labels, samples.after_blank
    is_unlabelled = not labels.series and not labels.replicates
    blocks = (
        np.zeros(samples.values.shape[0], np.int64) if blank is None else blank.cumsum(dtype=int)
    )
    if labels.times is None:
        if is_unlabelled and blocks[-1] > 0 and np.bincount(blocks).min() > 1:
            labels.series["empty rows"] = Words.of(blocks + 1)
        if not samples.is_bare:
            notes.append(_no_times(samples))
        return occurrence(groups(np.zeros_like(blocks), *labels.keys)).astype(np.float64)
    if is_unlabelled and options.replicates != "average":
        runs = series_by_time(labels.times, samples.source, blank)
        split = _at_empty_rows(labels.times, runs, blocks, notes)
        if split.any():
            cause = "times that restart" if split[-1] == runs[-1] else "empty rows"
            labels.series[cause] = Words.of(split + 1)
    if not (labels.series or labels.replicates) and (np.diff(labels.times) < 0).any():
        notes.append("The samples were out of order, and are now sorted by time.")
    return labels.times


def _at_empty_rows(times: Floats, runs: Ints, blocks: Ints, notes: list[str]) -> Ints:
    """Split the runs at empty rows too. A wrong split loses a step, but a wrong join invents it."""
    pieces = groups(runs, blocks)
    points = np.bincount(pieces[first_rows(groups(pieces, times))])
    if pieces[-1] == runs[-1] or points.max() == 1:  # Empty rows may only space out the times.
        return runs
    if points.min() > 1 and (np.diff(times)[np.diff(pieces) == 0] >= 0).all():
        notes.append(
            "Empty rows split the series, though the times run on. "
            "If they should not, remove them or give `series_length=`."
        )
        return pieces
    notes.append("The times run on across empty rows. `series_length=` splits the series there.")
    return runs


def _no_times(samples: Samples) -> str:
    side = "columns" if samples.layout["variables_in"] == "rows" else "rows"
    if samples.labels.series:
        return f"No times were found, so the {side} of each series are taken in order as its steps."
    return (
        f"No times were found, so the {samples.values.shape[0]:,} {side} are taken in order as one "
        "series. Otherwise, give `time_column=`, `samples=`, `series_length=` or `layout=`."
    )


def _series(labels: Labels, times: Floats, options: Options) -> tuple[Words, dict[str, str]]:
    """Each sample's series, and the condition of each series that is a replicate of one."""
    parts = list(labels.series.values())
    series = condition = joined(parts) if parts else Words(np.zeros(len(times), np.int64), ["1"])
    named = len(parts)
    if options.replicates == "separate":
        parts += labels.replicates.values()
        labels.series |= labels.replicates
        if (repeat := occurrence(groups(times, *(part.codes for part in parts)))).any():
            parts.append(Words.of(repeat + 1))
            labels.series["equal times"] = parts[-1]
    if len(parts) == named:
        return series, {}
    series = joined(parts)
    pairs = {
        (own, of) for own, of in zip(series.codes.tolist(), condition.codes.tolist(), strict=True)
    }
    # With nothing else to tell them apart, all are replicates of one nameless condition.
    names = condition.levels if named else ["all"]
    return series, {series.levels[own]: names[of] for own, of in sorted(pairs)}


def _windows(labels: Labels, count: int | None, notes: list[str]) -> tuple[Ints, Words, Floats]:
    """Pool each branch's cells into windows of equal size, at their mean pseudotime.

    Returns a cell, a series and a time for each place that a cell has on a branch.
    """
    pseudotimes = np.array(list(labels.branches.values()), dtype=np.float64)
    branch, cells = np.nonzero(~np.isnan(pseudotimes))
    if not len(cells):
        raise InputError("No cell has a pseudotime. Check `pseudotime=`.")
    parts = [words.take(cells) for words in labels.series.values()]
    if len(labels.branches) > 1 or not parts:
        parts.insert(0, Words(branch, list(labels.branches)))
        labels.series = {"branches": parts[0], **labels.series}
    series, times = joined(parts), pseudotimes[branch, cells]
    for code in range(len(series.levels)):
        own = times[series.codes == code]
        # More windows show more of the course, and fuller windows show it with less noise.
        windows = min(len(own), count or max(_FEWEST_WINDOWS, round(len(own) ** 0.5)))
        window = np.searchsorted(np.sort(own), own) * windows // len(own)
        times[series.codes == code] = pd.Series(own).groupby(window).transform("mean")
    notes.append(
        f"Pooled {len(np.unique(cells)):,} cells into {groups(series.codes, times).max() + 1:,} "
        "windows of pseudotime. `windows=` sets the number in each series."
    )
    if lacking := pseudotimes.shape[1] - len(np.unique(cells)):
        notes.append(f"Left out {counted(lacking, 'cell')} with no pseudotime.")
    return cells, series, times


def _check_lengths(source: str, names: Sequence[str], lengths: Ints, notes: list[str]) -> None:
    if lengths.max() < 2:
        raise InputError(
            f"{source}: no series ({listing(names, 3)}) has more than one time point. Check the "
            "times, or say what marks a series with `series_columns=`, `pattern=` or `samples=`."
        )
    spellings: dict[str, tuple[str, int]] = {}
    for name, length in zip(names, lengths.tolist(), strict=True):
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        other, its_length = spellings.setdefault(plain, (name, length))
        if other != name and length != its_length:
            raise InputError(
                f"{source}: the series {other!r} and {name!r} look like two spellings of one. "
                "Spell them alike, or give them clearly different names."
            )
    if lone := [name for name, length in zip(names, lengths, strict=True) if length == 1]:
        notes.append(f"Series with one time point, which show no change: {listing(lone)}.")


def _check_overlap(samples: Samples, values: Floats, lengths: Ints) -> None:
    """Series that each hold one variable were split by something that is no condition."""
    count = len(samples.variables)
    if min(count, len(lengths)) > 1 and np.count_nonzero(~np.isnan(values[0, :count])) < 2:
        seen = np.logical_or.reduceat(~np.isnan(values[:, :count]), np.cumsum(lengths) - lengths)
        if seen.sum(axis=1).max() == 1 < seen.any(axis=0).sum():
            raise InputError(
                f"{samples.source}: split by {listing(samples.labels.series)}, no series has two "
                "variables. Say what marks a series with `series_columns=`, or use `ignore=`."
            )


def _readings(samples: Samples, rows: Ints, point: Ints) -> Floats | None:
    """Time points x variables x replicates. Inputs were set, and so have no readings."""
    slot, count = occurrence(point), len(samples.variables)
    shape = (int(point[-1]) + 1, count + len(samples.labels.inputs), int(slot.max()) + 1)
    if not 1 < shape[2] <= _MOST_REPLICATES or math.prod(shape) > _MOST_READINGS:
        return None
    readings, values = np.full(shape, np.nan), samples.values[rows]
    readings[point, :count, slot] = values if isinstance(values, np.ndarray) else values.toarray()
    return readings


def _side_by_side(parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 or parts[0] is None else np.hstack(parts)


def _averaged(
    source: str, values: Any, rows: Ints, point: Ints
) -> tuple[Floats, Ints | None, Floats | None]:
    """The mean of each time point's rows, skipping gaps, then their number and their spread."""
    points = int(point[-1]) + 1
    if not isinstance(values, np.ndarray):
        from scipy.sparse import csr_array

        limits.check_cells(source, points * values.shape[1])
        members = csr_array((np.ones(len(rows)), (point, rows)), shape=(points, values.shape[0]))
        if points == len(rows):
            return (members @ values).toarray(), None, None
        counts = np.bincount(point)[:, None].repeat(values.shape[1], axis=1)
        means = (members @ values).toarray() / counts
        squares = (members @ values.astype(float).power(2)).toarray() - counts * means**2
        return means, counts, np.sqrt(squares.clip(0) / np.where(counts > 1, counts - 1, np.nan))
    if points == len(rows):
        is_ready = values.flags.owndata and np.array_equal(rows, np.arange(len(values)))
        return values if is_ready else values[rows], None, None
    means, spread = (np.empty((points, values.shape[1])) for _ in range(2))
    counts = np.empty(means.shape, dtype=np.int64)
    width = max(1, 2**20 // len(rows))
    for start in range(0, values.shape[1], width):
        part = slice(start, start + width)
        block = pd.DataFrame(values[rows, part], dtype=np.float64, copy=False).groupby(point)
        means[:, part], counts[:, part], spread[:, part] = block.mean(), block.count(), block.std()
    return means, counts, spread
