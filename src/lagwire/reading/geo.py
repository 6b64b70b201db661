"""GEO's text formats: SOFT files of data sets and of series, and series matrices."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd

from lagwire.errors import InputError
from lagwire.reading import cells, limits
from lagwire.reading.delimited import read_delimited
from lagwire.reading.dialect import split
from lagwire.reading.files import File
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table, from_frame

_FIRST_LINE = re.compile(r'"?(\^(DATABASE|DATASET|SERIES|PLATFORM|SAMPLE) *=|!(Series|Sample)_)')
_TABLE_STARTS = ("!dataset_table_begin", "!series_matrix_table_begin")

# What GEO says of the samples: for each property, the value of each sample.
Properties = dict[str, dict[str, str]]


def is_geo(file: File, settings: Settings) -> bool:
    with file.text(settings.encoding or file.encoding()) as stream:
        return bool(_FIRST_LINE.match(stream.read(64).lstrip()))


def read_geo(file: File, settings: Settings) -> Table:
    """The table of values, with the samples' properties as further rows of its heading."""
    file.count_lines()
    properties: Properties = defaultdict(dict)
    with file.text(settings.encoding or file.encoding()) as stream:
        start, tables = _scan(stream, file.name, properties)
    if start:
        table = read_delimited(file, replace(settings, delimiter="\t"), skip=start)
    elif tables:
        limits.check_cells(file.name, len(tables) * max(map(len, tables.values())))
        table = from_frame(file.name, pd.DataFrame(tables).rename_axis("ID_REF"))
    else:
        raise InputError(
            f"{file.name} describes samples but holds no values. Take the table from the "
            "series' supplementary files at GEO."
        )
    table.margins = [
        [name, *(values.get(sample, "") for sample in table.header[1:])]
        for name, values in properties.items()
    ]
    return table


def _scan(stream: IO[str], name: str, properties: Properties) -> tuple[int, dict[str, pd.Series]]:
    """Gather the properties. Return the line of the one table, or else each sample's own."""
    subset: dict[str, str] = {}
    rows: list[list[str]] = []
    tables, sample = {}, ""
    for number, line in enumerate(stream, 1):
        key, _, value = (part.strip() for part in line.partition(" = "))
        if line.startswith(_TABLE_STARTS):
            _add_matrix_rows(rows, properties)
            is_empty = next(islice(stream, 1, None), "!").startswith("!")
            return 0 if is_empty else number, {}
        if line.startswith("!Sample_") and "\t" in key:
            rows += split([line], "\t", name)
        elif key.startswith("!subset_"):
            subset[key.removeprefix("!subset_")] = value
            if {"type", "description", "sample_id"} <= subset.keys():
                members = subset["sample_id"].split(",")
                properties[subset["type"]] |= dict.fromkeys(members, subset["description"])
                subset = {}
        elif key == "^SAMPLE":
            sample = value
        elif key == "!sample_table_begin":
            tables[sample] = _sample_table(stream, f"{name}, sample {sample}")
        else:
            _add(properties, key, sample, value)
    return 0, tables


def _add(properties: Properties, key: str, sample: str, value: str) -> None:
    if key == "!Sample_title":
        properties["title"][sample] = value
    elif key.startswith("!Sample_characteristics") and ":" in value:
        name, _, own = value.partition(":")
        # The second channel is most often a common reference, and comes second.
        properties[name.strip()].setdefault(sample, own.strip())


def _add_matrix_rows(rows: list[list[str]], properties: Properties) -> None:
    samples = next((row[1:] for row in rows if row[0] == "!Sample_geo_accession"), [])
    for key, *values in rows:
        for sample, value in zip(samples, values, strict=False):
            _add(properties, key, sample, value)


def _sample_table(stream: IO[str], name: str) -> pd.Series:
    header = next(stream, "").rstrip("\n").split("\t")
    if "VALUE" not in header:
        raise InputError(f"{name} has no VALUE column. Use the series matrix file.")
    values, column = {}, header.index("VALUE")
    for line in stream:
        if line.startswith("!"):
            break
        row = line.rstrip("\n").split("\t")
        values[row[0]] = cells.number(cell := row[column] if column < len(row) else "")
        if values[row[0]] is None:
            raise InputError(f"{name}, row {row[0]}: {cell!r} is not a number. Correct it.")
    return pd.Series(values, dtype=np.float64)
