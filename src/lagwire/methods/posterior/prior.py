"""A prior network as people have it, turned into rows of source, target and what is claimed."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lagwire.engine.job import Job
from lagwire.errors import InputError, counted, listing
from lagwire.formats.edge_lists import read_edges

_WORDS = {"required": np.inf, "forbidden": 0.0}
# A regulator that was not measured shows only through so many of its targets.
_FEWEST_TARGETS = 3


def opened(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options with the prior as a table, so that a saved result holds it."""
    if options["prior"] is None:
        return dict(options)
    try:
        table = read_edges(options["prior"], options["prior_sheet"])
    except InputError as error:
        raise InputError(str(error).replace("`sheet=`", "`prior_sheet=`")) from None
    if table.attrs.get("notes") and "weight" in table.select_dtypes("number"):
        # A matrix's cells are strengths or signs, and no odds.
        table = table.assign(sign=np.sign(table.pop("weight")))
    return {**options, "prior": table, "prior_sheet": None}


def claims(job: Job, prior: pd.DataFrame) -> pd.DataFrame:
    """The edges among the job's variables. `weight` multiplies the odds; NaN marks a known edge.

    A known regulator that was not measured joins the job's variables.
    """
    for note in prior.attrs.get("notes", ()):
        job.note(note)
    prior = prior.rename(columns=lambda name: str(name).strip().lower())
    table = prior[["source", "target"]].astype(str).assign(weight=_weights(job, prior))
    signs = pd.to_numeric(prior.get("sign", prior.get("weight", table["weight"])), errors="coerce")
    table["sign"] = np.where(signs < 0, -1, 1)
    if table.empty:
        return table
    spelt = _spellings(job)
    for end in ("source", "target"):
        names = table[end].unique()
        table[end] = table[end].map({n: spelt.get(n, spelt.get(n.casefold(), n)) for n in names})
    table = table.drop_duplicates(["source", "target", "weight"])
    for source, target, *_ in table[table.duplicated(["source", "target"])].to_numpy()[:1]:
        raise InputError(f"The prior gives {source} -> {target} two weights. Keep one.")
    names = pd.Index(pd.concat([table["source"], table["target"]]).unique())
    if not (matched := names.isin(job.data.variables)).any():
        raise InputError(
            f"None of the variables of the prior ({listing(names)}) is in the data. Use the data's "
            f"names, such as {listing(job.data.variables, 3)}, or give `display_names=`."
        )
    rows = len(table)
    table = table[table["target"].isin(job.data.variables)]
    unmeasured = table.loc[
        table["weight"].isna() & ~table["source"].isin(job.data.variables), "source"
    ]
    sizes = unmeasured.value_counts() * (not job.data.is_binary)
    job.add_unmeasured(added := sorted(sizes.index[sizes >= _FEWEST_TARGETS]))
    table = table[table["source"].isin(job.data.variables)]
    if not matched.all() or table["weight"].isna().any():
        note = f"Of the prior's {counted(len(names), 'name')}, {matched.sum():,} are in the data"
        note += f"; {len(added):,} more are regulators, seen through their targets" * bool(added)
        left = names[~matched].difference(added, sort=False)
        note += f". Left out: {counted(rows - len(table), 'edge')}, with {listing(left)}" * bool(
            len(left)
        )
        job.note(f"{note}.")
    return table


def _spellings(job: Job) -> dict[str, str]:
    """The variable that a name, a display name, or either in any letter case stands for."""
    pairs = [(name, name) for name in job.data.variables]
    pairs += [(shown, name) for name, shown in job.data.display_names.items()]
    folded = {(word.casefold(), name) for word, name in pairs}
    uses = Counter(word for word, _ in folded)
    clear = {word: name for word, name in folded if uses[word] == 1}
    return clear | {name: name for name in job.data.variables}


def _weights(job: Job, prior: pd.DataFrame) -> pd.Series:
    if "weight" not in prior:
        return pd.Series(np.nan, prior.index)
    given = prior["weight"].fillna("").astype(str).str.strip().str.lower()
    # A comma is a decimal mark, unless it could be separating thousands.
    written = given.str.replace(r",(?!\d{3}$)", ".", regex=True)
    numbers = pd.to_numeric(written.map(lambda word: _WORDS.get(word, word)), errors="coerce")
    for row in np.flatnonzero(numbers.isna() & (given != ""))[:1]:
        raise InputError(
            f"Row {row + 1} of the prior has the weight {given.iloc[row]!r}. Give `required`, "
            "`forbidden`, or a number such as 2.5, or drop the column to list known edges."
        )
    is_number = numbers.notna() & ~given.isin(_WORDS) & (numbers != 0)
    if not is_number.any():
        return numbers
    # As odds, 1 would change nothing and -1 is impossible.
    if (numbers < 0).any() or (numbers[is_number] == 1).all():
        job.note("The prior's weights are taken as marks of known edges, and not as odds.")
        return numbers.mask(is_number)
    job.note(
        "The prior's weights are taken to multiply the edges' odds. If they are confidences, "
        "drop the column, and lagwire learns how far to trust the edges."
    )
    return numbers
