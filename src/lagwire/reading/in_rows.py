"""Tables with a row for each variable and a column for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lagwire.arrays import Flags, Floats
from lagwire.errors import InputError, counted, listing
from lagwire.reading.cells import is_number
from lagwire.reading.label_columns import label_rows
from lagwire.reading.labels import Labels, Samples
from lagwire.reading.long import pivoted
from lagwire.reading.roles import Role, role, sure_role
from lagwire.reading.runs import restarts
from lagwire.reading.sample_names import without_copy_numbers
from lagwire.reading.sample_sheet import from_sheet
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table
from lagwire.reading.words import distinct, unique_names

_NAME_ROLES = (Role.VARIABLE, Role.NAME)
_GROUP_ROLES = (Role.SERIES, Role.REPLICATE)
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


def sample_columns(table: Table) -> list[int]:
    """The columns that may be samples: those with numbers, and not named for another job."""
    return [
        column
        for column, name in enumerate(table.header)
        if (table.has_numbers(column) if column else not table.is_text(0))
        and not (sure_role(name) and (name or column == 0))
        and not _is_annotation(name)
    ]


def _is_annotation(name: str) -> bool:
    return bool(_ANNOTATION.fullmatch(re.sub(r"[\W_]", "", name.lower())))


def _without_tallies(table: Table, notes: list[str]) -> Table:
    names = table.words(0)
    is_tally = np.array([bool(_TALLY.fullmatch(name)) for name in names.levels])[names.codes]
    if not is_tally.any() or is_tally.all():
        return table
    notes.append(f"Rows left out, as they are no genes: {listing(names.take(is_tally).levels)}.")
    return table.take(~is_tally)


def from_rows(table: Table, settings: Settings, sheet: Table | None) -> Samples:
    notes = ["The rows are taken as variables, and the columns as samples."]
    table = _without_tallies(table, notes)
    if annotation := list(filter(_is_annotation, table.header)):
        notes.append(f"Columns left out, as they are annotation: {listing(annotation)}.")
    groupings = _row_groupings(table, settings)
    named = [table.find(settings.name_column)] if settings.name_column else []
    columns = [c for c in sample_columns(table) if c not in [*named, *groupings]]
    if not columns:
        raise InputError(f"{table.name} has no samples beside its names. Check `layout=`.")
    # What these options name beside the variables is no row of the heading or column of a sheet.
    if set(settings.series_columns or ()) & set(table.header):
        settings = replace(settings, series_columns=None)
    if settings.replicate_column in table.header:
        settings = replace(settings, replicate_column=None)
    columns, labels = _labelled_columns(table, columns, settings, sheet)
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
        samples = pivoted(table.name, words.take(row), values.ravel(), labels, settings)
        return replace(samples, layout=layout, notes=notes)
    return Samples(table.name, values, distinct_names(words.tolist(), notes), labels, layout, notes)


def distinct_names(names: Sequence[str], notes: list[str]) -> list[str]:
    """Keep every variable under a name of its own, and note those that needed one."""
    unique = unique_names(names, "unnamed")
    if changed := [new for new, old in zip(unique, names, strict=True) if new != old]:
        notes.append(
            f"Names repeat or are blank, so {counted(len(changed), 'variable')} got new ones: "
            f"{listing(changed, 3)}."
        )
    return unique


def _row_groupings(table: Table, settings: Settings) -> dict[int, Role]:
    """Columns such as `condition`, in a table that lists each variable once for each."""
    given = dict.fromkeys(settings.series_columns or (), Role.SERIES)
    if settings.replicate_column:
        given[settings.replicate_column] = Role.REPLICATE
    found = {
        c: own for c, name in enumerate(table.header) if (own := given.get(name) or role(name))
    }
    return {column: own for column, own in found.items() if column and own in _GROUP_ROLES}


def _labelled_columns(
    table: Table, columns: list[int], settings: Settings, sheet: Table | None
) -> tuple[list[int], Labels]:
    """The columns that are samples, and their labels."""
    names = [table.header[column] for column in columns]
    if sheet is not None:
        labels = from_sheet(sheet, names, settings)
    else:
        labels = label_rows(_heading_table(table, columns), settings, only_labels=True)
        labels.time_from = labels.time_from and "the column names"
    kept: Flags
    if labels.branches:
        kept = ~np.isnan(np.fmax.reduce(list(labels.branches.values())))
    elif labels.times is not None:
        kept = ~np.isnan(labels.times)
        _refuse_headerless(table, labels.times[kept])
    elif settings.pattern:
        raise InputError(
            f"{table.name}: `pattern='{settings.pattern}'` fits none of {listing(names, 3)}. "
            "It must cover a whole name; use * for any other text."
        )
    else:
        kept = np.array([not table.is_text(column) for column in columns])
        for name in (name for name, uses in Counter(names).items() if uses > 1):
            raise InputError(f"{table.name}: two columns are named {name}. Rename or remove one.")
    if left := [name for name, own, c in zip(names, kept, columns, strict=True) if c and not own]:
        labels.notes.append(f"Columns left out, as they have no time: {listing(left)}.")
    return [column for column, own in zip(columns, kept, strict=True) if own], labels.take(kept)


def _heading_table(table: Table, columns: list[int]) -> Table:
    """The rows of the heading, turned so that each sample has a row."""
    rows = [table.header, *table.margins]
    has_corner = 0 not in columns
    header = [row[0] if has_corner else "" for row in rows]
    for place, row in enumerate(rows):
        if role(header[place]) not in (Role.TIME, Role.PSEUDOTIME, *_GROUP_ROLES):
            is_plain = all(is_number(row[column]) for column in columns if column)
            has_time = Role.TIME in map(sure_role, header)
            header[place] = "time" if is_plain and not has_time and place == 0 else "sample"
            header[place] += f" ({row[0] or place + 1})" if place else ""
    cells = [np.array([row[column] for column in columns], dtype=object) for row in rows]
    cells[0][:] = without_copy_numbers(list(cells[0]))
    return Table(table.name, header, cells, np.array(columns) + 1, "column", table.decimal)


def _refuse_headerless(table: Table, times: Floats) -> None:
    """A first row of measurements would pass for times in no order."""
    corner = table.header[0]
    if role(corner) or is_number(corner) or not all(map(is_number, table.header[1:])):
        return
    is_shuffled = distinct(times) == len(times) and (np.diff(times) < 0).any()
    if restarts(times) is None or (is_shuffled and (times % 0.25).any()):
        raise InputError(
            f"{table.name}: the first row ({listing(table.header, 4)}) looks like measurements. "
            "Add a header above it, with `gene` and then the time of each column."
        )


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
