"""Choose, transform, resample and binarise variables, and save the result as a clean table."""

import logging
import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.atomic import whole_file
from lagwire.core.design import Design
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, counted, listing
from lagwire.formats.tables import guarded
from lagwire.logic.binarise import binarise as above
from lagwire.logic.binarise import kmeans_thresholds
from lagwire.normalisation import logged_readings, normalised
from lagwire.options import Count, Names, checked
from lagwire.reading import cells, limits, read, read_table
from lagwire.reading.options import Options, recorded
from lagwire.reading.sources import understood
from lagwire.reading.tables.table import from_frame

_DELIMITERS = {".tsv": "\t", ".txt": "\t", ".csv": ","}
# A point of the new grid this close to a measured one, in steps, is that one.
_SAME_TIME = 1e-6


def prepare(
    source: Any,
    *,
    normalise: Any = None,
    variables: Names | None = None,
    most_variable: Count | None = None,
    keep: Names | None = None,
    log: bool = False,
    resample: Any = None,
    binarise: Any = None,
) -> TimeSeries:
    """Prepare data for inference. The steps run in the order of the options.

    Parameters
    ----------
    source
        A `TimeSeries`, or anything that `read` takes.
    normalise
        How to correct for sequencing depth before taking log2: `size-factors`, `clr`, a file of
        total loads, or `none`. By default, size factors if the table looks sequenced.
    variables
        Keep only these: a file with one name a line, or names with commas between them.
    log
        Take log2 of the values, or of the values plus 1 if any is zero. In fractions, a zero
        stands for half the smallest value.
    most_variable
        Keep this many variables, those with the highest variance.
    keep
        Keep these too, however steady or rare. Inputs and knocked-out variables always are.
    resample
        Interpolate to an even grid with this time step, or `auto` for the median step.
    binarise
        Turn values into 0 and 1 by `kmeans`, by the `median`, above one number, or above each
        variable's own threshold from a table of names and thresholds.
    """
    given = recorded({name: value for name, value in locals().items() if name != "source"})
    if most_variable is None:
        given.pop("keep", None)
    data = original = read(source)
    variables, keep = (
        checked(*own, Names | None) for own in (("variables", variables), ("keep", keep))
    )
    data = normalised(data, normalise, (*(variables or ()), *(keep or ())))
    if variables is not None:
        data = _chosen(data, variables)
    if checked("log", log, bool) and not data.layout.get("normalised"):
        data = _logged(data)
    if most_variable is not None:
        count = checked("most_variable", most_variable, Count)
        data = _most_variable(data, count, keep or [])
    if resample is not None:
        data = _resampled(data, resample)
    if binarise is not None:
        data = _binarised(data, binarise)
    for note in data.notes[len(original.notes) :]:
        logging.getLogger("lagwire.notes").warning("%s", note)
    if not given:
        return data
    # What is prepared is never normalised later, whatever it has come to look like.
    steps = data.layout.prepare_options | given
    return data.replace(layout={"normalised": False, **data.layout, "prepare_options": steps})


def _noted(data: TimeSeries, note: str, **changes: Any) -> TimeSeries:
    return data.replace(notes=(*data.notes, note), copy=False, **changes)


def _chosen(data: TimeSeries, names: list[str]) -> TimeSeries:
    """Lists often cover more than was measured, so some of the names may be absent."""
    known = set(data.variables)
    present = [name for name in dict.fromkeys(names) if name in known]
    if not present:
        raise InputError(
            f"None of `variables=` ({listing(names) or 'an empty list'}) is in the data. "
            f"Use the data's names, such as {listing(data.variables, 3)}."
        )
    if absent := [name for name in names if name not in known]:
        data = _noted(data, f"Listed in `variables=` but not in the data: {listing(absent)}.")
    return data.select(list(dict.fromkeys([*present, *data.design.inputs])))


