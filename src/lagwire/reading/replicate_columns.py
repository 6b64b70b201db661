"""Tables with a column for each replicate of each variable, as Prism saves them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lagwire.reading.labels import Samples
from lagwire.reading.words import Words, occurrence

_REPLICATE = re.compile(r"(.+?)(?::Y|[ _.-](?:rep|replicate)[ _.-]?)(\d+)", re.IGNORECASE)


def replicated(header: Sequence[str]) -> list[str]:
    """Each column's variable, if the columns are `A_rep1, A_rep2`, `A:Y1, A:Y2` or `A, , B, `."""
    if all(map(_REPLICATE.fullmatch, header)):
        names = [_REPLICATE.sub(r"\1", name) for name in header]
        return names if 1 < len(set(names)) < len(names) else []
    names = list(header)
    for place in range(1, len(names)):
        names[place] = names[place] or names[place - 1]
    sizes = Counter(names).values()
    return names if names[0] and len(sizes) > 1 and min(sizes) == max(sizes) > 1 else []


def stacked(samples: Samples, names: list[str]) -> Samples:
    """A sample for each replicate, side by side with the others of its row."""
    variables = Words.of(names)
    replicate = occurrence(variables.codes)
    values = np.full((len(samples.values), replicate.max() + 1, len(variables.levels)), np.nan)
    values[:, replicate, variables.codes] = samples.values
    rows, place = np.divmod(np.arange(values.shape[0] * values.shape[1]), values.shape[1])
    blank = samples.after_blank
    return replace(
        samples,
        values=values.reshape(len(rows), -1),
        variables=variables.levels,
        labels=samples.labels.take(rows),
        after_blank=None if blank is None else blank[rows] & (place == 0),
    )
