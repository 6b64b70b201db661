"""Sequencing tables: correct for depth, take logarithms, and set aside what is too rare."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, counted, listing
from lagwire.reading.options import Options
from lagwire.reading.sources import read_source
from lagwire.reading.tables.files import is_path

# A few counted populations are no sequencing table, nor are few counts, nor equal abundances.
_FEWEST_VARIABLES, _FEWEST_READS, _LEAST_RANGE = 20, 500, 4
_WHOLES = (1, 100, 1e4, 1e6)
# In detection limits: what is added before the logarithm, and what counts as clearly present.
_PSEUDOCOUNT = _CLEAR = 4
_LEAST_PRESENT = 0.15
_LABELLING = (
    "samples",
    "pattern",
    "time_column",
    "series_columns",
    "replicate_column",
    "replicates",
)


def sequencing_kind(data: TimeSeries) -> str | None:
    """`counts` or `shares`, if the data look like a sequencing table."""
    if (~data.is_input).sum() < _FEWEST_VARIABLES or np.fmin.reduce(data.values, axis=None) < 0:
        return None
    values = np.nan_to_num(data.values[:, ~data.is_input])
    totals, (low, high) = values.sum(axis=1), np.quantile(values.mean(axis=0), [0.1, 0.9])
    if high <= _LEAST_RANGE * low:
        return None
    typical = np.median(totals)
    # Rare features may have been dropped, so shares need not quite add up.
    if any(0.8 * whole < typical and totals.max() < 1.01 * whole for whole in _WHOLES):
        return "shares"
    pooled = 1 if data.design.replicates is None else data.design.replicates[:, ~data.is_input]
    reads = values * pooled
    is_counted = np.abs(reads - reads.round()).max() < 1e-6
    return (
        "counts" if is_counted and np.quantile(reads.sum(axis=1), 0.25) >= _FEWEST_READS else None
    )


def normalised(data: TimeSeries, how: Any = None, keep: tuple[str, ...] = ()) -> TimeSeries:
    """By default, only a sequencing table that was not yet judged. `keep` spares rare variables."""
    if how is None and "normalised" in data.layout:
        return data
    kind = sequencing_kind(data) if how is None else "values"
    if not kind or (isinstance(how, str) and how == "none"):
        return data.replace(layout={**data.layout, "normalised": False}) if kind else data
    measured = np.where(data.is_input, np.nan, data.values)
    if (measured < 0).any():
        raise InputError("Negative values are no counts or shares. Drop `normalise=`.")
    if (is_empty := ~(measured > 0).any(axis=1)).all():
        raise InputError("All values are 0, so there is nothing to normalise. Check the file.")
    measured[is_empty] = np.nan
    depth, words = _depth(data, measured, "size-factors" if how is None else how)
    is_empty |= np.isnan(depth)
    scaled = measured / (depth / np.nanmedian(depth))[:, None]
    # The same for counts and for their shares, which do not say how deep the sequencing was.
    limit = np.nanquantile(np.fmin.reduce(np.where(scaled > 0, scaled, np.nan), axis=1), 0.1)
    offset = _PSEUDOCOUNT * limit * (scaled == 0).any()
    logs = np.log2(scaled + offset)
    is_rare = _is_rare(scaled, limit) & ~data.is_input & ~data.held.any(axis=0)
    is_rare &= ~np.isin(data.variables, keep)
    if (is_rare | data.is_input).all():
        raise InputError("Every variable is too rare to tell. Give `normalise='none'`.")
    centre = np.zeros((len(logs), 1))
    if isinstance(how, str) and how == "clr":
        centre[:, 0] = pd.DataFrame(logs[:, ~is_rare]).mean(axis=1)
    if (readings := data.design.readings) is not None:
        readings = _equally_deep(data, readings, how) / (depth / np.nanmedian(depth))[:, None, None]
        readings = logged_readings(readings + offset, data.is_input, centre[..., None])
    note = f"Took the {kind} for a sequencing table: corrected" if how is None else "Corrected"
    note += f" for {words}, took log2"
    note += f", and set aside {counted(int(is_rare.sum()), 'rare variable')}" * bool(is_rare.any())
    note += f". Left out {counted(int(is_empty.sum()), 'sample')} with no reads or load" * bool(
        is_empty.any()
    )
    note += ". `normalise='none'` keeps the values as they are." if how is None else "."
    perturbations = tuple(replace(each, level=None) for each in data.design.perturbations)
    changed = data.replace(
        values=np.where(data.is_input, data.values, logs - centre),
        # The replicates' spread was mostly that of their depths.
        design=replace(data.design, spread=None, readings=readings, perturbations=perturbations),
        layout={**data.layout, "normalised": True},
        notes=(*data.notes, note),
    )
    return changed.select(
        [name for name, rare in zip(data.variables, is_rare, strict=True) if not rare]
    )


def logged_readings(readings: Floats, is_input: Flags, centre: Floats | float = 0) -> Floats:
    """The log2 of replicates, as precise as a plot needs, which keeps a saved result small."""
    # A replicate may be 0 where its mean is not. It is drawn at half of its variable's least.
    least = np.fmin.reduce(np.where(readings > 0, readings, np.nan), axis=(0, 2), keepdims=True)
    logs = np.log2(np.maximum(readings, least / 2)) - centre
    return np.where(is_input[:, None], np.nan, logs.round(4))


def _equally_deep(data: TimeSeries, readings: Floats, how: Any) -> Floats:
    """Each replicate as it would be at the depth of its time point's mean."""
    points, count, slots = readings.shape
    samples = np.where(data.is_input, np.nan, readings.transpose(0, 2, 1).reshape(-1, count))
    samples[~(samples > 0).any(axis=1)] = np.nan
    depth_of = _size_factors if how is None or _is_by_ratios(how) else _totals
    is_read = ~np.isnan(samples).all(axis=1)
    depths = np.full((points, slots), np.nan)
    depths[is_read.reshape(points, slots)] = depth_of(samples[is_read])
    # A replicate with no reads has lowered the mean all the same.
    taken = (~np.isnan(readings).all(axis=1)).sum(axis=1, keepdims=True).clip(1)
    return np.asarray(
        readings * (np.nansum(depths, axis=1, keepdims=True) / taken / depths)[:, None]
    )


