"""Tables with a row for each variable and a column for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labelling import labelled
from lagwire.reading.samples.labels import Labels, Samples, Side
from lagwire.reading.samples.long import pivoted
from lagwire.reading.samples.variables import display_names, distinct_names
from lagwire.reading.tables.table import Table
from lagwire.reading.text.roles import Role, role, sure_role
from lagwire.reading.text.sample_names import without_copy_numbers
from lagwire.reading.text.words import first_rows

_NAME_ROLES = (Role.VARIABLE, Role.NAME)
_GROUP_ROLES = (Role.SERIES, Role.REPLICATE)
_LABEL_ROLES = (Role.TIME, Role.PSEUDOTIME, *_GROUP_ROLES)
# With more distinct names than this share of the rows, a column such as `group` only annotates.
_REPEATED = 2 / 3
# What counting and testing programs write beside the samples.
_ANNOTATION = re.compile(
    r"chr(om(osome)?)?|strand|(gene|tx)?(start|end|stop)|(gene|transcript|eff|effective)?length"
    r"|width|gc|basemean|log2?(fc|foldchange|cpm)|lfcse|stat|aveexpr|p(val|value|adj)|adjpval|fdr"
)
# The rows in which HTSeq and STAR count reads that belong to no gene.
_TALLY = re.compile(
    r"__(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)


def sample_columns(table: Table, most: int | None = None) -> list[int]:
    """The columns that may be samples: those with numbers, and not named for another job."""
    columns = (
        column
        for column, name in enumerate(table.header)
        if not (sure_role(name) and (name or column == 0))
        and not (role(name) in _GROUP_ROLES and table.is_text(column))
        and (table.has_numbers(column) if column else not table.is_text(0))
        and not _is_annotation(name)
    )
    return list(islice(columns, most))


def _is_annotation(name: str) -> bool:
    return bool(_ANNOTATION.fullmatch(re.sub(r"[\W_]", "", name.lower())))


def _without_tallies(table: Table, notes: list[str]) -> Table:
    names = table.words(0)
    is_tally = np.array(["_" in own and bool(_TALLY.fullmatch(own)) for own in names.levels])[
        names.codes
    ]
    if not is_tally.any() or is_tally.all():
        return table
    notes.append(f"Rows left out, as they are no genes: {listing(names.take(is_tally).levels)}.")
    return table.take(~is_tally)


def from_rows(table: Table, options: Options, sheet: Table | None) -> Samples:
    notes = ["The rows are taken as variables, and the columns as samples."]
    table = _without_tallies(table, notes)
    if annotation := list(filter(_is_annotation, table.header)):
        notes.append(f"Columns left out, as they are annotation: {listing(annotation)}.")
    groupings = _row_groupings(table, options)
    named = [table.find(options.name_column)] if options.name_column else []
    columns = [c for c in sample_columns(table) if c not in [*named, *groupings]]
    if not columns:
        raise InputError(f"{table.name} has no samples beside its names. Check `layout=`.")
    # What these options name beside the variables is no row of the heading or column of a sheet.
    if set(options.series_columns or ()) & set(table.header):
        options = replace(options, series_columns=None)
    if options.replicate_column in table.header:
        options = replace(options, replicate_column=None)
    columns, labels = _labelled_columns(table, columns, options, sheet)
    others = sorted(set(range(len(table.header))) - {*columns, *groupings})
    names_in = named[0] if named else _name_column(table, others)
    values = table.matrix(columns, transposed=True)
    layout = {"variables_in": "rows", "names_from": None}
    if names_in is None:
        names = [f"X{row + 1}" for row in range(len(table))]
        return Samples(table.name, values, names, labels, layout, notes)
    layout["names_from"] = table.title(names_in)
    words = table.words(names_in)
    if groupings and labels.times is not None and len(words.levels) <= _REPEATED * len(table):
        sample, row = np.divmod(np.arange(values.size), len(table))
        labels = labels.take(sample)
        for column, own in groupings.items():
            grouping = labels.replicates if own is Role.REPLICATE else labels.series
            grouping[table.title(column)] = table.words(column).take(row)
        samples = pivoted(table.name, words.take(row), values.ravel(), labels, options)
        shown = display_names(table.take(first_rows(words.codes)), words.levels, options)
        return replace(samples, layout=layout, notes=notes, display_names=shown)
    names = distinct_names(words.tolist(), notes)
    shown = display_names(table, names, options)
    return Samples(table.name, values, names, labels, layout, notes, shown)


def _row_groupings(table: Table, options: Options) -> dict[int, Role]:
    """Columns such as `condition`, in a table that lists each variable once for each."""
    given = dict.fromkeys(options.series_columns or (), Role.SERIES)
    if options.replicate_column:
        given[options.replicate_column] = Role.REPLICATE
    found = {
        c: own for c, name in enumerate(table.header) if (own := given.get(name) or role(name))
    }
    return {column: own for column, own in found.items() if column and own in _GROUP_ROLES}


def _labelled_columns(
    table: Table, columns: list[int], options: Options, sheet: Table | None
) -> tuple[list[int], Labels]:
    """The columns that are samples, and their labels."""
    names = [table.header[column] for column in columns]
    rows, labels = labelled(heading_side(table, columns, options), options, sheet)
    if labels.time_from:
        labels.time_from = labels.time_from if sheet else "the column names"
        return np.array(columns)[rows].tolist(), labels
    if options.pattern:
        raise InputError(
            f"{table.name}: `pattern='{options.pattern}'` fits none of {listing(names, 3)}. "
            "It must cover a whole name; use * for any other text."
        )
    for name in (name for name, uses in Counter(names).items() if uses > 1):
        raise InputError(f"{table.name}: two columns are named {name}. Rename or remove one.")
    kept = np.array([not table.is_text(column) for column in columns])
    if left := np.array(names)[~kept].tolist():
        labels.notes.append(f"Columns left out, as they hold text: {listing(left)}.")
    return np.array(columns)[kept].tolist(), labels.take(kept)


def heading_side(table: Table, columns: list[int], options: Options) -> Side:
    """The rows of the heading, turned so that each sample has a row."""
    rows = [table.header, *table.margins]
    named = {options.time_column, *(options.inputs or ())}
    header = [
        row[0]
        if 0 not in columns and (role(row[0]) in _LABEL_ROLES or row[0] in named)
        else "sample" + f" ({row[0] or place + 1})" * bool(place)
        for place, row in enumerate(rows)
    ]
    cells = [np.array([row[column] for column in columns], dtype=object) for row in rows]
    cells[0][:] = without_copy_numbers(list(cells[0]))
    places = np.array(columns, dtype=np.int64) + 1
    return Side(Table(table.name, header, cells, places, "column", table.decimal), "heading")


def _name_column(table: Table, others: Sequence[int]) -> int | None:
    """The first column that names every row once, or else the one that comes nearest."""
    candidates = [
        column
        for column in others
        if column in (0, others[0])
        or role(table.header[column]) in _NAME_ROLES
        or (column < 3 and table.is_text(column))
    ]
    serial = [[str(row + start) for row in range(len(table))] for start in (0, 1)]
    named = [column for column in candidates if table.words(column).levels not in serial]
    return max(
        named or candidates,
        key=lambda c: (
            len(set(table.words(c).levels) - {""}),
            role(table.header[c]) in _NAME_ROLES,
        ),
        default=None,
    )
