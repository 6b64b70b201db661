"""A method is a typed function and a record. This turns the two into what users call."""

import functools
import hashlib
import inspect
import logging
import os
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Concatenate, cast

import pandas as pd

from lagwire.core.network import Network, Provenance, designed
from lagwire.core.series import TimeSeries
from lagwire.engine.checkpoint import Checkpoint
from lagwire.engine.cluster import connected
from lagwire.engine.job import Job
from lagwire.engine.runner import Runner, available_cores
from lagwire.errors import InputError, keyword, listing, unknown
from lagwire.normalisation import normalised
from lagwire.options import Count, Names, Whole, as_path, checked
from lagwire.reading import read
from lagwire.version import VERSION


@dataclass(frozen=True, kw_only=True)
class Record:
    """What `lagwire methods` and the shared machinery know of a method."""

    citation: str
    needs: str
    gives: str
    cost: str
    choose_when: str
    directed: bool = True
    gives_rules: bool = False
    gives_probabilities: bool = False
    # Whether the method leaves out the steps in which a target is knocked out.
    uses_knockouts: bool = False
    # Whether a run with these options takes a ready matrix in place of samples.
    takes_matrix: Callable[[Mapping[str, Any]], bool] = lambda options: bool(
        options.get("precomputed")
    )
    # Whether a run with these options pairs rows by their order, blind to the real times.
    counts_steps: Callable[[Mapping[str, Any]], bool] = lambda options: True
    # Reads the files that options name, so that the result records their contents.
    opened: Callable[[Mapping[str, Any]], dict[str, Any]] = dict
    # Bulky details by name: each is called with the network's job, the network, and arguments.
    derived: Mapping[str, Callable[..., Any]] = field(default_factory=dict)


def _options_by_name[F: Callable[..., Network]](call: F) -> F:
    """Refuse options by position. A signature with a ParamSpec cannot have keyword-only ones."""

    @functools.wraps(call)
    def checked_call(self: Method[...], /, *data: Any, **options: Any) -> Network:
        if len(data) > 1:
            raise InputError(
                f"{self.name} takes the data first, and each option by its name, such as seed=1. "
                "Give several files or series as one list."
            )
        return call(self, *data, **options)

    return cast("F", checked_call)


