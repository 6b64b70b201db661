"""Put the series of several files or sheets together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.design import Design
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, listing
from lagwire.reading.tables import limits
from lagwire.reading.text.times import SECONDS, converted
from lagwire.reading.text.words import unique_names


def join(parts: Sequence[TimeSeries], names: Sequence[str]) -> TimeSeries:
    """The series of several files or sheets as one set, with the variables matched by name."""
    if len(parts) == 1:
        return parts[0]
    variables = pd.Index(list(dict.fromkeys(name for part in parts for name in part.variables)))
    shared = set(variables).intersection(*(part.variables for part in parts))
    source = ", ".join(dict.fromkeys(str(part.source) for part in parts))
    if not shared:
        raise InputError(f"No variable is in all of {source}. Name the variables alike in each.")
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    if partial := [name for name in variables if name not in shared]:
        notes.append(f"Not in every table, and so missing in some series: {listing(partial)}.")
    units = {part.time_unit for part in parts if part.time_unit}
    unit = min(units, key=lambda own: SECONDS.get(own, 0), default=None)
    if unit and not all(part.time_unit for part in parts):
        notes.append(f"Times without a unit are taken to be in {unit}, as the others are.")
    limits.check_cells(source, sum(len(part.values) for part in parts) * len(variables))
    values = _stacked(parts, variables, [part.values for part in parts], np.nan)
    series = unique_names(
        [
            name if part.series == ("1",) else f"{name} {own}"
            for name, part in zip(names, parts, strict=True)
            for own in part.series
        ],
        "unnamed",
    )
    layouts = [part.layout for part in parts]
    return TimeSeries(
        values,
        variables,
        times=[converted(time, part.time_unit, unit) for part in parts for time in part.times],
        lengths=[length for part in parts for length in part.lengths],
        series=series,
        design=_joined_design(parts, names, series, variables),
        display_names={k: own for part in parts for k, own in part.display_names.items()},
        time_unit=unit,
        source=source,
        origins=dict.fromkeys(own for part in parts for own in part.origins or [part.source or ""]),
        layout={
            **layouts[0],
            "series_from": [f"{len(parts)} tables", *layouts[0].get("series_from", [])],
            "samples": sum(part.layout.get("samples", len(part.values)) for part in parts),
        },
        notes=notes,
        copy=False,
    )


def _stacked(
    parts: Sequence[TimeSeries], variables: pd.Index[str], cells: list[Any], absent: float
) -> Any:
    """Each part's cells, one below the other, in the columns of `variables`."""
    lengths = [len(part.values) for part in parts]
    table = np.full((sum(lengths), len(variables)), absent)
    for block, part, own in zip(
        np.split(table, np.cumsum(lengths)[:-1]), parts, cells, strict=True
    ):
        block[:, variables.get_indexer(pd.Index(part.variables))] = own
    return table


def _joined_design(
    parts: Sequence[TimeSeries], names: Sequence[str], series: list[str], variables: pd.Index[str]
) -> Design:
    conditions: dict[str, str] = {}
    perturbations, new_names = [], iter(series)
    for name, part in zip(names, parts, strict=True):
        renamed = dict(zip(part.series, new_names, strict=False))
        conditions |= {renamed[own]: f"{name} {of}" for own, of in part.design.conditions.items()}
        perturbations += [replace(p, series=renamed[p.series]) for p in part.design.perturbations]
    designs = [part.design for part in parts]
    inputs = dict.fromkeys(name for own in designs for name in own.inputs)
    design = Design(conditions, tuple(perturbations), tuple(inputs))
    if any(own.replicates is not None for own in designs):
        counts = [1 if own.replicates is None else own.replicates for own in designs]
        spreads = [np.nan if own.spread is None else own.spread for own in designs]
        design = replace(
            design,
            replicates=_stacked(parts, variables, counts, 0),
            spread=_stacked(parts, variables, spreads, np.nan),
        )
    if slots := max(0 if own.readings is None else own.readings.shape[2] for own in designs):
        layers = [
            _stacked(parts, variables, [_replicate(own, slot) for own in designs], np.nan)
            for slot in range(slots)
        ]
        design = replace(design, readings=np.dstack(layers))
    if any(own.interpolated is not None for own in designs):
        flags = [
            np.zeros(len(part.times), np.bool_) if own.interpolated is None else own.interpolated
            for part, own in zip(parts, designs, strict=True)
        ]
        design = replace(design, interpolated=np.concatenate(flags))
    return design


def _replicate(design: Design, slot: int) -> Any:
    readings = design.readings
    return np.nan if readings is None or slot >= readings.shape[2] else readings[..., slot]
