"""Tables whose header declares their format: PEtab, MIDAS, MaxQuant and BIOM.

Each rule gives a plain table, and the options that say how to read it.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.errors import InputError, counted, unknown
from lagwire.reading.options import Options
from lagwire.reading.tables.table import Table, from_frame

_Plain = tuple[Table, dict[str, Any]]
_PETAB_SERIES = ("preequilibrationConditionId", "simulationConditionId", "experimentId")
# MaxQuant's measures of amount, the best first, and then its others.
_AMOUNTS = (
    "LFQ intensity",
    "Reporter intensity corrected",
    "Ratio H/L normalized",
    "iBAQ",
    "Intensity",
)
_MEASURES = (*_AMOUNTS, "MS/MS count", "Peptides", "Razor + unique peptides", "Unique peptides")
_PROTEINS = ("Protein IDs", "Majority protein IDs")
_DECOYS = ("Reverse", "Potential contaminant", "Contaminant", "Only identified by site")


def by_its_rules(table: Table, options: Options, sheet: Table | None) -> tuple[Table, Options]:
    """The table and the options as its format has them. What the user gives still stands."""
    header = set(table.header)
    if {"observableId", "time"} <= header and header & {"measurement", "simulation"}:
        table, rules = _petab(table, options)
    elif {"DA:", "DV:"} <= {name[:3] for name in header}:
        table, rules = _midas(table)
        options = replace(options, inputs=[*rules["inputs"], *(options.inputs or ())])
    elif header.intersection(_PROTEINS) and _measures(table):
        table, rules = _maxquant(table, options, sheet)
        options = replace(options, value_column=None)
    elif table.header[0] == "OTU ID":
        table, rules = _biom(table)
    else:
        return table, options
    unset = {name: own for name, own in rules.items() if getattr(options, name) is None}
    return table, replace(options, **unset)


def _petab(table: Table, options: Options) -> _Plain:
    """Only the conditions mark series. Parameters of scale and noise are for fitting a model."""
    if (is_steady := np.isposinf(table.parsed(table.find("time"))[0])).any():
        note = f"Left out {counted(int(is_steady.sum()), 'measurement')} at steady state."
        table = replace(table.take(~is_steady), notes=[*table.notes, note])
    if not len(table):
        raise InputError(f"{table.name} has only steady states. Give measurements over time.")
    return table, {
        "layout": "long",
        "name_column": "observableId",
        "value_column": "measurement" if table.has("measurement") else "simulation",
        "time_column": "time",
        "series_columns": list(filter(table.has, _PETAB_SERIES)),
        "replicate_column": "replicateId" if table.has("replicateId") else None,
    }


def _midas(table: Table) -> _Plain:
    """`TR:` columns are treatments, `DV:` values, and `DA:` the times of one readout or of all."""
    readouts = [name[3:] for name in table.header if name.startswith("DV:")]
    design, inputs = pd.DataFrame(index=range(len(table))), []
    for column, heading in enumerate(table.header):
        kind, name, *rest = [*heading.split(":"), ""]
        if kind == "TR" and not re.fullmatch(r"NO-?(CYTO|INHIB|LIG)", name):
            name = heading if name in readouts or name in design else name
            design[name] = np.nan_to_num(table.numbers(column))
            inputs += [name] * ("cellline" not in map(str.lower, rest))
    marks = [name for name in design if name in inputs or design[name].nunique() > 1]
    series = [
        " + ".join(f"{n} {dose:g}".removesuffix(" 1") for n, dose in row.items() if dose)
        for row in design[marks].to_dict("index").values()
    ]
    design = design[inputs].assign(series=[name or "untreated" for name in series])
    frame = pd.concat(
        design.assign(
            readout=name,
            time=table.numbers(table.find("DA:ALL" if table.has("DA:ALL") else f"DA:{name}")),
            value=table.numbers(table.find(f"DV:{name}")),
        )
        for name in readouts
    ).dropna(subset="time")
    # Where only the untreated cells were measured at time 0, all treatments start from them.
    if set((start := frame[frame["time"] == 0])["series"]) == {"untreated"}:
        treated = design[design["series"] != "untreated"].drop_duplicates()
        frame = pd.concat([frame, treated.merge(start[["readout", "time", "value"]], how="cross")])
    frame = frame.rename(columns={"series": "TR", "time": "DA", "value": "DV"})
    rules = {"name_column": "readout", "value_column": "DV", "time_column": "DA"}
    plain = replace(from_frame(table.name, frame.reset_index(drop=True)), notes=table.notes)
    return plain, {**rules, "layout": "long", "series_columns": ["TR"], "inputs": inputs}


def _measures(table: Table) -> list[str]:
    return [own for own in _MEASURES if any(name.startswith(f"{own} ") for name in table.header)]


def _maxquant(table: Table, options: Options, sheet: Table | None) -> _Plain:
    """One measure's columns, named by their samples, without decoys and contaminants."""
    present, proteins = _measures(table), next(filter(table.has, _PROTEINS))
    listed = [options.pattern or ""]
    listed += [sheet.words(c).levels[0] for c in range(len(sheet.header))] if sheet else []
    # A pattern or a sheet may call the samples by the columns' whole names, and so pick a measure.
    picked = [own for own in present if any(word.startswith(own) for word in listed)]
    measure = options.value_column or (picked or present)[0]
    if measure not in present:
        raise unknown("measure", measure, present)
    samples = [c for c, name in enumerate(table.header) if name.startswith(f"{measure} ")]
    samples = [column for column in samples if table.header[column] != "iBAQ peptides"]
    wanted = (proteins, "Gene names", options.name_column, str(options.display_names))
    texts = [column for column, name in enumerate(table.header) if name in wanted]
    is_decoy = np.zeros(len(table), dtype=bool)
    for name in filter(table.has, _DECOYS):
        is_decoy |= np.equal(table.words(table.find(name)).tolist(), "+")
    table = table.take(~is_decoy)
    values, note = table.matrix(samples, transposed=True), f"Read MaxQuant's {measure}"
    if measure in _AMOUNTS:
        values[values == 0] = np.nan
        note += ", with 0 as missing"
    if is_decoy.any():
        note += f", and without decoys and contaminants ({counted(int(is_decoy.sum()), 'row')})"
    names = [table.header[c].removeprefix("" if picked else f"{measure} ") for c in samples]
    plain = replace(
        table,
        header=[*(table.header[column] for column in texts), *names],
        columns=[*(table.columns[column] for column in texts), *values],
        margins=[],
        notes=[*table.notes, f"{note}. `value_column=` chooses another measure."],
    )
    return plain, {"layout": "rows", "name_column": proteins}


def _biom(table: Table) -> _Plain:
    """Features in rows. A last column of lineages gives display names: the lowest known rank."""
    rules = {"layout": "rows", "name_column": "OTU ID"}
    if table.header[-1].lower().replace(" ", "") not in ("taxonomy", "consensuslineage"):
        return table, rules
    lowest = [
        [line, *filter(None, (re.sub(r"^\w+__", "", rank.strip()) for rank in line.split(";")))][-1]
        for line in table.words(len(table.header) - 1).tolist()
    ]
    table = replace(table, columns=[*table.columns[:-1], np.array(lowest, dtype=object)])
    return table, {**rules, "display_names": table.header[-1]}
