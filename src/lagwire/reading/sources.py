"""Tell the kinds of source apart, and turn each into series."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, import_extra, listing
from lagwire.reading import geo, limits, matrices, workbook
from lagwire.reading.assemble import assemble, join
from lagwire.reading.delimited import read_delimited
from lagwire.reading.files import File, FilePath, damaged, opened
from lagwire.reading.labels import Samples
from lagwire.reading.layout import samples_of
from lagwire.reading.roles import Role, role
from lagwire.reading.sample_sheet import load_sheet
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table, from_frame, from_rows

_EXAMPLE = "example:"


def read_source(source: Any, settings: Settings) -> TimeSeries:
    """The series in one source, or in a list or a mapping of sources."""
    if isinstance(source, TimeSeries):
        return source
    if isinstance(source, str) and source.startswith(_EXAMPLE):
        from lagwire.datasets import example

        return example(source.removeprefix(_EXAMPLE))
    if isinstance(source, str | os.PathLike):
        return _read_file(source, settings)
    if several := list(_members(source)):
        names, members = zip(*several, strict=True)
        return join([read_source(member, settings) for member in members], names)
    if isinstance(source, pd.DataFrame):
        if source.empty:
            raise InputError("The DataFrame is empty. Give one with rows and columns.")
        samples = _understood(from_frame("the DataFrame", source), settings)
    elif hasattr(source, "obs") and hasattr(source, "var_names"):
        samples = _cells("the AnnData", source, settings)
    else:
        samples = matrices.from_array("the array", source, settings)
    return assemble(samples, settings)


def _members(source: Any) -> Iterator[tuple[str, Any]]:
    """The named parts of a collection of sources. A list of rows of numbers has none."""
    if isinstance(source, dict):
        yield from ((str(name), member) for name, member in source.items())
    elif getattr(source, "ndim", 0) == 3 or (
        isinstance(source, list | tuple) and source and _is_source(source[0])
    ):
        for number, member in enumerate(source, 1):
            is_path = isinstance(member, str | os.PathLike)
            yield Path(str(member).removesuffix(".gz")).stem if is_path else str(number), member


def _is_source(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and hasattr(item[0], "__len__")
    return isinstance(item, str | os.PathLike | TimeSeries) or len(getattr(item, "shape", ())) == 2


def _read_file(path: FilePath, settings: Settings) -> TimeSeries:
    # BEELINE keeps the two files side by side under these names.
    sibling = Path(path).with_name("PseudoTime.csv") if Path(path).name else Path()
    is_beeline = Path(path).name.startswith("ExpressionData") and sibling.is_file()
    if is_beeline and settings.samples is None and settings.pseudotime is None:
        settings = replace(settings, pseudotime=sibling)
    with opened(path) as file:
        if file.starts_with(*workbook.SIGNATURES):
            return _read_workbook(file, settings)
        if file.starts_with(b"MATLAB "):
            table = matrices.read_matlab(file, settings)
            samples = _understood(table, replace(settings, layout="columns"))
        elif file.starts_with(b"\x89HDF"):
            samples = _cells(file.name, matrices.load_anndata(file), settings)
        else:
            samples = _understood(_table(file, settings), settings)
    return assemble(samples, settings)


def _table(file: File, settings: Settings) -> Table:
    if file.starts_with(b"PAR1"):
        parquet = import_extra("pyarrow.parquet", "parquet")
        with damaged(file.name, "Parquet"):
            stored = parquet.ParquetFile(file.rewound())
            limits.check_cells(file.name, stored.metadata.num_rows * stored.metadata.num_columns)
            frame = stored.read(use_threads=False).to_pandas(use_threads=False)
        return from_frame(file.name, frame).tidied()
    settings = replace(settings, encoding=settings.encoding or file.encoding())
    reader = geo.read_geo if geo.is_geo(file, settings) else read_delimited
    return reader(file, settings)


def _sheet(settings: Settings) -> tuple[Settings, Table | None]:
    """The table that labels the samples, if there is one, and the settings to read it by."""
    given = settings.pseudotime
    if given is None or (isinstance(given, str) and not _names_a_file(given)):
        return settings, None if settings.samples is None else load_sheet(
            settings.samples, settings
        )
    if settings.samples is not None:
        raise InputError("Give either `samples=` or a file for `pseudotime=`, with all the labels.")
    sheet = load_sheet(given, settings)
    named = [name for name in sheet.header if role(name) is Role.PSEUDOTIME]
    numeric = [name for c, name in enumerate(sheet.header) if c and not sheet.is_text(c)]
    return replace(settings, pseudotime=",".join(named or numeric)), sheet


def _names_a_file(given: str) -> bool:
    return Path(given).is_file() or given.lower().endswith((".csv", ".tsv", ".txt", ".gz"))


def _understood(table: Table, settings: Settings) -> Samples:
    return samples_of(table, *_sheet(settings))


def _cells(name: str, data: Any, settings: Settings) -> Samples:
    return matrices.from_anndata(name, data, *_sheet(settings))


def _read_workbook(file: File, settings: Settings) -> TimeSeries:
    """The sheets that the user names, or else the one that holds a time series."""
    sheets = workbook.sheets(file, settings.sheet)

    def read(sheet: str) -> TimeSeries:
        table = from_rows(f"{file.name}, sheet {sheet}", sheets[sheet], settings.decimal)
        return assemble(_understood(table, settings), settings)

    if settings.sheet:
        return join([read(sheet) for sheet in sheets], list(sheets))
    tables = [name for name, rows in sheets.items() if workbook.holds_numbers(rows)]
    if len(tables) < 2:
        return read(tables[0] if tables else next(iter(sheets)))
    timed = {}
    for name in tables:
        try:
            if (data := read(name)).layout["time_from"]:
                timed[name] = data
        except InputError:
            continue
    if len(timed) != 1:
        raise InputError(
            f"{file.name} has several sheets of data: {listing(timed or tables, 24)}. Choose with "
            "`sheet=`. Several names with commas between them, or a pattern with *, give a series "
            "for each."
        )
    ((name, data),) = timed.items()
    others = listing(other for other in tables if other != name)
    return data.replace(notes=[f"Read sheet {name}, and not {others}. See `sheet=`.", *data.notes])
