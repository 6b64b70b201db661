"""The Boolean rules of `posterior`, fitted on the regulators that it selected."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.random import Generator

from lagwire.arrays import Flags, Ints
from lagwire.core.model import NO_REGULATOR, BooleanModel
from lagwire.core.network import Details, Network
from lagwire.core.rules import Rule, text
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.errors import listing
from lagwire.logic import monotone
from lagwire.logic.states import States
from lagwire.methods.posterior.binary.canalising import MIXED, ON
from lagwire.methods.posterior.binary.chains import MOST_REGULATORS, sample
from lagwire.methods.posterior.binary.tables import likeliest_tables
from lagwire.methods.posterior.binary.terms import held
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.knowledge import gather
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.rules_tables import (
    Regulators,
    folds_of,
    pattern_counts,
    resting_tables,
    written,
)
from lagwire.methods.posterior.settings import Settings
from lagwire.options import Count, Whole, checked

# Under this probability, it does not matter which sources are alike.
_WORTH_A_LOOK = 0.02


def fit(problem: Problem, edges: list[Links]) -> tuple[BooleanModel, Details]:
    """A rule for every variable, and the `thresholds`, `rules` and `dynamics_accuracy`."""
    job, states = problem.job, problem.states
    is_binary = job.data.is_binary
    regulators = _selected(job, edges, MOST_REGULATORS if is_binary else monotone.MOST_INPUTS)
    if (regulators.lags > 1).any():
        job.note(
            "The rules were fitted at the edges' lags, but as a model they look one step back."
        )
    fitted = None
    if is_binary and regulators.numbers.any():
        fitted = likeliest_tables(problem, regulators, folds_of(states.data))

    variables = len(job.data.variables)
    rules: list[Rule] = [False] * variables
    unseen = [""] * variables
    right, accuracy = np.zeros((3, variables)), np.zeros(variables)
    for targets, inputs, counts in pattern_counts(states, regulators):
        # One fit without each fold, and last the one on all the data.
        whole = counts.sum(axis=0)
        training = np.concatenate([whole - counts, whole[None]])
        if inputs == 0:
            tables = _resting(states, targets, training)
            predictions = tables[:, :, None, :]
        else:
            if fitted is None:
                signs = regulators.signs[targets, :inputs]
                gains = monotone.gains_of(training)
                tables = np.array([monotone.choose_tables(each, signs) for each in gains])
            else:
                tables = fitted[:, targets, : 2**inputs]
            predictions = tables[..., None]
        right[:, targets] = (
            whole.sum(axis=(1, 2, 3)),
            _right(counts, predictions[:-1]).sum(axis=0),
            _right(whole, np.array([False, True])),
        )
        never = ~whole.any(axis=(2, 3))
        for row, target in enumerate(targets.tolist()):
            names = job.names(regulators.sources[target, :inputs] if inputs else [target])
            rules[target] = written(names, tables[-1, row])
            lags = dict(zip(names, regulators.lags[target].tolist(), strict=False))
            accuracy[target] = states.accuracy(target, rules[target], lags)
            if inputs and never[row].any():
                unseen[target] = text(written(names, never[row]))

    with np.errstate(invalid="ignore"):
        held_out, unchanged = right[1:] / right[0]
    return states.described(
        rules,
        job.original.variables,
        accuracy=accuracy,
        held_out_accuracy=held_out,
        unchanged_accuracy=unchanged,
        unseen=unseen,
    )


def fit_later(job: Job, network: Network) -> tuple[BooleanModel, Details]:
    """The same from a finished result on continuous data, with the data's verdict on the rules."""
    problem, known = _problem(job), len(job.notes)
    table = network.edges[network.edges["score"] > _WORTH_A_LOOK]
    edges = {end: job.data.columns(table[end]) for end in ("source", "target")}
    edges |= {name: table[name].to_numpy() for name in ("score", "selected", "sign", "lag")}
    model, details = fit(problem, [edges])
    states, rules = problem.states, details["rules"]
    usual = 2 * states.on.sum(axis=1) > states.seen.sum(axis=1)
    placeholders = {
        name: bool(on)
        for name, on in zip(job.data.variables, usual, strict=True)
        if model.rules[name] == name and name not in job.data.design.inputs
    }
    rules.loc[rules["target"].isin(placeholders), "rule"] = NO_REGULATOR
    held_out, unchanged = rules[["held_out_accuracy", "unchanged_accuracy"]].mean()
    notes = [note for note in network.notes if note.startswith("No edge is selected")]
    notes.append(
        f"On/off rules are coarse for continuous data. These predict {held_out:.0%} of held-out "
        f'steps, against {unchanged:.0%} for "nothing changes". `lagwire predict` gives levels.'
    )
    return BooleanModel(model.rules, placeholders, (*notes, *job.notes[known:])), details


