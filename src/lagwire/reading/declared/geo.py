"""GEO's text formats: SOFT files of data sets and of series, and series matrices."""

import os
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from lagwire.errors import InputError
from lagwire.reading.options import Options
from lagwire.reading.tables import limits, workbook
from lagwire.reading.tables.delimited import read_delimited, split
from lagwire.reading.tables.files import File, opened
from lagwire.reading.tables.table import Table, from_frame
from lagwire.reading.text import cells

_FIRST_LINE = re.compile(
    r'"?(\^(database|dataset|series|platform|sample) *(=|$)|!(series|sample)_)',
    re.IGNORECASE | re.MULTILINE,
)
# What GEO says of the samples: for each property, the value of each sample.
Properties = dict[str, dict[str, str]]


def is_geo(file: File, options: Options) -> bool:
    with file.text(options.encoding or file.encoding()) as stream:
        return bool(_FIRST_LINE.match(stream.read(64).lstrip()))


def read_geo(file: File, options: Options) -> tuple[Table, Table | None]:
    """The table of values, and a sample sheet of what the file says about its samples."""
    start, tables, sheet = _scan(file, options)
    if tables and (height := max(map(len, tables.values()))):
        limits.check_cells(file.name, len(tables) * height)
        return from_frame(file.name, pd.DataFrame(tables).rename_axis("ID_REF")), sheet
    if start is None:
        raise InputError(
            f"{file.name} describes samples but holds no values. Take the table from the "
            "series' supplementary files at GEO, and give this file as its `samples=`."
        )
    return read_delimited(file, replace(options, delimiter="\t"), skip=start), sheet


def read_sheet(given: Any) -> Table | None:
    """The sample sheet in a file of GEO's. Anything else gives None."""
    if not isinstance(given, str | os.PathLike) or not Path(given).is_file():
        return None
    with opened(given) as file:
        is_text = not file.starts_with(*workbook.SIGNATURES)
        return _scan(file, Options())[2] if is_text and is_geo(file, Options()) else None


def _scan(file: File, options: Options) -> tuple[int | None, dict[str, pd.Series], Table | None]:
    """The lines before the one table, or else each sample's own table; and the sheet."""
    file.count_lines()
    properties: Properties = defaultdict(dict)
    subset, rows, tables, sample, start = {}, list[list[str]](), dict[str, Any](), "", None
    with file.text(options.encoding or file.encoding()) as stream:
        for number, line in enumerate(stream):
            key, _, value = (part.strip() for part in line.partition(" = "))
            key = key.lower().lstrip('"')
            if key.startswith("id_ref") and not tables:
                start = None if next(filter(str.strip, stream), "!").startswith("!") else number
                break
            if key.startswith("!sample_") and "\t" in key:
                rows += split([line], "\t", file.name)
            elif key.startswith("!subset_"):
                subset[key.removeprefix("!subset_")] = value
                if {"type", "description", "sample_id"} <= subset.keys():
                    members = map(str.strip, subset["sample_id"].split(","))
                    properties[subset["type"]] |= dict.fromkeys(members, subset["description"])
                    subset = {}
            elif key == "^sample":
                sample = value
            elif key == "!sample_table_begin":
                tables[sample] = _sample_table(stream, f"{file.name}, sample {sample}")
            elif described := re.match(r"#(GSM\d+) = Value for \1: ([^;\n]*)", line):
                properties["title"][described[1]] = described[2]
            else:
                _add(properties, key, sample, value)
    samples = next((row[1:] for row in rows if row[0].lower() == "!sample_geo_accession"), [])
    for key, *values in rows:
        for sample, value in zip(samples, values, strict=False):
            _add(properties, key.lower(), sample, value)
    frame = pd.DataFrame(properties).fillna("").rename_axis("geo_accession")
    return start, tables, from_frame(file.name, frame) if properties else None


def _add(properties: Properties, key: str, sample: str, value: str) -> None:
    name, colon, own = value.partition(":")
    if key.startswith(("!sample_characteristics", "!sample_description")) and colon:
        # The second channel is most often a common reference, and comes second.
        properties[name.strip()].setdefault(sample, own.strip())
    elif key in ("!sample_title", "!sample_description", "!sample_source_name_ch1"):
        properties[key.removeprefix("!sample_")].setdefault(sample, value)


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
