"""Times, conditions and replicates inside sample names, such as `wt_15min_r2` or `alpha7`."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from lagwire.errors import InputError
from lagwire.reading.cells import is_number
from lagwire.reading.times import PREFIX, UNIT, duration, is_clock, is_date

_START, _END = r"(?<![^\W\d_])", r"(?![^\W_])"
_NUMBER = r"(?:(?<![^\s_=])-)?\d+(?:[.,p]\d+)?"
_REPLICATE = re.compile(
    rf"{_START}(?:(?:bio|tech)?(?:replicate|repl?)[ _.-]?(\d+|[a-z])|b?r(\d+)){_END}", re.IGNORECASE
)
_WITH_UNIT = re.compile(
    rf"(?:{_START}t)?{_NUMBER}[ _.-]?(?:h ?\d\d(?:min|m)?|{UNIT})(?:{_END}|(?=r\d))", re.IGNORECASE
)
_WITH_PREFIX = re.compile(rf"{_START}(?:{PREFIX})[ _=.-]?{_NUMBER}(?!\d)", re.IGNORECASE)
_BARE = re.compile(r"(?:(?<![^\s_])-)?\d+(?:\.\d+)?")
_TRAILING_COUNT = re.compile(r"[ _.-]?([1-9]|1\d|[A-Fa-f])")
_STATISTIC = re.compile(rf"{_START}(sd|sem|stdev|stderr|p[ _.-]?val(ue)?|padj)$", re.IGNORECASE)
_FIELDS = {
    "{time}": rf"(?P<time>-?\d+(?:[.,_p]\d+)? ?(?i:{UNIT})?)",
    "{condition}": "(?P<condition>.*?)",
    "{replicate}": "(?P<replicate>.+?)",
    "*": ".*?",
}
# Up to this many samples numbered 1, 2, 3 in each group are as likely replicates as times.
_FEW = 6


class Evidence(IntEnum):
    """How clearly a list of names speaks of times."""

    NONE = 0
    NUMBERED = 1
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True)
class Parts:
    """One name, taken apart. `time` is empty if it has none."""

    time: str = ""
    condition: str = ""
    replicate: str = ""


@dataclass(frozen=True)
class Reading:
    """All the names, taken apart. `doubt` says why they could mean something else."""

    parts: list[Parts]
    evidence: Evidence
    doubt: str = ""


def read_sample_names(names: Sequence[str], pattern: str | None = None) -> Reading:
    """Take the names apart by the user's pattern, or else by what they have in common."""
    if pattern:
        parts = _by_pattern(names, pattern)
        return Reading(parts, Evidence.SURE if any(p.time for p in parts) else Evidence.NONE)
    names = without_copy_numbers([unicodedata.normalize("NFKC", name) for name in names])
    if _most(is_date(name) or is_clock(name) for name in names):
        return Reading([Parts(name) for name in names], Evidence.SURE)
    if _most(map(is_number, names)) and not any(_WITH_UNIT.search(name) for name in names):
        parts = [Parts(name if is_number(name) else "") for name in names]
        is_regular = _evidence(parts) == Evidence.LIKELY
        return Reading(parts, Evidence.SURE if is_regular else Evidence.NUMBERED)
    stems = [_split_replicate(name) for name in names]
    marked = [_split_marked(stem) for stem in stems]
    is_marked = _most(bool(part.time) for part in marked) or _most(
        bool(part.time) or is_number(name) for part, name in zip(marked, names, strict=True)
    )
    if is_marked:
        parts, doubt = _without_serials(_with_unmarked(marked, stems)), ""
    else:
        parts, doubt = _split_bare(stems)
    parts = [Parts() if _STATISTIC.search(part.condition) else part for part in parts]
    if not _most(bool(part.time) for part in parts) or len({part.time for part in parts}) < 2:
        return Reading([Parts() for _ in names], Evidence.NONE)
    evidence = _evidence(parts)
    if evidence == Evidence.NUMBERED and not is_marked and _are_serial(parts):
        return Reading([Parts() for _ in names], Evidence.NONE)
    has_units = any(own[1] for part in parts if (own := duration(part.time)))
    if is_marked and (has_units or evidence != Evidence.NUMBERED):
        evidence = Evidence.SURE
    return Reading(parts, evidence, doubt or _doubt(names, parts, is_marked))


