"""The columns that say what was perturbed in each sample."""

import re
from collections.abc import Collection, Iterator

from lagwire.core.design import Perturbation

_HEADING = re.compile(r"(knock.?out|knock.?down|over.?express(ion|ed))s?", re.IGNORECASE)


def names_perturbations(heading: str) -> bool:
    return bool(_HEADING.fullmatch(heading))


def names_in(cell: str, variables: Collection[str]) -> list[str]:
    """The names in a cell, with commas between several. A variable's own name may hold one."""
    parts = [cell] if cell in variables else map(str.strip, re.split("[,;+]", cell))
    return [part for part in parts if part]


def perturbations(
    series: str, heading: str, cell: str, variables: Collection[str]
) -> Iterator[Perturbation]:
    """Those that a cell names. Any other word, such as `WT`, names none."""
    for name in names_in(cell, variables):
        if name in variables:
            yield Perturbation(series, name, as_measured="out" not in heading.lower())
