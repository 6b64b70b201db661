"""Times as people write them: numbers, numbers with units, clock times and dates."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from lagwire.arrays import Floats
from lagwire.errors import InputError
from lagwire.reading.text.cells import number

SECONDS = {"µs": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0, "wk": 604800.0}
SECONDS |= {"mo": 2629800.0, "yr": 31557600.0}
_SPELLINGS = {
    "µs": "microseconds microsecond \N{GREEK SMALL LETTER MU}s us",
    "ms": "milliseconds millisecond msec ms",
    "s": "seconds second secs sec s",
    "min": "minutes minute mins min m",
    "h": "hours hour hrs hr hpi hpf hpt h",
    "d": "days day dpi dpf dpt dpc d",
    "wk": "weeks week wks wk wpi w",
    "mo": "months month mths mth mos mo",
    "yr": "years year yrs yr y",
}
UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
UNIT = "|".join(sorted(UNITS, key=len, reverse=True))
HALF_DAYS = {"am": 0.0, "morning": 0.0, "pm": 0.5, "evening": 0.5, "night": 0.5}
# The start and the end of a word, where digits and underscores may stand before it.
START, END = r"(?<![^\W\d_])", r"(?![^\W_])"

_PREFIX = "timepoint|time|tp|t|zt|ct|days?|d|hours?|hr|h|weeks?|wk|months?|min"
_NUMBER = r"(?:(?<![^\s_=])-)?\d+(?:[.,p]\d+)?"
_OF_DAY = rf"[ _.,-]*(?:(?P<half>{'|'.join(HALF_DAYS)})|[zc]t ?(?P<zt>\d+)|(?P<clock>\d\d?:\d\d))"
_DAY_AND_HOUR = re.compile(
    rf"{START}(?P<d>(?:day|d)[ _]?)?(?P<day>(?(d)-?)\d++)(?(d)| ?(?:days?|d)){_OF_DAY}{END}",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(
    rf"(?:{START}t)?{_NUMBER}[ _.-]?(?:h ?\d\d(?:min|m)?|{UNIT})(?:{END}|(?=r\d))", re.IGNORECASE
)
_WITH_PREFIX = re.compile(rf"{START}(?:{_PREFIX})[ _=.-]?{_NUMBER}(?!\d)", re.IGNORECASE)
_DURATION = re.compile(
    rf"(?:(?P<prefix>{_PREFIX})(?:-| - |[ _=.]*))?(?P<number>[+-]?(?:\d+(?:[.,_p]\d+)?|\.\d+))"
    rf"[ _.-]?(?P<unit>{UNIT}|')?\.?(?:(?<=[hr]) ?(?P<minutes>\d\d?) ?(?:min|m)?)?"
)
_HYPHENATED = re.compile(rf"^({_PREFIX})-(?=\d)", re.IGNORECASE)
_UNHYPHENATED = re.compile(rf"({_PREFIX})[ +]?\d", re.IGNORECASE)
BASELINE = re.compile(
    rf"{START}(pre([ _-]?(treatment|dose|infection))?|before|baseline|bl|untreated){END}",
    re.IGNORECASE,
)
_AGES = [
    re.compile(rf"{START}({stage})[ _]?\d", re.IGNORECASE)
    for stage in ("e|ed|gd|(embryo|gestation)[a-z ]*", "p|pn?d|pn|post-?natal[a-z ]*")
]
_CLOCK = re.compile(r"(-?)(\d+)(?=:| ?[apAP])(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)? ?([ap]m|[AP][Mm])?")
_DATE = re.compile(
    r"(\d{1,4}([-/. ])(\d\d?|[a-z]{3,9})\2\d{1,4}|[a-z]{3,9} \d\d?,? \d{4})([ t]\d+:.*)?",
    re.IGNORECASE,
)
# A date with a year of two digits gives pandas no format to follow.
_SHORT_YEAR = re.compile(r"^(\d\d?([-/. ])\w+\2)(\d\d)\b")


def unit_in(heading: str) -> str | None:
    """The unit in a column's name, such as `Time (min)`, `time_h` or `days_since_start`."""
    words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", heading).lower()) or [""]
    return UNITS.get(words[-1].removeprefix("time")) or UNITS.get(words[0])


def duration(word: str, decimal: str = ".") -> tuple[float, str | None] | None:
    """The number and the unit of a time such as `15`, `2h`, `T12`, `day 3`, `1h30` or `D2PM`."""
    if (plain := number(word, decimal)) is not None and np.isfinite(plain):
        return plain, None
    if match := _DAY_AND_HOUR.fullmatch(word):
        if match["half"]:
            return int(match["day"]) + HALF_DAYS[match["half"].lower()], "d"
        hours = int(match["zt"]) if match["zt"] else _clock_seconds(match["clock"]) / 3600
        return int(match["day"]) * 24 + hours, "h"
    if not (match := _DURATION.fullmatch(unicodedata.normalize("NFKC", word).lower())):
        return None
    value = float(re.sub("[,_p]", ".", match["number"]))
    if match["minutes"]:
        return value * 60 + float(match["minutes"]), "min"
    return value, "min" if match["unit"] == "'" else UNITS.get(match["unit"] or match["prefix"])


def marked_time(name: str) -> re.Match[str] | None:
    """The part of a longer text that a unit or a prefix marks as a time."""
    if match := _DAY_AND_HOUR.search(name) or _WITH_PREFIX.fullmatch(name):
        return match
    found = list(_WITH_UNIT.finditer(name)) or list(_WITH_PREFIX.finditer(name))
    # In `5M_NaCl_2h`, the time is the one with the less doubtful unit.
    return max(reversed(found), key=lambda own: own[0][-1] not in "MSDWY", default=None)


