"""Attractors in words."""

import math
from decimal import Decimal
from fractions import Fraction
from itertools import compress

from lagwire.dynamics.found import Attractor, Attractors
from lagwire.errors import counted, listing

_MOST_ATTRACTORS, _MOST_ALTERNATIVES, _MOST_NAMES, _MOST_STEPS = 20, 5, 30, 36
_LARGEST_IN_FULL = 10**12


def verdict(result: Attractors) -> str:
    """One sentence on what was found, and on whether that is all."""
    fixed = sum(attractor.size == 1 for attractor in result)
    cyclic = "cycle" if result.update == "synchronous" else "oscillating attractor"
    counts = {"fixed point": fixed, cyclic: len(result) - fixed}
    kinds = " and ".join(counted(count, kind) for kind, count in counts.items() if count)
    if not kinds:
        return f"Partial result: no attractor was found under {result.update} updates."
    if not result.complete:
        return f"Partial result: {kinds} under {result.update} updates. There may be more."
    return f"Under {result.update} updates the model has {kinds}, and no other attractor."


def described(result: Attractors) -> str:
    """A paragraph for each of the leading attractors."""
    paragraphs = []
    for attractors, first, most, title in (
        (result.found, 1, _MOST_ATTRACTORS, "Attractor {}"),
        (result.alternatives, len(result) + 1, _MOST_ALTERNATIVES, "Only in drawn models, {}"),
    ):
        for number, attractor in enumerate(attractors[:most], first):
            heading = f"{title.format(number)}: {', '.join(_facts(attractor, result))}"
            paragraphs.append("\n  ".join([heading, *_pattern(attractor, result)]))
        if len(attractors) > most:
            paragraphs.append(f"... and {len(attractors) - most:,} more, which the table has.")
    return "\n\n".join(paragraphs)


def _facts(attractor: Attractor, result: Attractors) -> list[str]:
    kind = "cycle of" if result.update == "synchronous" else "oscillation among"
    facts = ["fixed point" if attractor.size == 1 else f"{kind} {_large(attractor.size)} states"]
    basin = f"{100 * attractor.basin:.3g}%"
    if math.isnan(attractor.basin):
        pass
    elif attractor in result.alternatives:
        facts.append(f"mean basin {basin}")
    elif result.sampled:
        facts.append(f"basin about {basin}" if attractor.basin else "reached by no sampled start")
    else:
        states = round(Fraction(attractor.basin) * result.starts)
        facts.append(f"basin {basin} ({_large(states)} of {_large(result.starts)} states)")
    if attractor.support is not None:
        facts.append(f"in {round(attractor.support * result.draws)} of {result.draws} drawn models")
    return facts


def _pattern(attractor: Attractor, result: Attractors) -> list[str]:
    on = listing(compress(result.variables, attractor.activity == 1), _MOST_NAMES) or "nothing"
    if attractor.size == 1:
        return [f"on: {on}"]
    varies = (attractor.activity > 0) & (attractor.activity < 1)
    names = list(compress(result.variables, varies))
    if result.update == "asynchronous" or attractor.size > _MOST_STEPS or len(names) > _MOST_NAMES:
        return [f"always on: {on}", f"oscillating: {listing(names, _MOST_NAMES)}"]
    width = max(map(len, names))
    return [f"always on: {on}"] + [
        f"{name:{width}}  {' '.join('1' if value else '.' for value in values)}"
        for name, values in zip(names, attractor.states[:, varies].T, strict=True)
    ]


def _large(number: int) -> str:
    return f"{number:,}" if number < _LARGEST_IN_FULL else f"{Decimal(number):.3g}"
