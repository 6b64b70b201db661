"""What one cell holds: a name, a number, or nothing."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from lagwire.errors import InputError

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "none", "missing", "nd"}
    | {"n.d.", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "?"}
    | {"#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"}
    # What instruments write for a reading that they could not take.
    | {"undetermined", "undet", "undet.", "undetected", "not detected", "n/d", "no ct", "no cq"}
    | {"invalid", "ovrflw", "filtered", "not applicable", "not collected", "not provided"}
)
# How text starts that a spreadsheet would run as a formula.
FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_ENOUGH_CELLS = 10_000
_STATES = {"true": 1.0, "false": 0.0, "on": 1.0, "off": 0.0}
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{grouping} ']\d{{3}})+)([{decimal}]\d*)?|[{decimal}]\d+)"
        r"(e[+-]?\d+)?|[+-]?inf(inity)?",
        re.ASCII,
    )
    for decimal, grouping in (".,", ",.")
}
_PLAIN = {
    ".": str.maketrans("", "", ", '"),
    ",": str.maketrans(",", ".", ". '"),
}


def text(cell: object) -> str:
    """The cell as a name: trimmed, on one line, with accents composed."""
    if isinstance(cell, str):
        if "'" in cell and cell[0] == "'" and FORMULA.match(cell, 1):
            cell = cell[1:]  # The apostrophe only keeps a spreadsheet from running the text.
        if cell.isascii() and cell.isprintable() and " " not in cell:
            return str(cell)
        return unicodedata.normalize("NFC", " ".join(cell.replace("\0", "").split()))
    if cell is None or cell is pd.NA or cell != cell:
        return ""
    if isinstance(cell, float | np.floating):
        return str(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell.total_seconds()), 60)
        sign = "-" if cell.total_seconds() < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(cell)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def number(cell: object, decimal: str = ".") -> float | None:
    """The cell's number, NaN if it is missing, or None if it is text."""
    if isinstance(cell, np.timedelta64):  # NumPy counts it among the integers.
        return None
    if isinstance(cell, int | float | np.integer | np.floating):
        return float(cell)
    word = unicodedata.normalize("NFKC", text(cell)).lower().replace("\N{MINUS SIGN}", "-")
    if word in MISSING:
        return math.nan
    if _NUMBER[decimal].fullmatch(word):
        return float(word.translate(_PLAIN[decimal]))
    return _STATES.get(word)


def is_number(cell: str) -> bool:
    """Whether the text is a number in digits, with either decimal mark."""
    if cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit():
        return True
    word = cell.lower().replace("\N{MINUS SIGN}", "-")
    return any(pattern.fullmatch(word) for pattern in _NUMBER.values())


def decimal_mark(sample: Iterable[str], name: str, delimiter: str | None = None) -> str:
    """The mark that most of the numbers need. `1,234` alone does not show which it is."""
    points, commas, either = 0, 0, ""
    for cell in islice(sample, _ENOUGH_CELLS):
        if "," in cell or "." in cell:
            point, comma = (bool(_NUMBER[mark].fullmatch(cell.lower())) for mark in ".,")
            points += point and not comma
            commas += comma and not point
            either = cell if point and comma and "," in cell else either
    if either and not points and not commas and delimiter != ";":
        raise InputError(
            f"{name}: the comma in {either} may mark decimals or thousands. "
            "Give `decimal=` , for decimals, or `decimal=` . for thousands."
        )
    return "," if commas > points or (either and not points) else "."