def without_wording(words: Sequence[str]) -> list[str]:
    """Drop the words that most times share, as in `E8.5, E9.5` or `2 h after heat`."""
    parts = {}
    for word in words:
        match = marked_time(word) or re.search(rf"{_NUMBER}$", word)
        if match and len(re.findall(_NUMBER, word)) == 1 and (duration(word) or [1])[0]:
            rest = "" if duration(word) else word.replace(match[0], "").lower()
            parts[word] = match[0] if rest else word, rest
    rests = Counter(rest for _, rest in parts.values())
    usual = "" if rests[""] > 1 else max(rests, key=rests.__getitem__, default="")
    if re.search(r"before|prior|\bpre\b", usual):
        return list(words)
    return [parts[w][0] if w in parts and parts[w][1] == usual else w for w in words]


def two_origins(words: Sequence[str]) -> str:
    """Why ages before birth and after it cannot be put in line, if there are both."""
    before, after = (next(filter(age.search, words), None) for age in _AGES)
    return f"{before} counts from conception and {after} from birth" if before and after else ""


def is_clock(word: str) -> bool:
    return bool(_CLOCK.fullmatch(word))


def is_date(word: str) -> bool:
    return bool(_DATE.fullmatch(word))


def is_time(word: str) -> bool:
    return bool(duration(word)) or is_clock(word) or is_date(word)


def parse_times(
    words: Sequence[str], name: str, notes: list[str], decimal: str = ".", dates: str | None = None
) -> tuple[Floats, str | None]:
    """The times in one unit, with NaN for a word that is no time."""
    if any(map(is_date, words)):
        return in_whole_units(_date_seconds(words, name, dates))
    if any(map(is_clock, words)):
        return in_whole_units(np.array([_clock_seconds(word) for word in words]))
    if any(map(_UNHYPHENATED.match, words)):  # Beside `t0`, the hyphen of `t-10` is a minus.
        words = [_HYPHENATED.sub(r"\1 -", word) for word in words]
    read = [duration(word, decimal) for word in words]
    if not all(read):
        if reason := two_origins(words):
            raise InputError(f"{name}: {reason}. Write all the times as days since conception.")
        read = [duration(word, decimal) for word in without_wording(words)]
    if all(own[0] > 0 for own in read if own):
        for place in np.flatnonzero([bool(BASELINE.fullmatch(word)) for word in words])[:1]:
            notes.append(f"The time {words[place]!r} is taken as 0.")
            read[place] = 0.0, None
    found = _with_months(words, [own or (np.nan, None) for own in read], name, notes)
    units = {unit for _, unit in found if unit}
    for word, (value, unit) in zip(words, found, strict=True):
        if len(units) > 1 and not unit and abs(value) > 0:
            raise InputError(f"{name}: {word} has no unit, and the other times mix units. Add one.")
    finest = min(units, key=SECONDS.__getitem__, default=None)
    return np.array([converted(value, unit, finest) for value, unit in found]), finest


def _with_months(
    words: Sequence[str], found: list[tuple[float, str | None]], name: str, notes: list[str]
) -> list[tuple[float, str | None]]:
    """Beside days or longer units, the order of the times shows whether `m` is a month."""
    units = {unit for _, unit in found}
    if units.isdisjoint({"d", "wk", "mo", "yr"}):
        return found
    doubtful = [word for word in words if re.search(r"\d[ _.-]?m\.?$", word, re.IGNORECASE)]
    months = [(t, "mo" if w in doubtful else u) for w, (t, u) in zip(words, found, strict=True)]
    minutes_rise, months_rise = (
        (np.diff([time * SECONDS[unit] for time, unit in own if unit]) >= 0).all()
        for own in (found, months)
    )
    is_minutes = minutes_rise and not (months_rise and "yr" in units)
    if not doubtful or is_minutes or ("h" in units and not months_rise and "wk" not in units):
        return found
    if not months_rise:
        raise InputError(f"{name}: {doubtful[0]} may be in minutes or months. Write min or mo.")
    notes.append(f"The m of {doubtful[0]} is taken as months.")
    return months


def converted(time: float, unit: str | None, target: str | None) -> float:
    """The time in another unit, rounded so that 0.1 h is exactly 6 min."""
    if not unit or not target or unit == target:
        return time
    return float(f"{time * SECONDS[unit] / SECONDS[target]:.12g}")


def past_midnight(times: Floats, unit: str) -> Floats:
    """Add a day wherever a clock runs on over midnight at about its usual pace."""
    day, steps = SECONDS["d"] / SECONDS[unit], np.diff(times)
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
    return (hour * 3600 + int(minutes or 0) * 60 + float(seconds or 0)) * (-1 if sign else 1)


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


def _dates(dates: pd.Series[str], *, day_first: bool) -> pd.Series[pd.Timestamp]:
    """The dates read strictly in one order. Spreadsheets leave out a time of midnight."""
    longest = max(dates.dropna(), key=len)
    with warnings.catch_warnings(action="ignore"):
        form = guess_datetime_format(longest, dayfirst=day_first) or "ISO8601"
    if "%m" in form and "%d" in form and (form.index("%d") < form.index("%m")) != day_first:
        form = "ISO8601"
    full = pd.to_datetime(dates, format=form, errors="coerce", utc=True)
    day_only = re.sub(r"[ T]%[HI].*", "", form)
    return full.fillna(pd.to_datetime(dates, format=day_only, errors="coerce", utc=True))


def in_whole_units(seconds: Floats) -> tuple[Floats, str]:
    """The times in the longest unit that keeps them whole."""
    known = seconds[~np.isnan(seconds)]
    unit = next((unit for unit in ("d", "h", "min") if not (known % SECONDS[unit]).any()), "s")
    return seconds / SECONDS[unit], unit
