"""All that a run of `posterior` starts from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from lagwire.engine.job import Job
from lagwire.logic.states import States
from lagwire.methods.posterior.collinear import CollinearGroups
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.settings import Settings


@dataclass(frozen=True)
class Problem:
    job: Job
    knowledge: Knowledge
    settings: Settings

    @cached_property
    def collinear(self) -> CollinearGroups:
        return CollinearGroups.among(self.job.data, self.knowledge)

    @cached_property
    def states(self) -> States:
        return States.of(self.job.data)
