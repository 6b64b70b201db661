"""Examples that need no download: simulations of published models."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lagwire import simulation
from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries
from lagwire.datasets import wiring
from lagwire.datasets.dataset import Dataset
from lagwire.dynamics import trajectory

_SIMULATED = "This example is simulated, not measured"


def is_simulated(data: TimeSeries) -> bool:
    """Whether the data are those of a bundled example."""
    return any(note.startswith(_SIMULATED) for note in data.notes)


def _example(
    data: TimeSeries, truth: pd.DataFrame, origin: str, model: BooleanModel | None = None
) -> Dataset:
    # As a note, the credit follows the data into every result.
    credit = f"{_SIMULATED}: {origin}."
    return Dataset(data.replace(notes=[credit]), truth, credit, model)


@dataclass(frozen=True)
class _CellCycle:
    wiring: str
    authors: str
    decaying: tuple[str, ...]
    # The variables that are on as the cycle starts, and the states until it rests in G1.
    start: tuple[str, ...]
    points: int
    thresholds: dict[str, float] = field(default_factory=dict)

    def runs(self) -> Dataset:
        model = wiring.threshold_model(self.wiring, self.decaying, self.thresholds)
        data = simulation.boolean(model, series=200, points=4).data
        origin = f"runs from random states of the model of {self.authors}"
        return _example(data, wiring.edges(self.wiring), origin, model)

    def cycle(self) -> Dataset:
        model = wiring.threshold_model(self.wiring, self.decaying, self.thresholds)
        states = trajectory(model, self.start, steps=self.points - 1).to_numpy()
        data = TimeSeries(states, model.variables, times=np.arange(self.points) + 1)
        origin = f"one cell cycle of the model of {self.authors}"
        return _example(data, wiring.edges(self.wiring), origin, model)


_FISSION = _CellCycle(
    wiring.FISSION_YEAST,
    "Davidich and Bornholdt 2008",
    decaying=("Start", "SK", "Slp1", "PP"),
    start=("Start", "Ste9", "Rum1", "Wee1_Mik1"),
    points=10,
    thresholds={"Cdc2_Cdc13": -0.5, "Cdc2_Cdc13_active": 0.5},
)
_BUDDING = _CellCycle(
    wiring.BUDDING_YEAST,
    "Li et al. 2004",
    decaying=("Cln3", "Cln1_2", "Swi5", "Cdc20_Cdc14", "Mcm1_SFF"),
    start=("Cln3", "Cdh1", "Sic1"),
    points=13,
)


def _kinetics(wired: str, authors: str, **options: Any) -> Dataset:
    data, truth = simulation.kinetics(wiring.edges(wired), **options)
    origin = f"invented rate constants on the wiring of {authors}"
    return _example(data.replace(time_unit="min"), truth, origin)


# Switch-like genes, watched from varied starts.
_LIVELY = {"start": "random", "hill": 3, "step": 20, "noise": 0.5}

EXAMPLES: dict[str, Callable[[], Dataset]] = {
    "fission_yeast": _FISSION.runs,
    "fission_yeast_trajectory": _FISSION.cycle,
    "budding_yeast": _BUDDING.runs,
    "budding_yeast_trajectory": _BUDDING.cycle,
    "repressilator": partial(
        _kinetics,
        wiring.REPRESSILATOR,
        "Elowitz and Leibler 2000",
        **_LIVELY,
        threshold=0.2,
        perturbed=0,
        series=4,
        points=41,
    ),
    "irma": partial(
        _kinetics, wiring.IRMA, "Cantone et al. 2009", **_LIVELY, threshold=0.4, series=10
    ),
    "cell_cycle": partial(
        _kinetics, wiring.BUDDING_YEAST, _BUDDING.authors, **_LIVELY, threshold=0.4, series=20
    ),
}
