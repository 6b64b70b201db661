"""All that a run of `posterior` starts from, and what its estimators return."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lagwire.arrays import Singles
from lagwire.core.fit import ContinuousModel
from lagwire.core.series import TimeSeries
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.logic.states import States
from lagwire.methods.posterior.collinear import CollinearGroups
from lagwire.methods.posterior.continuous.prepared import Prepared, prepare, trusted
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.settings import Settings
from lagwire.methods.posterior.support import Support
from lagwire.numerics.deconfounding import half_ranked


@dataclass(frozen=True)
class Problem:
    job: Job
    knowledge: Knowledge
    settings: Settings

    @cached_property
    def data(self) -> TimeSeries:
        """Continuous data, as far as they count as evidence."""
        return trusted(self.job.data)

    @cached_property
    def whole(self) -> Prepared:
        """Those on the model's scale, with the steady samples too."""
        return prepare(self.data, 1, self.settings)

    @cached_property
    def ranked(self) -> Singles:
        """What correlations at the same time are taken of."""
        return half_ranked(self.whole.levels)

    @cached_property
    def collinear(self) -> CollinearGroups:
        return CollinearGroups.among(self.job.data, self.knowledge)

    @cached_property
    def states(self) -> States:
        return States.of(self.job.data)


@dataclass(frozen=True)
class Estimate:
    """What either kind of data gives."""

    edges: list[Links] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    fit: ContinuousModel | None = None
    why_empty: str = ""
    support: Support | None = None
    steps: float | None = None  # the independent ones, if those are not all
