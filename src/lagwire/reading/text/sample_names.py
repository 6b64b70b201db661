"""Times, conditions and replicates inside sample names, such as `wt_15min_r2` or `alpha7`."""

import math
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from lagwire.errors import InputError, listing
from lagwire.reading.text.cells import is_number
from lagwire.reading.text.roles import AVERAGE, ERROR
from lagwire.reading.text.times import (
    BASELINE,
    END,
    START,
    UNIT,
    duration,
    is_clock,
    is_date,
    marked_time,
    two_origins,
)

_REPLICATE = re.compile(
    rf"{START}(?:(?:bio|tech)?(?:replicate|repl?)[ _.-]?(\d+|[a-z])|b?r(\d+)){END}", re.IGNORECASE
)
_ACCESSION = re.compile(r"(GS[ME]|[SED]R[RXS]|SAM[NED]A?)\d+")
# A number that is no dose.
_BARE = re.compile(rf"(?:(?<![^\s_])-)?\d++(?:\.\d+)?+(?! ?(?:[munpμ][Mg]|%|Gy){END})")
_DOTTED = re.compile(rf"(?<=\d)\.(\d+){END}")
_TRAILING_COUNT = re.compile(r"[ _.-]?([1-9]|1\d|[A-Fa-f])")
_STATISTIC, _AVERAGE, _HALF = (
    re.compile(rf"{START}({words}){END}", re.IGNORECASE)
    for words in (f"{ERROR}|p[ _.-]?val(ue)?|padj", AVERAGE, "am|pm")
)
_PLAIN_UNIT = re.compile(r"[^\W\d_]{2}|\d ?h", re.IGNORECASE)
_MEASURE = re.compile(
    rf"{START}(lfq|ibaq|intensity|peptides|counts?|tpm|[fr]pkm|cpm|area|height|ratio){END}",
    re.IGNORECASE,
)
_FIELDS = {
    "{time}": rf"(?P<time>-?\d+(?:[.,_p]\d+)? ?(?i:{UNIT})?)",
    "{condition}": "(?P<condition>.*?)",
    "{replicate}": "(?P<replicate>.+?)",
    "*": ".*?",
}
# Up to this many samples numbered 1, 2, 3 in each group are as likely replicates as times.
_FEW = 6


class Evidence(IntEnum):
    """How clearly something speaks of times. Readings of a table are weighed by these numbers."""

    NONE = 0
    NUMBERED = 1  # a1, a2, b1, b2
    COUNTED = 2  # t1, t2, t3
    LIKELY = 10  # a2, a4, a6
    CLEAR = 20  # a0, a5, a20
    MARKED = 25  # D3, D7, as well as miR-30d
    WORDED = 30  # E8.5, E9.5 under Time
    SURE = 45  # 0h, 2h
    NAMED = 60  # 0, 5 under Time


@dataclass(frozen=True)
class Parts:
    """One name, taken apart. `time` is empty if it has none."""

    time: str = ""
    condition: str = ""
    replicate: str = ""


@dataclass(frozen=True)
class Parsed:
    """All the names, taken apart. `doubt` says why they could mean something else."""

    parts: list[Parts]
    evidence: Evidence = Evidence.NONE
    doubt: str = ""


def read_sample_names(names: Sequence[str], pattern: str | None = None) -> Parsed:
    """Take the names apart by the user's pattern, or else by what they have in common."""
    if pattern:
        parts = _by_pattern(names, pattern)
        return Parsed(parts, Evidence.SURE if any(p.time for p in parts) else Evidence.NONE)
    names = [_ACCESSION.sub("", unicodedata.normalize("NFKC", name)) for name in names]
    names = _without_false_decimals(without_copy_numbers(names))
    if _most(is_date(name) or is_clock(name) for name in names):
        return Parsed([Parts(name) for name in names], Evidence.SURE)
    if _most(map(is_number, names)) and not any(map(marked_time, names)):
        return _plain_numbers([Parts(name if is_number(name) else "") for name in names])
    stems = [_split_replicate(name) for name in names]
    marked = [_split_marked(stem) for stem in stems]
    is_marked = _most(bool(p.time) or is_number(n) for p, n in zip(marked, names, strict=True))
    if is_marked:
        parts, doubt = _without_serials(_with_unmarked(marked, stems)), ""
    else:
        parts, doubt = _split_bare(stems)
    parts = _without_statistics(parts)
    times = [own for part in parts if (own := duration(part.time))]
    if not _most(bool(part.time) for part in parts) or len({part.time for part in parts}) < 2:
        return Parsed([])
    evidence = _evidence(parts)
    is_serial = evidence == Evidence.NUMBERED and not is_marked and _are_serial(parts)
    if is_serial or _are_identifiers([time for time, _ in times], 1000 if is_marked else 100):
        return Parsed([])
    if is_marked:
        # A lone letter marks genes' numbers too, unless those start at zero or stand alone.
        is_sure = min(time for time, _ in times) <= 0 or any(
            _PLAIN_UNIT.search(p.time) or (p.time[:1].isdigit() and not p.condition) for p in parts
        )
        is_likely = evidence != Evidence.NUMBERED or any(unit for _, unit in times)
        evidence = (
            (Evidence.SURE if is_sure else Evidence.MARKED) if is_likely else Evidence.COUNTED
        )
    return Parsed(parts, evidence, doubt or _doubt(names, parts, is_marked))


