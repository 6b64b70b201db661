"""Inferelator's sheet, in which each sample names the one before it and the time since then."""

from collections import defaultdict

import pandas as pd

from lagwire.errors import InputError
from lagwire.reading.tables.table import Table, from_frame
from lagwire.reading.text.cells import is_missing


def timed(sheet: Table) -> Table:
    """The sheet with a series and a time for each sample. Any other sheet stays as it is."""
    if not (sheet.has("prevCol") and sheet.has("del.t")):
        return sheet
    named = sheet.find("condName") if sheet.has("condName") else 0
    names, previous = sheet.words(named).tolist(), sheet.words(sheet.find("prevCol")).tolist()
    steps, known = sheet.numbers(sheet.find("del.t")), set(names)
    following: dict[str, dict[str, float]] = defaultdict(dict)
    for row, (name, before) in enumerate(zip(names, previous, strict=True)):
        if is_missing(before):
            continue
        if before not in known or not steps[row] > 0:
            raise InputError(
                f"{sheet.name}: {name} follows {before} by {steps[row]:g}. "
                "Give it a prevCol that is in the sheet, and a del.t above 0."
            )
        following[before][name] = steps[row]
    later = {name for own in following.values() for name in own}
    # A course starts at each first sample, and again wherever a chain forks.
    forks = [(a, 0.0, b) for a in following if a not in later for b in following[a]]
    rows: list[tuple[str, str, float]] = []
    for before, time, name in forks:
        course = [(before, time)]
        while (step := following[before].pop(name, None)) is not None:
            course.append((name, time := time + step))
            before, (name, *others) = name, list(following[name]) or [""]
            forks += [(before, time, other) for other in others]
        rows += [(own, f"{course[0][0]} to {course[-1][0]}", at) for own, at in course]
    if not rows or any(following.values()):
        raise InputError(f"{sheet.name}: prevCol leads back to no first sample. Give one NA there.")
    frame = pd.DataFrame(rows, columns=["sample", "series", "time"])
    return from_frame(sheet.name, frame)
