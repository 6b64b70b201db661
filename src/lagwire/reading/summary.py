"""Say what a data set holds, and what it can support."""

import math
from typing import Any

import numpy as np

from lagwire.core.series import TimeSeries
from lagwire.errors import counted
from lagwire.reading.assemble import replicates_of

_MOST_REGULATORS = 10
# Regression's rule of thumb for the observations that each coefficient needs.
_PER_COEFFICIENT = 10
# Below about this many transitions, the default method calls the data too few.
_FEW, _FEW_PER_NAT = 19, 5


def one_line(data: TimeSeries) -> str:
    """The data in a sentence."""
    unit = f" {data.time_unit}" if data.time_unit else ""
    parts = [
        counted(len(data.variables), "0/1 variable" if data.is_binary else "variable"),
        f"{len(data.lengths):,} series of {span(data.lengths)} time points",
    ]
    if data.layout.get("time_from"):
        steps = f"{data.step:.4g}" if data.is_even else span(data.steps, ".4g")
        parts.append(f"steps of {steps}{unit} from {data.layout['time_from']}")
    if max(sizes := np.ravel(replicates_of(data))) > 1:
        parts.append(f"{span(sizes)} samples a point")
    if gaps := np.count_nonzero(np.isnan(data.values)):
        parts.append(counted(int(gaps), "missing value"))
    return f"Read {data.source or 'the data'}: {', '.join(parts)}."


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
        replicates_of(data),
        np.split(gaps, ends),
        strict=True,
    )
    return {
        "source": data.source,
        "layout": dict(data.layout),
        "variables": len(data.variables),
        "variable_names": list(data.variables),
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
    verdicts.append(f"The series allow lags of up to {counted(max(data.lengths) - 1, 'step')}.")
    if not data.with_skipped_rows().is_even:
        verdicts.append(
            "The steps are uneven. The default method uses the times; most others count each "
            "step as one, unless you give `resample=`."
        )
    return verdicts