def _most(flags: Iterable[bool]) -> bool:
    counts = Counter(flags)
    return counts[True] >= max(counts[False], 2)


def _by_pattern(names: Sequence[str], pattern: str) -> list[Parts]:
    pieces = re.split(r"(\{\w+\}|\*)", pattern)
    template = "".join(_FIELDS.get(piece, re.escape(piece)) for piece in pieces)
    try:
        finder = re.compile(pattern if "(?P<" in pattern else template)
    except re.error as error:
        raise InputError(f"`pattern='{pattern}'` is not valid: {error}. Correct it.") from None
    if "time" not in finder.groupindex or finder.groupindex.keys() - vars(Parts()).keys():
        raise InputError(
            "`pattern=` needs {time}, and may have {condition}, {replicate} and *, "
            "as in '{condition}_{time}_r{replicate}'."
        )
    matches = [finder.fullmatch(name) for name in names]
    return [Parts(**match.groupdict("")) if match else Parts() for match in matches]


def without_copy_numbers(names: list[str]) -> list[str]:
    """Undo what R and pandas do to repeated names: `15, 15.1, 15.2, 30, 30.1`."""
    seen: Counter[str] = Counter()
    stems = []
    for name in names:
        stem, _, copy = name.rpartition(".")
        stems.append(stem if seen[stem] and copy == str(seen[stem]) else name)
        seen[stems[-1]] += 1
    copied = {stem for stem, name in zip(stems, names, strict=True) if stem != name}
    return stems if len(copied) >= max(2, len(seen) / 2) and max(seen.values()) < 10 else names


def _cut(name: str, *matches: re.Match[str]) -> str:
    for match in sorted(matches, key=re.Match.start, reverse=True):
        name = name[: match.start()].rstrip(" _.,-(") + "_" + name[match.end() :].lstrip(" _.,-)")
    return name.strip(" _.,-") if matches else name


def _split_replicate(name: str) -> Parts:
    matches = list(_REPLICATE.finditer(name))
    replicate = "-".join(match[1] or match[2] for match in matches)
    return Parts("", _cut(name, *matches), replicate)


def _split_marked(stem: Parts) -> Parts:
    """Split at a time that has a unit or a prefix. A lone number or letter after it replicates."""
    name = stem.condition
    found = list(_WITH_PREFIX.finditer(name))
    if not found or not _WITH_PREFIX.fullmatch(name):
        found = list(_WITH_UNIT.finditer(name)) or found
    if not found:
        return stem
    # In `5M_NaCl_2h`, the time is the one with the less doubtful unit.
    match = max(reversed(found), key=lambda own: own[0][-1] not in "MSDW")
    after = _TRAILING_COUNT.fullmatch(name, match.end())
    if after and not stem.replicate:
        return Parts(match[0], _cut(name[: after.start()], match), after[1])
    rest = _split_replicate(_cut(name, match))
    return Parts(match[0], rest.condition, stem.replicate or rest.replicate)


def _with_unmarked(marked: list[Parts], stems: list[Parts]) -> list[Parts]:
    """Among `wt_30min` and `wt_1h`, `wt_0` is a time too."""
    conditions = {part.condition for part in marked if part.time}
    parts = list(marked)
    for place, stem in enumerate(stems):
        if not marked[place].time and (numbers := list(_BARE.finditer(stem.condition))):
            condition = _cut(stem.condition, numbers[-1])
            if condition in conditions:
                parts[place] = Parts(numbers[-1][0], condition, stem.replicate)
    return parts


def _without_serials(parts: list[Parts]) -> list[Parts]:
    """Drop a word that numbers each sample, as in `S12_wt_2h`."""
    words = [re.split(r"[ _.-]+", part.condition) for part in parts]
    uses = Counter(word for own in words for word in own)
    kept = [[w for w in own if uses[w] > 1 or not re.search(r"\d", w)] for own in words]
    if any(part.time and own == left for part, own, left in zip(parts, words, kept, strict=True)):
        return parts
    return [replace(part, condition="_".join(own)) for part, own in zip(parts, kept, strict=True)]


