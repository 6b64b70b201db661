"""Predictions from 0/1 data, through the attractors of the Boolean models."""

from collections.abc import Iterator, Sequence

import numpy as np

from lagwire.arrays import Floats
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network, model_of
from lagwire.dynamics.screen import activity
from lagwire.dynamics.study import Study
from lagwire.errors import InputError
from lagwire.logic.states import States
from lagwire.prediction.long_run import Outcome
from lagwire.prediction.observed import Holds

_SECONDS = 60


def outcomes(
    network: Network, perturbations: Sequence[Holds], seed: int, notes: list[str]
) -> Iterator[Outcome]:
    """Each variable's long-run share of time on, over the drawn models."""
    names = network.variables
    study = Study(
        network,
        update="synchronous",
        knock_out=None,
        overexpress=None,
        draws=None,
        max_attractors=10_000,
        time_limit=_SECONDS,
        memory_limit=2,
        seed=seed,
    )

    def shares(model: BooleanModel) -> Floats:
        rows = []
        for holds in ((), *perturbations):
            found = study.search(model.fix({names[column]: bool(on) for column, on in holds}))
            rows.append(activity(found)[np.argsort(network.data.columns(found.variables))])
        return np.array(rows)

    own = shares(study.model)
    if not study.limits.seconds_left:
        raise InputError(f"The attractors took over {_SECONDS} s. Give `screen=` fewer variables.")
    drawn = list(study.over_draws(shares))
    notes += [f"There was time for {len(drawn)} drawn models only."] * (len(drawn) < study.draws)
    notes += ["These rules are a single model, so they give no intervals."] * (not study.draws)
    usual, *perturbed = np.stack(drawn or [own], axis=1)
    # Of a variable without a known regulator, the rules know nothing.
    regulated = network.selected.query("source != target")["target"]
    is_blind = ~np.isin(names, [*regulated, *network.data.design.inputs])
    for holds, samples in zip(perturbations, perturbed, strict=True):
        changes = samples - usual
        edges = np.where(is_blind & bool(holds), [[0], [1]], np.nan).repeat(len(samples), axis=0)
        padded = np.where(np.isnan(edges), np.tile(samples, (2, 1)), edges)
        yield Outcome(usual.mean(axis=0), samples.mean(axis=0), padded, changes, 0)


def record(network: Network) -> tuple[dict[str, float], str]:
    """The share of next values that the rules and "nothing changes" get wrong."""
    rules, states = network.details.rules, States.of(network.data)
    is_held_out = "held_out_accuracy" in rules
    model = model_of(network)
    own = [states.accuracy(n, model.rules[name]) for n, name in enumerate(network.variables)]
    same = [states.accuracy(*each) for each in enumerate(network.variables)]
    usual = np.nan_to_num(states.values).mean(axis=0)
    errors = {
        "model": 1 - float(np.nanmean(rules["held_out_accuracy"] if is_held_out else own)),
        "nothing changes": 1 - float(np.nanmean(same)),
        "as the other series": float(np.minimum(usual, 1 - usual).mean()),
    }
    where = "held-out data" if is_held_out else "the data that they were fitted to"
    return errors, (
        "On {}, the rules get {:.0%} of the next values wrong, against {:.0%} for "
        '"nothing changes" and {:.0%} for each variable\'s usual value.'
    ).format(where, *errors.values())
