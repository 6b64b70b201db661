"""Predictions from 0/1 data, from long runs of the Boolean models."""

from collections.abc import Iterator, Sequence

import numpy as np

from lagwire.arrays import Floats, Words
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network, model_of
from lagwire.dynamics.circuit import compiled
from lagwire.dynamics.cycles import time_on
from lagwire.dynamics.study import can_draw
from lagwire.logic.states import States
from lagwire.numerics.bits import pack
from lagwire.prediction.long_run import Outcome
from lagwire.prediction.observed import Holds

# Runs start from all states, or from this many at random.
_STARTS = 2048
# A smaller change may come from a long cycle, or in so many standard errors from the starts.
_LEAST_CHANGE, _ERRORS = 0.01, 4
# Large screens get fewer draws, to keep draws x perturbations x variables under this.
_WORK, _DRAWS = 10**6, (10, 100)


def outcomes(
    network: Network, perturbations: Sequence[Holds], seed: int, notes: list[str]
) -> Iterator[Outcome]:
    """Each variable's long-run share of time on, over the drawn models."""
    names, models = network.variables, [model_of(network)]
    if can_draw(network):
        count = int(np.clip(_WORK // (len(perturbations) * len(names)), *_DRAWS))
        models = network.derive("models", count=count, seed=seed)
    notes += ["These rules are a single model, so they give no intervals."] * (len(models) == 1)
    starts, is_sampled = _starts(len(names), seed), 2 ** len(names) > _STARTS
    # Equal models are run once.
    rules = [tuple(model.rules[name] for name in names) for model in models]
    distinct = {own: number for number, own in enumerate(dict.fromkeys(rules))}
    drawn = [distinct[own] for own in rules]
    models = [BooleanModel(dict(zip(names, own, strict=True))) for own in distinct]

    def shares(holds: Holds) -> Floats:
        """Draws x variables x batches of starts."""
        fixed = {names[column]: bool(on) for column, on in holds}
        runs = [time_on(compiled(model.fix(fixed), names), starts) for model in models]
        return np.array(runs)[drawn]

    usual = shares(())
    # Of a variable without a known regulator, the rules know nothing.
    regulated = network.selected.query("source != target")["target"]
    is_blind = ~np.isin(names, [*regulated, *network.data.design.inputs])
    for holds in perturbations:
        # Both runs have the same starts, so what the holds do not reach stays exactly as it was.
        perturbed = shares(holds)
        samples, changes = perturbed.mean(axis=2), (perturbed - usual).mean(axis=2)
        error = is_sampled * (perturbed - usual).std(axis=2) / np.sqrt(usual.shape[2])
        changes *= np.abs(changes) > np.maximum(_LEAST_CHANGE, _ERRORS * error)
        edges = np.where(is_blind & bool(holds), [[0], [1]], np.nan).repeat(len(samples), axis=0)
        padded = np.where(np.isnan(edges), np.tile(samples, (2, 1)), edges)
        yield Outcome(usual.mean(axis=(0, 2)), samples.mean(axis=0), padded, changes, 0)


def _starts(variables: int, seed: int) -> Words:
    if 2**variables > _STARTS:
        return pack(np.random.default_rng(seed).random((variables, _STARTS)) < 0.5)
    return pack(np.arange(max(2**variables, 64)) >> np.arange(variables)[:, None] & 1 == 1)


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
