"""Name the variables, and check that they are variables."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lagwire.errors import counted, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labels import Samples
from lagwire.reading.tables.files import is_path
from lagwire.reading.tables.table import Table
from lagwire.reading.text.roles import AVERAGE, ERROR, symbol_column
from lagwire.reading.text.words import unique_names

_MONTH = "(Feb|Mar|Apr|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"^(\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d+-\d\d-\d\d( 00:00:00)?|\d\d?/\d\d?/\d\d+)$",
    re.MULTILINE,
)


def distinct_names(names: Sequence[str], notes: list[str]) -> list[str]:
    """Keep every variable under a name of its own, and note those that needed one."""
    unique = unique_names(names, "unnamed")
    if changed := [new for new, old in zip(unique, names, strict=True) if new != old]:
        notes.append(
            f"Names repeat or are blank, so {counted(len(changed), 'variable')} got new ones: "
            f"{listing(changed, 3)}."
        )
    return unique


def display_names(table: Table, names: Sequence[str], options: Options) -> dict[str, str]:
    """From a table with a row for each name: the column that is asked for, or one of symbols."""
    given = options.display_names
    is_column = isinstance(given, str) and not is_path(given)
    column = table.find(given) if is_column else symbol_column(table.header)
    if column is None or not (is_column or table.is_text(column)):
        return {}
    return dict(zip(names, table.words(column).tolist(), strict=True))


def _stem(name: str, statistic: str) -> str | None:
    """What is left of `A_SD`, `SD of A` or `A (SD)` without the statistic, if it has one."""
    pattern = rf"(?:{statistic})(?:[ _.(]+(?:of )?(.*?)\)?)?|(.*?)[ _.(\[±-]+(?:{statistic})[)\]]?"
    match = re.fullmatch(pattern, name, re.IGNORECASE)
    return match and (match[1] or match[2] or "")


def error_bars(names: Sequence[str], notes: list[str]) -> set[int]:
    """The places of names such as `A_SD` beside `A` or `A_mean`, with any `A_N` beside those."""
    words = set(re.findall("[a-z]+", " ".join(names).lower()))
    if not any(re.fullmatch(ERROR, word) for word in words):
        return set()
    measured = {*names, *filter(None, (_stem(name, AVERAGE) for name in names))}
    stems = [_stem(name, ERROR) for name in names]
    # On their own, sd and se name genes of the fly.
    found = {
        place
        for place, (name, stem) in enumerate(zip(names, stems, strict=True))
        if (stem in measured if stem else stem == "" and (names.count(name) > 1 or name == "SD"))
    }
    with_bars = {stems[place] for place in found} - {""}
    found |= {p for p, n in enumerate(names) if _stem(n, "n|lower|upper") in with_bars}
    if found:
        left = listing(dict.fromkeys(names[place] for place in sorted(found)))
        notes.append(f"Left out, as they are error bars: {left}.")
    return found


def checked_variables(samples: Samples) -> Samples:
    """Leave out error bars, and point out names that were turned into dates."""
    names = samples.variables
    text = "\n".join(names)
    dates, numbers = [match[0] for match in _DATE.finditer(text)], re.findall(r"(?m)^\d+$", text)
    # Among words, such numbers are how a spreadsheet stores the dates of this century.
    if 2 * len(numbers) < len(names) and all(
        re.fullmatch(r"(3[6-9]|4[0-7])...", n) for n in numbers
    ):
        dates += numbers
    if dates:
        samples.notes.append(
            f"A spreadsheet seems to have turned names into dates: {listing(dates)}. It does that "
            "to genes such as MARCH1 and SEPT2. Restore them from the original table."
        )
    if not (bars := error_bars(names, samples.notes)):
        return samples
    kept = [place for place in range(len(names)) if place not in bars]
    return replace(samples, values=samples.values[:, kept], variables=[names[p] for p in kept])