def _logged(data: TimeSeries) -> TimeSeries:
    # Inputs stay as they were set. Their zeros must not shift the measurements.
    measured = np.where(data.is_input, np.nan, data.values)
    for row, column in np.argwhere(measured < 0)[:1]:
        raise InputError(
            f"{data.variables[column]} is {data.values[row, column]:g} at time "
            f"{data.times[row]:g}, and has no logarithm. If these are log ratios, drop `log=True`."
        )
    offset, floor, note = 0, 0.0, "Took log2(x)."
    if (measured == 0).any():
        positive = measured[measured > 0]
        # Adding 1 to fractions would leave them all but linear.
        if len(positive) and positive.max() <= 1 and not data.is_binary:
            floor = float(positive.min()) / 2
            note = f"Took log2(x), with {floor:.3g}, half the smallest value, in place of 0."
        else:
            offset, note = 1, "Took log2(x + 1), as some x are 0."
    shifted, spread = np.maximum(measured + offset, floor), data.design.spread
    if (readings := data.design.readings) is not None:
        readings = logged_readings(np.maximum(readings + offset, floor), data.is_input)
    design = replace(
        data.design,
        # To first order, the spread is scaled by the logarithm's slope.
        spread=None if spread is None else spread / shifted / math.log(2),
        readings=readings,
        perturbations=tuple(
            replace(each, level=math.log2(each.level + offset) if each.level else None)
            for each in data.design.perturbations
        ),
    )
    values = np.where(data.is_input, data.values, np.log2(shifted))
    return _noted(data, note, values=values, design=design)


def _most_variable(data: TimeSeries, count: int, keep: list[str]) -> TimeSeries:
    if count >= len(data.variables):
        return data
    variance = pd.DataFrame(data.values, copy=False).var(ddof=0).fillna(-1)
    best = np.sort(np.lexsort((np.array(data.variables), -variance.to_numpy()))[:count])
    named = {*keep, *data.design.inputs, *(each.variable for each in data.design.perturbations)}
    kept = np.union1d(best, data.columns(named.intersection(data.variables)))
    note = f"Kept the {count:,} most variable of {len(data.variables):,} variables"
    note += f", and {len(kept) - count:,} more that the options name" * (len(kept) > count)
    return _noted(data.select([data.variables[column] for column in kept]), note + ".")


def _resampled(data: TimeSeries, given: Any) -> TimeSeries:
    step = data.step if given == "auto" else cells.number(given)
    if step is None or not 0 < step < math.inf:
        raise InputError(f"`resample=` must be a time step above 0, or auto, not {given!r}.")
    ends = np.cumsum(data.lengths)[:-1]
    parts = np.split(data.times, ends)
    steps = [min(float(times[-1] - times[0]) / step, limits.MOST_CELLS) for times in parts]
    lengths = [int(span + _SAME_TIME) + 1 for span in steps]
    limits.check_cells(f"The grid of `resample={step:g}`", sum(lengths) * len(data.variables), 48)
    if max(lengths) < 2:
        raise InputError(f"`resample={step:g}` is longer than every series. Give a shorter step.")
    grids = [part[0] + step * np.arange(size) for part, size in zip(parts, lengths, strict=True)]
    position = np.concatenate(
        [
            start + np.interp(grid, times, np.arange(len(times)))
            for start, times, grid in zip([0, *ends], parts, grids, strict=True)
        ]
    )
    note = f"Resampled {counted(len(data.times), 'time point')} to {sum(lengths):,}, {step:g} apart"
    if sum(lengths) > len(data.times):
        note += "; interpolated points add no evidence, and only the default method allows for that"
    values, design = _interpolated(data, position)
    times = np.concatenate(grids)
    return _noted(data, note + ".", values=values, times=times, lengths=lengths, design=design)


