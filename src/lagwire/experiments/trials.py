"""Run methods for an experiment, and tabulate their scores."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.engine.quiet import quiet_notes
from lagwire.errors import InputError
from lagwire.methods import infer

type Size = Literal["tiny", "small", "full"]


@dataclass(frozen=True)
class Settings:
    """How much to run. Without `methods`, each experiment has its own choice."""

    size: Size = "small"
    methods: Sequence[str] | None = None
    seed: int = 0
    jobs: int | None = None

    def infer(self, method: str, data: TimeSeries, **options: Any) -> tuple[Network | None, float]:
        """The network, or None if the method refuses these data, and the seconds that it took."""
        start = time.perf_counter()
        try:
            with quiet_notes():
                network = infer(data, method, seed=self.seed, jobs=self.jobs, **options)
        except InputError as refusal:
            announce(f"{method} refuses: {refusal}")
            return None, float("nan")
        return network, time.perf_counter() - start


def announce(step: str) -> None:
    logging.getLogger("lagwire").info("%s", step)


def means(runs: pd.DataFrame, measure: str, by: str) -> pd.DataFrame:
    """A row per method and a column per group, in the order run. A refusal leaves its mean out."""
    table = runs.groupby(["method", by], sort=False)[measure].mean(skipna=False).unstack()
    return table.reindex(index=runs["method"].unique(), columns=runs[by].unique())