def _split_bare(stems: list[Parts]) -> tuple[list[Parts], str]:
    """Split at a plain number: the last, unless that only counts replicates."""
    numbers = [list(_BARE.finditer(stem.condition)) for stem in stems]
    several = [own for own in numbers if len(own) > 1]
    last, before = ({float(own[at][0]) for own in several} for at in (-1, -2))
    in_all = len(several) == sum(map(bool, numbers)) and len(before) > 1
    ends_in_replicate = in_all and _counts(last) and len(last) <= _FEW and not _counts(before)
    starts_apart = in_all and not any(_is_glued(own[-2]) for own in several)
    doubt = ""
    if starts_apart and not ends_in_replicate and _counts(before) == _counts(last):
        doubt = f"either number in {several[0][0].string} could be the time"
    parts = []
    for stem, own in zip(stems, numbers, strict=True):
        if not own or len(own[-1][0].partition(".")[0]) > 5:
            parts.append(Parts())
        elif ends_in_replicate:
            parts.append(Parts(own[-2][0], _cut(stem.condition, *own[-2:]), own[-1][0]))
        else:
            parts.append(Parts(own[-1][0], _cut(stem.condition, own[-1]), stem.replicate))
    return _without_strays(parts), doubt


def _is_glued(number: re.Match[str]) -> bool:
    """Whether the number is part of a word, as in `cdc15`."""
    return number.string[: number.start()][-1:].isalpha()


def _counts(numbers: set[float]) -> bool:
    return numbers == set(range(1, len(numbers) + 1))


def _are_consecutive(numbers: Sequence[float]) -> bool:
    """Whether sorted numbers run like 4, 5, 6. The days `E10.5, E11.5` do not count."""
    return numbers[-1] - numbers[0] == len(numbers) - 1 and numbers[0].is_integer()


def _times_by_condition(parts: Sequence[Parts]) -> dict[str, set[float]]:
    times = defaultdict(set)
    for part in parts:
        if time := duration(part.time):
            times[part.condition].add(time[0])
    return times


def _without_strays(parts: list[Parts]) -> list[Parts]:
    """Beside real time courses, `cln3-1` and `cln3-2` are numbered arrays, and `GO2020` a word."""
    times = _times_by_condition(parts)
    has_course = any(len(own) > 1 and not _counts(own) for own in times.values())
    stray = {
        condition
        for condition, own in times.items()
        if (len(own) == 1 and not _extends(condition, times)) or (has_course and own == {1, 2})
    }
    return [Parts() if part.condition in stray else part for part in parts]


def _extends(condition: str, others: Iterable[str]) -> bool:
    """Whether the condition is another and a number, as when `wt_0_5` means 0.5."""
    match = re.fullmatch(r"(.*?)[ _.-]?\d+", condition)
    return bool(match and match[1] in others)


def _evidence(parts: Sequence[Parts]) -> Evidence:
    """Times start at zero, share a step or recur in each group. Genes' numbers do not."""
    courses = list(_times_by_condition(parts).values())
    longest = max((sorted(course) for course in courses), key=len) if courses else []
    if not longest or _are_consecutive(longest):
        return Evidence.NUMBERED
    has_step = math.gcd(*(int(time) for time in longest)) > 1 or any(t % 1 for t in longest)
    recurs = sum(course == set(longest) for course in courses) > 1
    if len(longest) > 2 and (longest[0] == 0 or has_step or recurs):
        return Evidence.LIKELY
    return Evidence.NUMBERED


def _are_serial(parts: Sequence[Parts]) -> bool:
    """Whether the numbers only identify samples, as in `s1, s2, s3` or `P12, P7, P30`."""
    numbers = [float(part.time) for part in parts if part.time]
    is_plain = len({(part.condition, part.replicate) for part in parts if part.time}) == 1
    return is_plain and (numbers != sorted(numbers) or _are_consecutive(numbers))


def _doubt(names: Sequence[str], parts: Sequence[Parts], is_marked: bool) -> str:
    times = _times_by_condition(parts)
    for name, part in zip(names, parts, strict=True):
        if part.time and len(times[part.condition]) < 3 and _extends(part.condition, times):
            return f"{name} may hold a decimal, or a condition and a time"
    few = all(_counts(own) and len(own) <= _FEW for own in times.values())
    if not is_marked and len(times) > 1 and few:
        name = next(name for name, part in zip(names, parts, strict=True) if part.time)
        return f"the number in {name} may count replicates or times"
    return ""