def _interpolated(data: TimeSeries, position: Floats) -> tuple[Floats, Design]:
    """Straight lines between neighbouring rows, or the last state of 0/1 data. Gaps stay."""
    before = np.floor(position + _SAME_TIME).astype(np.int64)
    share = position - before
    between = share > _SAME_TIME
    values, design = data.values[before], data.design.of_rows(before)
    if not data.is_binary:
        values[between] += share[between, None] * (
            data.values[before[between] + 1] - values[between]
        )
    if design.spread is not None:
        design.spread[between] = np.nan
    if design.readings is not None:
        design.readings[between] = np.nan
    if design.replicates is not None:
        design.replicates[between] = 0
    # Of the new rows around a measured one, the nearest stands for it.
    nearest = np.round(position).astype(np.int64)
    standing = pd.Series(np.abs(position - nearest)).groupby(nearest).idxmin().to_numpy()
    filled = ~np.isin(np.arange(len(position)), standing)
    if data.design.interpolated is not None:
        filled |= data.design.interpolated[nearest]
    return values, replace(design, interpolated=filled)


def _binarised(data: TimeSeries, how: Any) -> TimeSeries:
    method = how if isinstance(how, str) and how in ("kmeans", "median") else None
    if method == "kmeans" or (method and data.is_binary):
        thresholds = kmeans_thresholds(data.values)
    elif method == "median":
        thresholds = pd.DataFrame(data.values, copy=False).median().fillna(0).to_numpy()
    else:
        thresholds = _given_thresholds(data, how)
    used = dict(zip(data.variables, thresholds.tolist(), strict=True))
    return _noted(
        data,
        f"Binarised by {method or 'the given thresholds'}: 1 is above the threshold.",
        values=above(data.values, thresholds),
        layout={**data.layout, "thresholds": used},
    )


def _given_thresholds(data: TimeSeries, given: Any) -> Floats:
    if isinstance(given, str | os.PathLike) and Path(given).is_file():
        given = read_table(given, header=False)
    if isinstance(given, pd.DataFrame):
        given = dict(zip(given.iloc[:, 0], given.iloc[:, -1], strict=True))
    if not hasattr(given, "items"):
        if isinstance(given, bool) or not cells.is_number(cells.text(given)):
            raise InputError(
                "`binarise=` must be kmeans, median, a number, or a file of names and thresholds, "
                f"not {given!r}."
            )
        given = dict.fromkeys(data.variables, given)
    words = [cells.text(given.get(name)) for name in data.variables]
    decimal = "," if any("," in word for word in words) else "."
    thresholds = np.array([cells.number(word, decimal) for word in words], dtype=np.float64)
    if lacking := [data.variables[column] for column in np.flatnonzero(~np.isfinite(thresholds))]:
        raise InputError(
            f"`binarise=` has no number for {listing(lacking)}. Give each a threshold."
        )
    return thresholds


def delimiter_for(path: Path) -> str:
    """The delimiter that a table's extension calls for."""
    if path.suffix.lower() not in _DELIMITERS:
        raise InputError(f"Cannot write a table as {path}. End its name in .tsv or .csv.")
    return _DELIMITERS[path.suffix.lower()]


def series_text(data: TimeSeries, delimiter: str = "\t") -> str:
    """A clean table, with series and time columns, that `read` turns into the same series."""
    frame = data.to_frame()
    frame.index.names = ["series", f"time ({data.time_unit})" if data.time_unit else "time"]
    if data.series == ("1",):
        frame = frame.droplevel(0)
    try:
        kept = set(understood(from_frame("The table", frame), Options()).variables)
    except InputError as error:
        raise InputError(f"The table would not read back. Rename its variables. {error}") from None
    if lost := [name for name in data.variables if cells.text(name) not in kept]:
        raise InputError(f"{listing(lost, 3)} would not read back as variables. Rename them.")
    if delimiter == ",":
        frame = frame.rename(columns=guarded, index={name: guarded(name) for name in data.series})
    return frame.to_csv(sep=delimiter, na_rep="NA", float_format=cells.text, lineterminator="\n")


def write_series(data: TimeSeries, path: str | os.PathLike[str]) -> None:
    """Save the series as a clean .tsv or .csv table."""
    text = series_text(data, delimiter_for(Path(path)))
    with whole_file(Path(path)) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