def _plain_numbers(parts: list[Parts]) -> Parsed:
    """Numbers alone are times if they look like a design, and not like labels or measurements."""
    words = list(dict.fromkeys(part.time for part in parts if duration(part.time)))
    times = [own[0] for own in map(duration, words) if own]
    is_ordered = words == sorted(words) or sorted(times) in (times, times[::-1])
    evidence = _evidence(parts)
    is_designed = is_ordered or (evidence > Evidence.NUMBERED and not any(t % 0.25 for t in times))
    if _are_identifiers(times, 100) or not is_designed:
        doubt = f"{listing(words, 3)} look more like sample numbers or measurements than times"
        return Parsed(parts, Evidence.LIKELY, doubt)
    raised = {Evidence.CLEAR: Evidence.SURE, Evidence.LIKELY: Evidence.CLEAR}
    return Parsed(parts, raised.get(evidence, evidence))


def _are_identifiers(numbers: Sequence[float], large: int) -> bool:
    """Whether whole numbers lie far from zero with no round step. Years are times all the same."""
    low, high = min(numbers, default=0), max(numbers, default=0)
    if low <= 0 or any(number % 1 for number in numbers) or 1800 < low <= high < 2100:
        return False
    step, factor = (math.gcd(*(int(own - start) for own in numbers)) for start in (low, 0))
    middle = statistics.median(numbers)
    is_far = middle >= 1000 or (low >= large and low > (high - low) / 4)
    return (step == 1 and is_far) or (factor < 5 and middle >= 10_000)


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


def _without_false_decimals(names: list[str]) -> list[str]:
    """In `T0.1, T0.2, T15.1, T15.2`, what follows the dot counts, as no fraction would."""
    found = [match for name in names if (match := _DOTTED.search(name))]
    stems = {match.string[: match.start()] for match in found}
    counts = {float(match[1]) for match in found}
    is_count = len(found) > 0.9 * len(names) and 1 < len(stems) < len(found) and len(counts) > 1
    is_count = is_count and _counts(counts) and all(match[1][0] != "0" for match in found)
    return [_DOTTED.sub(r"_\1", name) for name in names] if is_count else names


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
    if not (match := marked_time(name)):
        return stem
    after = _TRAILING_COUNT.fullmatch(name, match.end())
    if after and not stem.replicate:
        return Parts(match[0], _cut(name[: after.start()], match), after[1])
    rest = _split_replicate(_cut(name, match))
    return Parts(match[0], rest.condition, stem.replicate or rest.replicate)


def _with_unmarked(marked: list[Parts], stems: list[Parts]) -> list[Parts]:
    """Among `wt_30min` and `wt_1h`, `wt_0` or `wt_pre` is a time too."""
    conditions = {part.condition for part in marked if part.time}
    parts = list(marked)
    for place, stem in enumerate(stems):
        numbers = list(BASELINE.finditer(stem.condition)) or list(_BARE.finditer(stem.condition))
        if not marked[place].time and numbers:
            condition = _cut(stem.condition, numbers[-1])
            if condition in conditions:
                parts[place] = Parts(numbers[-1][0], condition, stem.replicate)
    return parts


def _without_statistics(parts: list[Parts]) -> list[Parts]:
    """`2h_sd` is no sample beside `2h` or `2h_mean`, and nor is `2h_mean` beside `2h_r1`."""
    conditions = {part.condition for part in parts if part.time}

    def stems(words: re.Pattern[str]) -> dict[str, str]:
        return {own: _cut(own, match) for own in conditions if (match := words.search(own))}

    means = stems(_AVERAGE)
    left = {
        own for own, stem in stems(_STATISTIC).items() if stem in {*conditions, *means.values()}
    }
    left |= {own for own, stem in means.items() if stem in conditions}
    return [Parts() if part.condition in left else part for part in parts]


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
        return Evidence.CLEAR if longest[0] == 0 else Evidence.LIKELY
    return Evidence.NUMBERED


def _are_serial(parts: Sequence[Parts]) -> bool:
    """Whether the numbers only identify samples, as in `s1, s2, s3` or `P12, P7, P30`."""
    numbers = [float(part.time) for part in parts if part.time]
    is_plain = len({(part.condition, part.replicate) for part in parts if part.time}) == 1
    return is_plain and (numbers != sorted(numbers) or _are_consecutive(numbers))


def _is_age(name: str, time: str) -> bool:
    """Whether the time follows a word directly, as in `E12` and unlike in `E1_12h`."""
    return bool(time and re.search(rf"[^\W\d_] ?{re.escape(time)}", name))


def _doubt(names: Sequence[str], parts: Sequence[Parts], is_marked: bool) -> str:
    times = _times_by_condition(parts)
    for name, part in zip(names, parts, strict=True):
        if part.time and len(times[part.condition]) < 3 and _extends(part.condition, times):
            return f"{name} may hold a decimal, or a condition and a time"
    # Conditions may be called E and P too, but then they share their times.
    ages = [n for n, part in zip(names, parts, strict=True) if _is_age(n, part.time)]
    if len(set(map(frozenset, times.values()))) > 1 and (reason := two_origins(ages)):
        return reason
    halves = [
        n for n, p in zip(names, parts, strict=True) if _HALF.search(n) and not _HALF.search(p.time)
    ]
    if len({match.lower() for name in halves for match in _HALF.findall(name)}) > 1:
        return f"{halves[0]} may hold a time of day"
    measures = {tuple(_MEASURE.findall(own.lower())): own for own in times}
    if len(measures) > 1:
        return f"{listing(measures.values(), 3)} look like measures of the same samples"
    few = all(_counts(own) and len(own) <= _FEW for own in times.values())
    if not is_marked and len(times) > 1 and few:
        name = next(name for name, part in zip(names, parts, strict=True) if part.time)
        return f"the number in {name} may count replicates or times"
    return ""