class Method[**P]:
    """A method's function, with the options that all methods share added to its own."""

    def __init__(self, function: Callable[Concatenate[Job, P], Network], record: Record) -> None:
        functools.update_wrapper(self, function, assigned=("__module__", "__name__"), updated=())
        self.name = function.__name__
        self.function = function
        self.record = record
        self.options = dict(list(inspect.signature(function, eval_str=True).parameters.items())[1:])
        data, *shared, _, _ = inspect.signature(self.__call__, eval_str=True).parameters.values()
        keywords = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in shared]
        self.__signature__ = inspect.Signature(
            [data, *self.options.values(), *keywords], return_annotation=Network
        )
        own = inspect.getdoc(function) or ""
        heading = "\nParameters\n----------"
        shared_help = (inspect.getdoc(Method.__call__) or "").partition(heading)[2]
        self.__doc__ = own + ("" if heading in own else "\n" + heading) + shared_help

    @_options_by_name
    def __call__(
        self,
        data: Any,
        regulators: Names | None = None,
        inputs: Names | None = None,
        knockouts: Names | Mapping[str, str | Sequence[str]] | None = None,
        seed: Whole = 0,
        jobs: Count | None = None,
        scheduler: Any = None,
        checkpoint: str | os.PathLike[str] | None = None,
        force: bool = False,
        *args: P.args,
        **options: P.kwargs,
    ) -> Network:
        """Run the method.

        Parameters
        ----------
        regulators
            The only variables that may be sources. By default, all.
        inputs
            Variables that the experimenter set. They may be sources, but are never targets.
        knockouts
            Known knock-outs, each written `SERIES=VARIABLE`. A condition covers its replicates.
            In Python, also a dict of series and variables.
        seed
            Fixes every random choice.
        jobs
            Threads to use. By default, one per core.
        scheduler
            The address of a Dask scheduler to run on, or in Python a Dask client.
        checkpoint
            A folder that keeps finished work, so that a killed run resumes.
        force
            Run even if the job is estimated to take hours or to outgrow the memory.
        """
        known = {"regulators": regulators, "inputs": inputs, "knockouts": _written(knockouts)}
        chosen = self.record.opened(self.checked({**options, **known}))
        run = self._checked({"seed": seed, "jobs": jobs, "force": force})
        given = designed(read(data), chosen)
        series = given if self.record.takes_matrix(chosen) else normalised(given)
        for note in series.notes[len(given.notes) :]:
            logging.getLogger("lagwire.notes").warning("%s", note)
        provenance = Provenance(self.name, chosen, run["seed"], VERSION)
        saved = Checkpoint(as_path(checkpoint), _digest(series, provenance)) if checkpoint else None
        with connected(scheduler) as cluster:
            runner = Runner(run["jobs"] or available_cores(), cluster, saved)
            return self.run(series, provenance, runner, force=force)

    def run(
        self, data: TimeSeries, provenance: Provenance, runner: Runner, *, force: bool = False
    ) -> Network:
        """Run with options that are already checked, on a runner that already exists."""
        job = self.job(data, provenance, runner, force=force)
        if data.design.perturbations and not self.record.uses_knockouts:
            job.note(f"{self.name} takes no account of knock-outs. The default method does.")
        own = {name: provenance.options.get(name, it.default) for name, it in self.options.items()}
        return self.function(job, **own)  # type: ignore[call-arg]

    def job(
        self, data: TimeSeries, provenance: Provenance, runner: Runner, *, force: bool = False
    ) -> Job:
        counts_steps = self.record.counts_steps(provenance.options)
        return Job(
            data,
            provenance,
            runner,
            counts_steps=counts_steps,
            directed=self.record.directed,
            force=force,
        )

    def checked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options on the method and the experiment, checked, with the defaults filled in."""
        defaults = {name: option.default for name, option in self.options.items()}
        defaults |= dict.fromkeys(("regulators", "inputs", "knockouts"))
        for name in options.keys() - defaults.keys():
            raise InputError(
                f"{self.name} has no option {keyword(name)}. "
                f"Its own options are {listing(map(keyword, defaults), 24)}."
            )
        return self._checked({**defaults, **options})

    def _checked(self, options: Mapping[str, Any]) -> dict[str, Any]:
        parameters = self.__signature__.parameters
        return {
            name: checked(name, value, parameters[name].annotation)
            for name, value in options.items()
        }

    def derive(self, network: Network, name: str, **arguments: Any) -> Any:
        if not self.record.derived:
            raise InputError(f"{self.name} derives nothing; its results are all in `details`.")
        if name not in self.record.derived:
            raise unknown(f"detail of {self.name} named", name, self.record.derived)
        compute = self.record.derived[name]
        try:
            inspect.signature(compute).bind(None, network, **arguments)
        except TypeError as error:
            raise InputError(f"Cannot derive {name!r}: {error}.") from error
        job = self.job(network.data, network.provenance, Runner(available_cores()))
        return compute(job, network, **arguments)

    def __reduce__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<lagwire.{self.name}{self.__signature__}>"


def method[**P](record: Record) -> Callable[[Callable[Concatenate[Job, P], Network]], Method[P]]:
    """Make a method of a function that takes a `Job` and keyword-only options."""
    return lambda function: Method(function, record)


def _written(knockouts: Any) -> Any:
    """Knock-outs as the command takes them, and as a result records them."""
    if not isinstance(knockouts, Mapping):
        return knockouts
    names = {series: checked("knockouts", own, Names) for series, own in knockouts.items()}
    return [f"{series}={name}" for series, own in names.items() for name in own]


def keeping_named(preparing: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `prepare`, such that it keeps the variables that a method's options name."""
    given = {**preparing, **options, "knockouts": _written(options.get("knockouts"))}
    keep, regulators, knockouts = (
        checked(name, given.get(name), Names | None) or []
        for name in ("keep", "regulators", "knockouts")
    )
    keep += regulators * (preparing.get("most_variable") is not None)
    keep += [each.rpartition("=")[2].strip() for each in knockouts]
    return {**preparing, "keep": list(dict.fromkeys(keep))} if keep else dict(preparing)


def _digest(data: TimeSeries, provenance: Provenance) -> str:
    digest = hashlib.sha256(data.values.tobytes() + data.times.tobytes())
    design = data.design
    for part in (design.replicates, design.spread, design.interpolated):
        digest.update(b"" if part is None else part.tobytes())
    # Any change to the code may cut the work differently, and not every change has a new version.
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(source.read_bytes())
    labels = (data.variables, data.lengths, data.series, data.conditions)
    digest.update(repr((design.perturbations, design.inputs)).encode())
    digest.update(repr((labels, provenance.method, provenance.seed, provenance.version)).encode())
    for name, value in sorted(provenance.options.items()):
        if isinstance(value, pd.DataFrame):
            value = value.to_csv()
        plain = pickle.dumps(value) if hasattr(value, "shape") else repr(value).encode()
        digest.update(name.encode() + plain)
    return digest.hexdigest()
