"""Tell the kinds of source apart, and turn each into series."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, import_extra, listing
from lagwire.reading.declared import geo, inferelator
from lagwire.reading.declared.measurements import by_its_rules
from lagwire.reading.options import Options
from lagwire.reading.samples import matrices
from lagwire.reading.samples.labels import Samples
from lagwire.reading.samples.layout import samples_of
from lagwire.reading.series.assemble import assemble
from lagwire.reading.series.join import join
from lagwire.reading.tables import limits, workbook
from lagwire.reading.tables.delimited import read_delimited
from lagwire.reading.tables.files import File, FilePath, damaged, is_path, name_of, opened
from lagwire.reading.tables.side import side_table
from lagwire.reading.tables.table import Table, from_frame, from_rows
from lagwire.reading.text.roles import Role, role

_EXAMPLE = "example:"


def read_source(source: Any, options: Options) -> TimeSeries:
    """The series in one source, or in a list or a mapping of sources."""
    if isinstance(source, TimeSeries):
        return source
    if isinstance(source, str) and source.startswith(_EXAMPLE):
        from lagwire.datasets import example

        return example(source.removeprefix(_EXAMPLE))
    if isinstance(source, str | os.PathLike):
        data = _read_file(source, options)
        # Only here is it known where a path ends. The source may add the name of a sheet.
        return data.replace(origins=[name_of(source)])
    if several := list(_members(source)):
        names, members = zip(*several, strict=True)
        parts = [read_source(member, options) for member in members]
        files = [own for own in zip(members, parts, strict=True) if isinstance(own[0], str | Path)]
        for (first, one), (second, other) in combinations(files, 2):
            if one == other:
                raise InputError(
                    f"{first} and {second} hold the same data, which would count twice and make "
                    "chance look like evidence. Give each file once."
                )
        return join(parts, names)
    if isinstance(source, pd.DataFrame):
        if source.empty:
            raise InputError("The DataFrame is empty. Give one with rows and columns.")
        samples = understood(from_frame("the DataFrame", source), options)
    elif hasattr(source, "obs") and hasattr(source, "var_names"):
        samples = matrices.from_anndata("the AnnData", source, *_with_sheet(options))
    else:
        samples = matrices.from_array("the array", source, options)
    return assemble(samples, options)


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


def _read_file(path: FilePath, options: Options) -> TimeSeries:
    # BEELINE keeps the two files side by side under these names.
    sibling = Path(path).with_name("PseudoTime.csv") if Path(path).name else Path()
    is_beeline = Path(path).name.startswith("ExpressionData") and sibling.is_file()
    if is_beeline and options.samples is None and options.pseudotime is None:
        options = replace(options, pseudotime=sibling)
    with opened(path) as file:
        if file.starts_with(*workbook.SIGNATURES):
            return _read_workbook(file, options)
        if file.starts_with(b"MATLAB "):
            table = matrices.read_matlab(file, options)
            samples = understood(table, replace(options, layout="columns"))
        elif file.starts_with(b"\x89HDF"):
            cells = matrices.load_anndata(file, options.layer)
            samples = matrices.from_anndata(file.name, cells, *_with_sheet(options))
        elif file.starts_with(b"PAR1"):
            samples = understood(_read_parquet(file), options)
        else:
            options = replace(options, encoding=options.encoding or file.encoding())
            if geo.is_geo(file, options):
                table, sheet = geo.read_geo(file, options)
                samples = understood(table, replace(options, layout="rows"), sheet)
            else:
                samples = understood(read_delimited(file, options), options)
    return assemble(samples, options)


def _read_parquet(file: File) -> Table:
    parquet = import_extra("pyarrow.parquet", "parquet")
    with damaged(file.name, "Parquet"):
        stored = parquet.ParquetFile(file.rewound())
        limits.check_cells(file.name, stored.metadata.num_rows * stored.metadata.num_columns)
        frame = stored.read(use_threads=False).to_pandas(use_threads=False)
    return from_frame(file.name, frame).tidied()


def understood(table: Table, options: Options, own_sheet: Table | None = None) -> Samples:
    """The samples in a table. A sheet that the user gives overrules one that came with it."""
    options, sheet = _with_sheet(options)
    sheet = sheet or own_sheet
    ignored = set()
    for name in options.ignore or ():
        if sheet and sheet.has(name) and not table.has(name):
            sheet = sheet.without({sheet.find(name)})
        else:
            ignored.add(table.find(name))
    table, options = by_its_rules(table.without(ignored).without_total(), options, sheet)
    return samples_of(table, options, sheet)


def _with_sheet(options: Options) -> tuple[Options, Table | None]:
    """The options to label the samples by, and the table that labels them if there is one."""
    given = options.pseudotime
    if given is None or (isinstance(given, str) and not is_path(given)):
        if options.samples is None:
            return options, None
        sheet = geo.read_sheet(options.samples) or side_table(
            options.samples, "samples", options.decimal
        )
        return options, inferelator.timed(sheet)
    if options.samples is not None:
        raise InputError("Give either `samples=` or a file for `pseudotime=`, with all the labels.")
    sheet = side_table(given, "pseudotime", options.decimal)
    named = [name for name in sheet.header if role(name) is Role.PSEUDOTIME]
    numeric = [name for c, name in enumerate(sheet.header) if c and not sheet.is_text(c)]
    return replace(options, pseudotime=",".join(named or numeric)), sheet


def _read_workbook(file: File, options: Options) -> TimeSeries:
    """The sheets that the user names, or else the one that holds a time series."""
    sheets = workbook.sheets(file, options.sheet)

    def read(sheet: str) -> TimeSeries:
        table = from_rows(f"{file.name}, sheet {sheet}", sheets[sheet], options.decimal)
        return assemble(understood(table, options), options)

    if options.sheet:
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
