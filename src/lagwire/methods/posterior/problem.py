"""All that a run of `posterior` starts from, and what its estimators return."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lagwire.core.fit import ContinuousModel
from lagwire.core.series import TimeSeries
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.logic.states import States
from lagwire.methods.posterior.collinear import CollinearGroups
from lagwire.methods.posterior.continuous.prepared import trusted
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.settings import Settings
from lagwire.methods.posterior.support import Support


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
