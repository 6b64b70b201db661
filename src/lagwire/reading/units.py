"""Units of time, and how people spell them."""

import re
import unicodedata

SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0, "wk": 604800.0}
_SPELLINGS = {
    "µs": "microseconds microsecond \N{GREEK SMALL LETTER MU}s us",
    "ms": "milliseconds millisecond msec ms",
    "s": "seconds second secs sec s",
    "min": "minutes minute mins min m",
    "h": "hours hour hrs hr hpi hpf h",
    "d": "days day dpi dpf d",
    "wk": "weeks week wks wk w",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}


def unit_in(heading: str) -> str | None:
    """The unit in a column's name, such as `Time (min)`, `time_h` or `Hours`."""
    words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", heading).lower())
    return UNITS.get(words[-1].removeprefix("time")) if words else None


def factor(unit: str | None, target: str | None) -> float:
    """What turns times in one unit into another. An unknown unit changes nothing."""
    return SECONDS[unit] / SECONDS[target] if unit and target else 1.0
