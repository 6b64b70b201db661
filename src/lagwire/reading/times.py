"""Times as people write them: numbers, numbers with units, clock times and dates."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from lagwire.arrays import Floats
from lagwire.errors import InputError
from lagwire.reading.cells import number
from lagwire.reading.units import SECONDS, UNITS, factor

UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
PREFIX = "timepoint|time|tp|t|zt|ct|days?|d|hours?|hr|h|weeks?|wk|min"
_DURATION = re.compile(
    rf"(?:(?P<prefix>{PREFIX})(?:-| - |[ _=.]*))?(?P<number>[+-]?(?:\d+(?:[.,_p]\d+)?|\.\d+))"
    rf"[ _.-]?(?P<unit>{UNIT}|')?\.?(?:(?<=[hr]) ?(?P<minutes>\d\d?) ?(?:min|m)?)?"
)
_HYPHENATED = re.compile(rf"^({PREFIX})-(?=\d)", re.IGNORECASE)
_UNHYPHENATED = re.compile(rf"({PREFIX})[ +]?\d", re.IGNORECASE)
_CLOCK = re.compile(r"(-?)(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_DATE = re.compile(
    r"(\d{1,4}([-/. ])(\d\d?|[a-z]{3,9})\2\d{1,4}|[a-z]{3,9} \d\d?,? \d{4})([ t]\d+:.*)?",
    re.IGNORECASE,
)
# A date with a year of two digits gives pandas no format to follow.
_SHORT_YEAR = re.compile(r"^(\d\d?([-/. ])\w+\2)(\d\d)\b")
_DAY = 86400


def duration(word: str, decimal: str = ".") -> tuple[float, str | None] | None:
    """The number and the unit of a time such as `15`, `2h`, `T12`, `day 3` or `1h30`."""
    if (plain := number(word, decimal)) is not None and np.isfinite(plain):
        return plain, None
    match = _DURATION.fullmatch(unicodedata.normalize("NFKC", word).lower())
    if not match:
        return None
    value = float(re.sub("[,_p]", ".", match["number"]))
    if match["minutes"]:
        return value * 60 + float(match["minutes"]), "min"
    return value, "min" if match["unit"] == "'" else UNITS.get(match["unit"] or match["prefix"])


def is_clock(word: str) -> bool:
    return bool(_CLOCK.fullmatch(word))


def is_date(word: str) -> bool:
    return bool(_DATE.fullmatch(word))


def parse_times(
    words: Sequence[str], name: str, *, decimal: str = ".", dates: str | None = None
) -> tuple[Floats, str | None]:
    """The times in one unit, with NaN for a word that is no time."""
    if any(map(is_date, words)):
        return _in_whole_units(_date_seconds(words, name, dates))
    if any(map(is_clock, words)):
        return _in_whole_units(np.array([_clock_seconds(word) for word in words]))
    if any(map(_UNHYPHENATED.match, words)):  # Beside `t0`, the hyphen of `t-10` is a minus.
        words = [_HYPHENATED.sub(r"\1 -", word) for word in words]
    found = [duration(word, decimal) or (np.nan, None) for word in words]
    units = {unit for _, unit in found if unit}
    for word, (value, unit) in zip(words, found, strict=True):
        if len(units) > 1 and not unit and abs(value) > 0:
            raise InputError(f"{name}: {word} has no unit, and the other times mix units. Add one.")
    finest = min(units, key=SECONDS.__getitem__, default=None)
    return np.array([converted(value, unit, finest) for value, unit in found]), finest


def converted(time: float, unit: str | None, target: str | None) -> float:
    """The time in another unit, rounded so that 0.1 h is exactly 6 min."""
    scale = factor(unit, target)
    return time if scale == 1 else float(f"{time * scale:.12g}")


def past_midnight(times: Floats, unit: str) -> Floats:
    """Add a day wherever a clock runs on over midnight at about its usual pace."""
    day, steps = _DAY / SECONDS[unit], np.diff(times)
    if not (steps > 0).any() or np.nanmax(times) >= day:
        return times
    wraps = (steps < 0) & (steps + day <= 2 * np.median(steps[steps > 0]))
    if (wraps != (steps < 0)).any():
        return times
    return np.asarray(times + day * np.cumsum(np.append(0, wraps)))


def _clock_seconds(word: str) -> float:
    if not (match := _CLOCK.fullmatch(word)):
        return 0.0 if word == "0" else np.nan
    sign, hours, minutes, seconds, half = match.groups()
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    return (hour * 3600 + int(minutes) * 60 + float(seconds or 0)) * (-1 if sign else 1)


def _date_seconds(words: Sequence[str], name: str, order: str | None) -> Floats:
    """Seconds since the earliest date."""
    dates = pd.Series([_SHORT_YEAR.sub(r"\g<1>20\3", w) if is_date(w) else None for w in words])
    first = dates.dropna().iloc[0]
    if re.match(r"\d{4}-", first):
        readings = [pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)]
    elif re.match(r"\d{4}", first):
        readings = [_dates(dates, day_first=False)]
    else:
        either = [True] if re.match(r"\d+\.", first) else [True, False]
        orders = [order == "day-first"] if order else either
        readings = [_dates(dates, day_first=day_first) for day_first in orders]
    best = [own for own in readings if own.count() == max(other.count() for other in readings)]
    seconds = [(own - own.min()).dt.total_seconds().to_numpy(dtype=np.float64) for own in best]
    if not np.array_equal(seconds[0], seconds[-1], equal_nan=True):
        raise InputError(
            f"{name}: dates such as {next(filter(is_date, words))} can be read two ways. "
            "Give `dates='day-first'` or `dates='month-first'`."
        )
    return np.asarray(seconds[0], dtype=np.float64)


def _dates(dates: "pd.Series[str]", *, day_first: bool) -> "pd.Series[pd.Timestamp]":
    """The dates read strictly in one order. Spreadsheets leave out a time of midnight."""
    longest = max(dates.dropna(), key=len)
    with warnings.catch_warnings(action="ignore"):
        form = guess_datetime_format(longest, dayfirst=day_first) or "ISO8601"
    if "%m" in form and "%d" in form and (form.index("%d") < form.index("%m")) != day_first:
        form = "ISO8601"
    full = pd.to_datetime(dates, format=form, errors="coerce", utc=True)
    day_only = re.sub(r"[ T]%[HI].*", "", form)
    return full.fillna(pd.to_datetime(dates, format=day_only, errors="coerce", utc=True))


def _in_whole_units(seconds: Floats) -> tuple[Floats, str]:
    """The times in the longest unit that keeps them whole."""
    known = seconds[~np.isnan(seconds)]
    unit = next((unit for unit in ("d", "h", "min") if not (known % SECONDS[unit]).any()), "s")
    return seconds / SECONDS[unit], unit
