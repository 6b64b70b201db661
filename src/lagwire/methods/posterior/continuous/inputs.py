"""What a round of search starts from."""

from dataclasses import dataclass

from lagwire.arrays import Ints
from lagwire.methods.posterior.continuous.basis import Expansion
from lagwire.methods.posterior.continuous.families.base import Family
from lagwire.methods.posterior.continuous.families.regulators import Regulators
from lagwire.methods.posterior.continuous.fits import TargetFits
from lagwire.methods.posterior.continuous.hubs import Hubs
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.knowledge import Knowledge


@dataclass(frozen=True)
class Round:
    prepared: Prepared
    knowledge: Knowledge
    sources: Ints  # the variables that may regulate
    expansion: Expansion
    families: list[Family]
    hubs: Hubs | None
    design_effect: float
    seeds: Ints
    kept_candidates: int
    max_regulators: int
    chains: int
    is_last: bool

    @property
    def regulators(self) -> Regulators:
        return next(family for family in self.families if isinstance(family, Regulators))


@dataclass(frozen=True)
class Batch:
    """Targets, with their fits of the round before. A worker is sent only those of its chunks."""

    targets: Ints
    earlier: TargetFits | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, part: slice) -> Batch:
        return Batch(self.targets[part], self.earlier and self.earlier.of(part))