def _problem(job: Job) -> Problem:
    options = job.provenance.options
    settings = Settings(
        max_lag=options.get("max_lag"), max_regulators=options.get("max_regulators")
    )
    return Problem(job, gather(job, options.get("prior")), settings)


def _right(counts: Ints, predictions: Flags) -> Ints:
    """How many steps are predicted. `predictions` ends with the axes pattern and previous value."""
    right: Ints = np.where(predictions, counts[..., 1], counts[..., 0]).sum(axis=(-2, -1))
    return right


def _resting(states: States, targets: Ints, counts: Ints) -> Flags:
    is_constant, is_input = states.data.constant[targets], states.data.is_input[targets]
    on = states.on[targets].max(axis=1)
    return resting_tables(counts[..., 0, :, :], on, is_constant, is_input)


def _model(job: Job, rules: list[Rule]) -> BooleanModel:
    names = job.original.variables
    return BooleanModel(dict(zip(names, (rules[i] for i in job.data.columns(names)), strict=True)))


def _selected(job: Job, edges: list[Links], most: int) -> Regulators:
    """The selected sources, and one of any identical ones that would be selected together."""
    likely = [part["score"] > _WORTH_A_LOOK for part in edges]
    table = pd.DataFrame(
        {
            name: np.concatenate(
                [np.empty(0), *(part[name][rows] for part, rows in zip(edges, likely, strict=True))]
            )
            for name in ("source", "target", "score", "selected", "sign", "lag")
        }
    ).sort_values(["target", "source"])
    equals = table.groupby([table["target"], table["score"].round(7)])["score"]
    stands_in = (
        (equals.transform("sum") > 0.5) & (equals.cumcount() == 0) & (table["selected"] == 0)
    )
    if stands_in.any():
        names = job.names(np.unique(table["source"][stands_in].to_numpy(np.int64)))
        job.note(f"In the rules, these stand in for identical variables: {listing(names)}.")
    table = table[stands_in | (table["selected"] == 1)]
    crowded = np.flatnonzero(np.bincount(table["target"].to_numpy(np.int64)) > most)
    if len(crowded):
        job.note(f"Rules take the {most} likeliest regulators of {listing(job.names(crowded))}.")
    return _regulators(job, {name: table[name].to_numpy() for name in table.columns}, most)


def _regulators(job: Job, edges: Links, most: int) -> Regulators:
    """Each target's likeliest sources. Continuous ones are read one step back, as in the model."""
    ranked = np.lexsort((edges["source"], -edges["score"], edges["target"]))
    kept = ranked[_places(edges["target"][ranked]) < most]
    kept = kept[np.lexsort((edges["source"][kept], edges["target"][kept]))]
    target = edges["target"][kept].astype(np.int64)
    slot = _places(target)
    sources, lags, signs = np.zeros((3, len(job.data.variables), slot.max(initial=0) + 1), np.int64)
    sources[:], lags[:] = EMPTY, 1
    sources[target, slot], signs[target, slot] = edges["source"][kept], edges["sign"][kept]
    if job.data.is_binary:
        lags[target, slot] = edges["lag"][kept]
    return Regulators(sources, lags, signs)


def _places(ordered: Ints) -> Ints:
    """For each entry, how many equal ones come before it."""
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)


