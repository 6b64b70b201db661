"""What the user knows beforehand: which edges are possible, likely or sure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.engine.job import Job
from lagwire.errors import InputError
from lagwire.methods.posterior.prior import claims

# Log odds that no evidence outweighs. Infinity would not survive the search's sums.
REQUIRED = 1e6
# Where weights multiply, a required edge has this one.
MOST_LOG_WEIGHT = 10


@dataclass(frozen=True)
class Knowledge:
    """In the job's order of variables.

    Attributes
    ----------
    targets
        The variables that vary and are not known inputs.
    sources
        The variables that evidence is kept on: the possible sources, and the perturbed ones.
    valueless
        Possible sources that are no candidates, as they do not vary or were not measured.
    edge_sources, edge_targets, edge_log_weights
        The edges whose odds the user set.
    known_sources, known_targets, known_signs
        The edges that the user only listed. How far to trust those is learnt. No sign is 1.
    """

    targets: Ints
    candidates: Flags
    sources: Ints
    valueless: Flags
    edge_sources: Ints
    edge_targets: Ints
    edge_log_weights: Floats
    known_sources: Ints
    known_targets: Ints
    known_signs: Ints

    def places(self, variables: Ints) -> Ints:
        """Where these stand among the `sources`."""
        return np.searchsorted(self.sources, variables)

    def log_weights(self, targets: Ints, sources: Ints, *, self_edges: bool = False) -> Floats:
        """Targets x sources, both in rising order: what to add to the log prior odds.

        It is `-inf` where the edge is ruled out, and `REQUIRED` where it is required.
        """
        weights = np.zeros((len(targets), len(sources)))
        edges, cells = _cells(targets, sources, self.edge_targets, self.edge_sources)
        weights[cells] = self.edge_log_weights[edges]
        weights[:, ~(self.candidates | self.valueless)[sources]] = -np.inf
        if not self_edges:
            weights[_cells(targets, sources, targets, targets)[1]] = -np.inf
        return weights

    def known(self, targets: Ints) -> tuple[Flags, tuple[Ints, Ints]]:
        """Which known edges go into these targets, and their cells in targets x `sources`."""
        return _cells(targets, self.sources, self.known_targets, self.known_sources)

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


def _cells(rows: Ints, columns: Ints, row: Ints, column: Ints) -> tuple[Flags, tuple[Ints, Ints]]:
    """Which pairs of labels are in a table with these sorted labels, and where."""
    down, along = np.searchsorted(rows, row), np.searchsorted(columns, column)
    found = (np.append(rows, -1)[down] == row) & (np.append(columns, -1)[along] == column)
    return found, (down[found], along[found])


def gather(job: Job, prior: pd.DataFrame | None) -> Knowledge:
    """Check the user's knowledge against the data."""
    empty = pd.DataFrame({"source": [], "target": [], "weight": [], "sign": []})
    table = empty if prior is None else claims(job, prior)
    targets = job.targets[~job.data.is_input[job.targets]]
    sources, into = (job.data.columns(table[end]) for end in ("source", "target"))
    weights = table["weight"].to_numpy(dtype=np.float64)
    is_known = np.isnan(weights)
    with np.errstate(divide="ignore"):
        log_weights = np.minimum(np.log(weights[~is_known]), REQUIRED)
    # These have no course of their own, but show in what they do to others.
    valueless = np.count_nonzero(job.data.held, axis=0) > 0
    valueless[sources[is_known]] = True
    valueless &= job.data.constant & (not job.data.is_binary)
    if (regulators := job.provenance.options.get("regulators")) is not None:
        valueless &= np.isin(job.data.variables, regulators)
    possible = job.candidates[sources] & np.isin(into, targets)
    for edge in np.flatnonzero((weights == np.inf) & ~possible)[:1]:
        source, target = job.names([sources[edge], into[edge]])
        raise InputError(
            f"The prior requires {source} -> {target}, but one of the two is constant, or "
            "`regulators=` or `inputs=` rules the edge out. Drop that row, or change the option."
        )
    usable = is_known & (job.candidates | valueless)[sources] & np.isin(into, targets)
    usable &= (sources != into) | job.data.is_binary
    perturbed = job.data.columns([each.variable for each in job.data.design.perturbations])
    return Knowledge(
        targets,
        job.candidates,
        np.union1d(np.flatnonzero(job.candidates | valueless), perturbed),
        valueless,
        sources[~is_known],
        into[~is_known],
        log_weights,
        sources[usable],
        into[usable],
        table["sign"].to_numpy(dtype=np.int64)[usable],
    )
