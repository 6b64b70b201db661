"""Samples outside any time course, each added as a series of one point."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, counted, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labelling import matches
from lagwire.reading.tables.side import side_table
from lagwire.reading.tables.table import Table, from_frame
from lagwire.reading.text.cells import is_missing
from lagwire.reading.text.perturbations import names_in, names_perturbations, perturbations
from lagwire.reading.text.words import unique_names


def with_steady(data: TimeSeries, options: Options) -> TimeSeries:
    known = set(data.variables)
    table = _in_rows(side_table(options.steady, "steady", options.decimal).without_total(), known)
    columns = [column for column, name in enumerate(table.header) if name in known]
    # A row without values, such as one of units, is no sample.
    table = table.take(~np.isnan(table.matrix(columns)).all(axis=1))
    values = np.full((len(table), len(known)), np.nan)
    values[:, data.columns(table.header[column] for column in columns)] = table.matrix(columns)
    marks = {
        h: table.words(c).tolist() for c, h in enumerate(table.header) if names_perturbations(h)
    }
    is_named = 0 not in columns and table.header[0] not in marks
    names = table.words(0).tolist() if is_named else [""] * len(table)
    if is_named and not marks and options.samples is not None:
        marks = _from_sheet(side_table(options.samples, "samples", options.decimal), names)
    labels = [name or f"steady {row + 1}" for row, name in enumerate(names)]
    series = unique_names([*data.series, *labels], "steady")
    cells = [
        (name, heading, cell)
        for heading, own in marks.items()
        for name, cell in zip(series[len(data.series) :], own, strict=True)
    ]
    perturbed = [each for cell in cells for each in perturbations(*cell, known)]
    note = f"Added {counted(len(table), 'sample')} outside any course from {table.name}"
    notes = [f"{note}, {len({each.series for each in perturbed}):,} of them perturbed."]
    named = (name for *_, cell in cells if not is_missing(cell) for name in names_in(cell, known))
    if strangers := [name for name in dict.fromkeys(named) if name not in known]:
        notes.append(f"Named as perturbed, but no variable, and so ignored: {listing(strangers)}.")
    design = data.design.lengthened(len(table))
    design = replace(design, perturbations=(*design.perturbations, *perturbed))
    return data.replace(
        values=np.vstack([data.values, values]),
        times=np.pad(data.times, (0, len(table))),
        lengths=[*data.lengths, *[1] * len(table)],
        series=series,
        design=design,
        notes=(*data.notes, *notes),
    )


def _in_rows(table: Table, known: set[str]) -> Table:
    """The table with a row for each sample. The variables' names show how it is laid out."""
    others = [c for c, name in enumerate(table.header[:20]) if not names_perturbations(name)]
    counts = {
        c: len(known.intersection(table.words(c).levels))
        for c in others
        if c < 1 or table.is_text(c)
    }
    named = max(counts, key=counts.__getitem__, default=0)
    if not (most := max(across := len(known.intersection(table.header)), counts.get(named, 0))):
        raise InputError(
            f"{table.name} names none of the variables ({listing(sorted(known), 3)}). "
            "Spell them as in the time series, in its header or in a column."
        )
    if across == most:
        return table
    frame = pd.DataFrame(dict(enumerate(table.columns))).set_axis(table.header, axis="columns")
    names = pd.Index(table.words(named).tolist())
    numeric = [c for c in range(len(table.header)) if c != named and table.has_numbers(c, 0.5)]
    if names.is_unique or not numeric:
        is_marked = any(map(names_perturbations, names))
        kept = [c for c in range(len(table.header)) if c != named and (is_marked or c in numeric)]
        turned = frame.iloc[:, kept].set_axis(names).T.rename_axis("sample")
    else:  # A long table.
        labels = [c for c in range(len(table.header)) if c not in (named, numeric[-1])]
        keys = [pd.Index(table.words(c).tolist(), name=table.header[c]) for c in labels]
        values = pd.Series(table.numbers(numeric[-1]))
        samples = values.groupby([*keys], sort=False).size().index
        turned = values.groupby([*keys, names]).mean().unstack().reindex(samples)
    return replace(from_frame(table.name, turned.reset_index()), decimal=table.decimal)


def _from_sheet(sheet: Table, names: list[str]) -> dict[str, list[str]]:
    """What the sample sheet says was perturbed in these samples."""
    row_of = {place: row for row, place in enumerate(matches(sheet, names)[2])}
    cells = {
        h: sheet.words(c).tolist() for c, h in enumerate(sheet.header) if names_perturbations(h)
    }
    return {
        heading: [own[row_of[place]] if place in row_of else "" for place in range(len(names))]
        for heading, own in cells.items()
    }