def _is_rare(scaled: Floats, limit: float) -> Flags:
    present = (scaled > 0).sum(axis=0) / np.isfinite(scaled).sum(axis=0).clip(1)
    is_faint = (present < 1 - _LEAST_PRESENT) & ((scaled > _CLEAR * limit).sum(axis=0) < 2)
    return np.asarray((present < _LEAST_PRESENT) | is_faint)


def _depth(data: TimeSeries, measured: Floats, how: Any) -> tuple[Floats, str]:
    """What to divide each sample by, and that in words."""
    if _is_by_ratios(how):
        words = "depth by centred log-ratios" if how == "clr" else "depth by size factors"
        return _size_factors(measured), words
    if isinstance(how, str) and not is_path(how):
        raise InputError(
            f"`normalise=` must be none, size-factors, clr or a file of total loads, not {how!r}."
        )
    return _totals(measured) / _loads(data, how), "total load"


def _is_by_ratios(how: Any) -> bool:
    return isinstance(how, str) and how in ("size-factors", "clr")


def _totals(measured: Floats) -> Floats:
    return np.where(np.isnan(measured).all(axis=1), np.nan, np.nansum(measured, axis=1))


def _size_factors(measured: Floats) -> Floats:
    """The median ratio to a typical sample (Anders and Huber 2010), over common variables."""
    totals = _totals(measured)
    logs = pd.DataFrame(np.log(np.where(measured > 0, measured, np.nan) / totals[:, None]))
    logs = logs.loc[:, logs.count() >= 0.9 * logs.count().quantile(0.75)]
    return np.asarray(totals * np.exp((logs - logs.mean()).median(axis=1).fillna(0).to_numpy()))


def _loads(data: TimeSeries, source: Any) -> Floats:
    """Each row's load, from a table labelled as the data are. Several columns are repeats."""
    given = data.layout.read_options or {}
    labelling = {name: given[name] for name in _LABELLING if given.get(name)}
    loads = read_source(source, Options(**labelling))
    means = loads.to_frame().where(loads.values > 0).map(np.log).mean(axis=1)
    means = means.reindex(data.to_frame().index)
    if means.isna().mean() > 0.5:
        lacking = [f"{series} at {time:g}" for series, time in means.index[means.isna()]]
        raise InputError(
            f"{loads.source} has no load for {listing(lacking, 3)}. Name the samples alike."
        )
    return np.exp(means.to_numpy())
