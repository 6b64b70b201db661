"""Say what a data set holds, and what it can support."""

import math
from typing import Any

import numpy as np

from lagwire.core.outliers import wild_note
from lagwire.core.series import TimeSeries
from lagwire.errors import counted, listing

_MOST_REGULATORS = 10
# Regression's rule of thumb for the observations that each coefficient needs.
_PER_COEFFICIENT = 10
# Below about this many transitions, the default method calls the data too few.
_FEW, _FEW_PER_NAT = 19, 5


def one_line(data: TimeSeries) -> str:
    """The data in a sentence, with enough names and times to show a misreading."""
    measured, inputs = _measured(data), data.design.inputs
    kind = "0/1 variable" if data.is_binary else "variable"
    parts = [f"{counted(len(measured), kind)} ({listing(measured, 3)})"]
    parts += [f"{counted(len(inputs), 'input')} ({listing(inputs, 3)})"] * bool(inputs)
    courses = {name: n for name, n in zip(data.series, data.lengths, strict=True) if n > 1}
    names = f" ({listing(courses, 3)})" if len(courses) > 1 else ""
    parts.append(f"{len(courses):,} series{names} of {span([*courses.values()] or 0)} time points")
    if where := data.layout.get("time_from"):
        parts[-1] += f" at {some_times(np.unique(data.times), data.time_unit)} from {where}"
    if max(sizes := np.ravel(_replicates(data))) > 1:
        parts.append(f"{span(sizes)} samples a point")
    if gaps := np.count_nonzero(np.isnan(data.values)):
        parts.append(counted(int(gaps), "missing value"))
    return f"Read {data.source or 'the data'}: {'; '.join(parts)}."


def some_times(times: Any, unit: str | None, most: int = 7) -> str:
    """`0, 5, 10 min`, or of more times the first few and the last."""
    words = [f"{time:.6g}" for time in (times if len(times) <= most else times[: most // 2 + 1])]
    words += ["...", f"{times[-1]:.6g}"] * (len(times) > most)
    return f"{', '.join(words)} {unit or ''}".strip()


def _measured(data: TimeSeries) -> list[str]:
    return [name for name, own in zip(data.variables, data.is_input, strict=True) if not own]


def _replicates(data: TimeSeries) -> list[list[int]]:
    """For each series, the fewest and the most samples behind one of its time points."""
    if data.design.replicates is None:
        return [[1, 1]] * len(data.lengths)
    sizes = np.split(data.design.replicates.max(axis=1).clip(1), np.cumsum(data.lengths)[:-1])
    return [[int(own.min()), int(own.max())] for own in sizes]


def span(numbers: Any, form: str = ",") -> str:
    """`3`, or `3 to 5`."""
    low, high = (format(end, form) for end in (np.min(numbers), np.max(numbers)))
    return low if low == high else f"{low} to {high}"


def describe(data: TimeSeries) -> dict[str, Any]:
    """All that `lagwire inspect` shows, in values that JSON can hold."""
    gaps = np.isnan(data.values)
    ends = np.cumsum(data.lengths)[:-1]
    series = zip(
        data.series,
        np.split(data.times, ends),
        _replicates(data),
        np.split(gaps, ends),
        strict=True,
    )
    return {
        "source": data.source,
        "layout": dict(data.layout),
        "variables": len(measured := _measured(data)),
        "variable_names": measured,
        "inputs": list(data.design.inputs),
        "display_names": dict(data.display_names),
        "binary": data.is_binary,
        "series_lengths": list(data.lengths),
        "series": [
            {"name": name, "times": times.tolist(), "replicates": sizes, "missing": int(own.sum())}
            for name, times, sizes, own in series
        ],
        "time_unit": data.time_unit,
        "even": data.is_even,
        "transitions": len(data.steps),
        "missing": int(gaps.sum()),
        "with_gaps": [data.variables[column] for column in np.flatnonzero(gaps.any(axis=0))],
        "constant": [data.variables[column] for column in np.flatnonzero(data.constant)],
        "supports": _supports(data),
        "notes": list(data.notes),
    }


def _supports(data: TimeSeries) -> list[str]:
    """A rough guide, from the least that it takes to pick k regulators out of n variables."""
    transitions, varying = len(data.steps), int(np.count_nonzero(~data.constant))
    if varying < 2:
        return ["Fewer than two variables vary, so there is no edge to find."]

    def needed(count: int) -> float:
        # The bits that name a rule and its inputs, or the threshold of sparse regression.
        if data.is_binary:
            return float(2**count + count * math.log2(varying))
        return count * max(2 * math.log(varying), _PER_COEFFICIENT)

    counts = range(1, min(varying, _MOST_REGULATORS) + 1)
    most = sum(needed(count) <= transitions for count in counts)
    have = f"{counted(transitions, 'transition')} for {varying:,} varying variables"
    if transitions < _FEW + _FEW_PER_NAT * math.log(varying):
        most = 0
    if most == len(counts):
        verdicts = [f"{have}: enough to look for several regulators of each."]
    elif most:
        verdicts = [f"{have}: at best about {counted(most, 'regulator')} of each; less with noise."]
    else:
        verdicts = [f"{have}: too few for any but strong effects. Expect few edges or none."]
    if most < 3 and varying > transitions:
        verdicts.append("Narrow the search with `variables=`, `most_variable=` or `regulators=`.")
    verdicts += filter(None, [wild_note(data)])
    verdicts.append(f"The series allow lags of up to {counted(max(data.lengths) - 1, 'step')}.")
    if not data.with_skipped_rows().is_even:
        verdicts.append(
            "The steps are uneven. The default method uses the times; most others count each "
            "step as one, unless you give `resample=`."
        )
    return verdicts