def draw_models(
    job: Job, network: Network, *, count: int = 100, seed: int = 0
) -> list[BooleanModel]:
    """Models drawn from the posterior: the regulators, and the rules on all input patterns."""
    generator = np.random.default_rng(checked("seed", seed, Whole))
    count = checked("count", count, Count)
    problem = _problem(job)
    states = problem.states
    resting = _resting_rules(job, states)
    drawn: Iterable[dict[int, Rule]]
    if network.edges.empty:
        drawn = [{}] * count
    elif job.data.is_binary:
        drawn = _draw_binary(problem, count, generator)
    else:
        drawn = _draw_continuous(job, network, states, count, generator)
    return [
        _model(job, [rules.get(target, rule) for target, rule in enumerate(resting)])
        for rules in drawn
    ]


def _resting_rules(job: Job, states: States) -> list[Rule]:
    nobody = _selected(job, [], 1)
    return [
        written(job.names([target]), table)
        for targets, _, counts in pattern_counts(states, nobody)
        for target, table in zip(
            targets, _resting(states, targets, counts.sum(axis=0)), strict=True
        )
    ]


def _draw_binary(problem: Problem, count: int, generator: Generator) -> Iterator[dict[int, Rule]]:
    """The search's own draws, from chains with new seeds."""
    while count > 0:
        seed = int(generator.integers(2**32))
        drawn = sample(problem, seed)
        for number in generator.permutation(len(drawn.rounds))[:count]:
            slots, outputs = drawn.rounds[number].slots, drawn.rounds[number].rules
            coins = generator.random(outputs.shape) < drawn.readings.usual[:, None]
            tables = np.where(outputs == MIXED, coins, outputs == ON)
            # A mirrored source's table was drawn on its representative's states.
            mirrored = np.take_along_axis(drawn.terms.mirrored, slots, axis=1) & (slots != EMPTY)
            flips = mirrored @ (1 << np.arange(slots.shape[1]))
            tables = np.take_along_axis(tables, np.arange(tables.shape[1]) ^ flips[:, None], axis=1)
            rules = {}
            for target, row in enumerate(held(drawn.terms.sources, slots)):
                if names := problem.job.names(row[row != EMPTY]):
                    rules[target] = written(names, tables[target, : 2 ** len(names)])
            yield rules
        count -= len(drawn.rounds)


def _draw_continuous(
    job: Job, network: Network, states: States, count: int, generator: Generator
) -> Iterator[dict[int, Rule]]:
    """Lay each target's probabilities end to end, and take the edges at u, u + 1, u + 2, ...

    Every edge is then drawn as often as its probability says. Sources that look alike lie side by
    side, so those that share a probability take turns.
    """
    edges = _side_by_side(job, network)
    ends = pd.Series(edges["score"]).groupby(edges["target"]).cumsum().to_numpy()
    for _ in range(count):
        offsets = generator.random(len(job.data.variables))[edges["target"]]
        taken = np.floor(ends + offsets) > np.floor(ends - edges["score"] + offsets)
        chosen = {name: column[taken] for name, column in edges.items()}
        regulators, rules = _regulators(job, chosen, monotone.MOST_INPUTS), {}
        for targets, inputs, counts in pattern_counts(states, regulators):
            if inputs:
                gains = monotone.gains_of(counts.sum(axis=0))
                tables = monotone.choose_tables(
                    gains, regulators.signs[targets, :inputs], generator
                )
                for target, table in zip(targets.tolist(), tables, strict=True):
                    rules[target] = written(job.names(regulators.sources[target, :inputs]), table)
        yield rules


def _side_by_side(job: Job, network: Network) -> Links:
    """The edges by target, each likely source followed by the one most correlated with it."""
    table = network.edges
    edges = {end: job.data.columns(table[end]) for end in ("source", "target")}
    edges |= {name: table[name].to_numpy() for name in ("score", "sign", "lag")}
    values = pd.DataFrame(job.data.values)
    place = np.arange(len(table))
    likely = np.flatnonzero(edges["score"] > _WORTH_A_LOOK)
    for rows in pd.Series(likely).groupby(edges["target"][likely]).indices.values():
        members = likely[rows]
        likeness = np.nan_to_num(values[edges["source"][members]].corr().abs().to_numpy())
        current = 0
        for position in members:
            place[members[current]] = position
            likeness[:, current] = -1
            current = int(likeness[current].argmax())
    order = np.lexsort((place, edges["target"]))
    return {name: column[order] for name, column in edges.items()}
