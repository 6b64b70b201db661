"""One run of one method: its data, candidates, seeds, workers and notes."""

import logging
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.core.fit import ContinuousModel
from lagwire.core.model import BooleanModel
from lagwire.core.network import Deferred, Details, Network, Provenance
from lagwire.core.series import TimeSeries
from lagwire.engine import budget
from lagwire.engine.links import Links, edge_table
from lagwire.engine.runner import Runner
from lagwire.errors import InputError, counted, listing

FEWEST_PAIRS = 2


class Items(Protocol):
    """What can be cut into chunks, as an array can."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Any: ...


class Job:
    """What a method works from.

    Attributes
    ----------
    data
        The series with the variables sorted by name, so that the order of the user's columns
        decides no tie. All indices in a method refer to this order.
    targets
        The variables that vary.
    candidates
        For each variable, whether it varies and may be a source.
    """

    def __init__(
        self,
        data: TimeSeries,
        provenance: Provenance,
        runner: Runner,
        *,
        counts_steps: bool,
        directed: bool,
        force: bool,
    ) -> None:
        self.original = data
        self.provenance = provenance
        self.runner = runner
        self.directed = directed
        self.force = force
        self.notes: list[str] = []
        self.data = data.select(sorted(data.variables))
        if counts_steps:
            self._count_steps()
        if self.data.constant.any():
            constant = self.names(np.flatnonzero(self.data.constant))
            self.note(f"Constant or empty, and so left without edges: {listing(constant)}.")
        self.targets: Ints = np.flatnonzero(~self.data.constant)
        self.candidates: Flags = ~self.data.constant
        if (regulators := provenance.options.get("regulators")) is not None:
            self.candidates &= self.among(regulators, "regulators")
        if inputs := provenance.options.get("inputs"):
            self.among(inputs, "inputs")

    def _count_steps(self) -> None:
        self.require_pairs()
        rows = len(self.data.values)
        self.data = self.data.with_skipped_rows()
        if skipped := len(self.data.values) - rows:
            self.note(f"The times skip {counted(skipped, 'point')}, taken as missing.")
        if not self.data.is_even:
            self.note(
                f"The time steps are uneven ({self.data.steps.min():g} to "
                f"{self.data.steps.max():g}), but {self.provenance.method} counts each as one. "
                "Use `resample=` for an even grid, or the default method, which uses the times."
            )

    def add_unmeasured(self, names: list[str]) -> None:
        """Add variables with no values, which may yet be sources."""
        if not names:
            return
        varying, candidates = self.names(self.targets), self.names(np.flatnonzero(self.candidates))
        self.original = self.original.with_columns(names, np.nan)
        self.data = self.data.with_columns(names, np.nan).select(sorted(self.original.variables))
        self.targets = self.data.columns(varying)
        self.candidates = np.isin(self.data.variables, candidates)

    def require_pairs(self) -> None:
        """Refuse data in which next to nothing follows anything."""
        if len(self.data.steps) < FEWEST_PAIRS:
            raise InputError(
                f"{self.data.source or 'The data'} has {counted(len(self.data.values), 'row')} in "
                f"{len(self.data.lengths)} series, too few to see what follows what. "
                "Give at least three time points in a series."
            )

    def names(self, indices: Iterable[int]) -> list[str]:
        return [self.data.variables[index] for index in indices]

    def among(self, names: Iterable[str], role: str) -> Flags:
        """Flag the listed variables. Lists often cover a whole genome, so some may be absent."""
        listed = set(names)
        flags = np.array([name in listed for name in self.data.variables])
        absent = sorted(listed.difference(self.data.variables))
        if not flags.any():
            raise InputError(
                f"None of the {role} ({listing(absent) or 'an empty list'}) is in the data. "
                f"Use the data's names, such as {listing(self.data.variables, 3)}."
            )
        if absent:
            self.note(f"Listed as {role} but not in the data: {listing(absent)}.")
        return flags

    def usable_lag(self, max_lag: int, fewest_pairs: int = FEWEST_PAIRS) -> int:
        """The longest lag up to `max_lag` that leaves enough pairs. Notes those dropped."""
        lags = range(1, min(max_lag + 1, max(self.data.lengths)))
        longest = bisect(lags, False, key=lambda lag: len(self.data.pairs(lag)[1]) < fewest_pairs)
        if longest < max_lag:
            self.note(f"The series are too short for lags over {longest}, so those are dropped.")
        return longest

    def seeds(self, *purpose: int) -> Ints:
        """One seed per variable. Different purposes, such as rounds, get different seeds."""
        generator = np.random.default_rng([self.provenance.seed, *purpose])
        return generator.integers(2**32, size=len(self.data.variables))

    def note(self, message: str) -> None:
        """Tell the user something, once the network is ready."""
        if message not in self.notes:
            self.notes.append(message)

    def announce(self, already: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Log the notes that the user has not `already` had, and return all of them."""
        new = [note for note in self.notes if note not in already]
        for note in new:
            logging.getLogger("lagwire.notes").warning("%s", note)
        return (*already, *new)

    def require(self, *, core_seconds: float, memory: float, remedy: str) -> None:
        """State the cost before the work. `remedy` is a sentence without its full stop."""
        budget.check(core_seconds / self.runner.workers, memory, remedy, force=self.force)

    def map[Shared, Result](
        self,
        task: Callable[[Shared, Any], Result],
        shared: Shared,
        *,
        chunk: int,
        over: Items | None = None,
        label: str | None = None,
    ) -> list[Result]:
        """Run `task(shared, targets)` on `chunk` targets at a time, or on items of `over`.

        So that it also runs on a cluster and resumes from a checkpoint, the task is a module's
        own function, changes nothing in `shared`, and returns only arrays and numbers in plain
        tuples, lists and dicts. `chunk` must not depend on the number of threads.
        """
        items = self.targets if over is None else over
        chunks = [items[start : start + chunk] for start in range(0, len(items), chunk)]
        return self.runner.map(task, shared, chunks, label or self.provenance.method)

    def in_chunks[Result](self, task: Callable[[Ints], Result], count: int) -> list[Result]:
        """Run a light task on the places up to `count`, a few at a time, on this computer."""
        chunks = np.array_split(np.arange(count), count // 64 + 1)
        if len(chunks) <= 2:  # Not worth the threads.
            return list(map(task, chunks))
        here = Runner(self.runner.threads)
        return here.map(lambda _, places: task(places), None, chunks, self.provenance.method)

    def network(
        self,
        links: Iterable[Links],
        *,
        model: BooleanModel | Deferred | None = None,
        fit: ContinuousModel | None = None,
        details: Mapping[str, Any] | None = None,
        directed: bool | None = None,
        why_empty: str = "no pair of variables passes the method's threshold",
    ) -> Network:
        """Assemble the result. `why_empty` completes the verdict when no edge is selected."""
        edges = edge_table(links, self.data.variables, self.data.step)
        if inputs := self.data.design.inputs:
            edges = edges[~edges["target"].isin(inputs)].reset_index(drop=True)
        if not edges["selected"].any():
            reason = why_empty if len(self.targets) > 1 else "fewer than two variables vary"
            self.note(f"No edge is selected: {reason}.")
        if isinstance(model, BooleanModel):
            model = BooleanModel({name: model.rules[name] for name in self.original.variables})
        return Network(
            edges=edges,
            data=self.original,
            provenance=self.provenance,
            model=model,
            fit=fit,
            details=Details(details or {}),
            notes=self.announce(),
            directed=self.directed if directed is None else directed,
        )
