"""What the user knows beforehand: which edges are possible, likely or sure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.engine.job import Job
from lagwire.engine.links import allowed_sources
from lagwire.errors import InputError, listing

# Log odds that no evidence outweighs. Infinity would not survive the search's sums.
REQUIRED = 1e6
# Where weights multiply, a required edge has this one.
MOST_LOG_WEIGHT = 10
_WORDS = {"required": np.inf, "forbidden": 0.0}


@dataclass(frozen=True)
class Knowledge:
    """In the job's order of variables.

    Attributes
    ----------
    targets
        The variables that vary and are not known inputs.
    """

    targets: Ints
    candidates: Flags
    edge_sources: Ints
    edge_targets: Ints
    edge_log_weights: Floats

    def log_weights(self, targets: Ints, *, self_edges: bool = False) -> Floats:
        """What to add to each source's log prior odds, in a row per target.

        It is `-inf` where the source is ruled out, and `REQUIRED` where it is required.
        """
        weights = np.zeros((len(targets), len(self.candidates)))
        rows, edges = np.nonzero(targets[:, None] == self.edge_targets)
        weights[rows, self.edge_sources[edges]] = self.edge_log_weights[edges]
        weights[~allowed_sources(targets, self.candidates, self_edges=self_edges)] = -np.inf
        return weights

    def weights(self, sources: Ints, targets: Ints) -> Floats:
        """What multiplies the prior odds of each of these edges. The two arrays broadcast."""
        size = len(self.candidates)
        listed = pd.Series(self.edge_log_weights, self.edge_sources * size + self.edge_targets)
        keys = sources * size + targets
        logs = listed.reindex(keys.ravel(), fill_value=0).to_numpy().reshape(keys.shape)
        is_possible = self.candidates[sources] & np.isin(targets, self.targets)
        return np.asarray(np.exp(logs.clip(max=MOST_LOG_WEIGHT)) * is_possible)

    @property
    def most_required(self) -> int:
        """The largest number of required sources that any target has."""
        required = self.edge_targets[self.edge_log_weights == REQUIRED]
        return int(np.bincount(required, minlength=1).max())


def gather(job: Job, prior: pd.DataFrame | None) -> Knowledge:
    """Check the user's knowledge against the data."""
    targets = job.targets[~job.data.is_input[job.targets]]
    knowledge = Knowledge(targets, job.candidates, *_edges(job, prior))
    sources, into = knowledge.edge_sources, knowledge.edge_targets
    possible = job.candidates[sources] & np.isin(into, targets)
    for edge in np.flatnonzero((knowledge.edge_log_weights == REQUIRED) & ~possible)[:1]:
        source, target = job.names([sources[edge], into[edge]])
        raise InputError(
            f"The prior requires {source} -> {target}, but one of the two is constant, or "
            "`regulators=` or `inputs=` rules the edge out. Drop that row, or change the option."
        )
    return knowledge


def _edges(job: Job, prior: pd.DataFrame | None) -> tuple[Ints, Ints, Floats]:
    if prior is None:
        return np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int64), np.empty(0)
    table = prior.rename(columns=lambda name: str(name).strip().lower())
    if not {"source", "target", "weight"} <= set(table.columns):
        raise InputError(
            f"The prior has the columns {listing(prior.columns)}. It needs source, target and "
            "weight: `required`, `forbidden`, or a number that multiplies the edge's prior odds."
        )
    table = table.astype({"source": str, "target": str})
    given = table["weight"].astype(str).str.strip().str.lower()
    # A comma is a decimal mark, unless it could be separating thousands.
    written = given.str.replace(r",(?!\d{3}$)", ".", regex=True)
    weights = pd.to_numeric(written.map(lambda word: _WORDS.get(word, word)), errors="coerce")
    for row in np.flatnonzero(~(weights >= 0))[:1]:
        raise InputError(
            f"Row {row + 1} of the prior has the weight {given.iloc[row]!r}. "
            "Give `required`, `forbidden`, or a number of 0 or more, such as 2.5."
        )
    table = table.assign(weight=weights)[["source", "target", "weight"]].drop_duplicates()
    for source, target, _ in table[table.duplicated(["source", "target"])].to_numpy()[:1]:
        raise InputError(f"The prior gives {source} -> {target} two weights. Keep one.")
    if len(table):
        job.among([*table["source"], *table["target"]], "variables of the prior")
    table = table[table[["source", "target"]].isin(job.data.variables).all(axis="columns")]
    with np.errstate(divide="ignore"):
        log_weights = np.minimum(np.log(table["weight"].to_numpy(dtype=np.float64)), REQUIRED)
    return job.data.columns(table["source"]), job.data.columns(table["target"]), log_weights
