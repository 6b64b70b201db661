"""AND/OR rules for the edges that any method selected."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.network import Details, Network, require_network
from lagwire.engine.job import Job
from lagwire.engine.runner import Runner, available_cores
from lagwire.errors import counted
from lagwire.logic.and_or import and_or_rule
from lagwire.logic.and_or_search import gain_of, search
from lagwire.logic.transitions import Transitions

# The largest part of a target's regulators that is tried.
_MOST_IN_PART = 10


def fit_rules(network: Network) -> Network:
    """Give each variable an AND or OR rule on its selected regulators.

    The rule on all of them competes with the best part of them that MIBNI's search finds. Inputs
    that do not help are left out, down to a constant. Rules that the network had are replaced.

    Parameters
    ----------
    network
        The result of any method. An undirected edge is offered to both of its ends.

    Returns
    -------
    Network
        The same edges, a `model`, and `thresholds`, `rules` and `dynamics_accuracy` in `details`,
        where `rules_fitted_afterwards` marks them as not the method's own.
    """
    require_network(network)
    # The name is what a note on uneven steps blames.
    provenance = replace(network.provenance, method="a Boolean rule", options={})
    runner = Runner(available_cores())
    job = Job(network.data, provenance, runner, counts_steps=True, directed=True, force=True)
    transitions = Transitions.of(job)
    selected = network.selected
    sources, targets = (job.data.columns(selected[end]) for end in ("source", "target"))
    if not network.directed:
        sources, targets = np.r_[sources, targets], np.r_[targets, sources]
    usable = job.candidates[sources]
    wiring = np.unique(targets[usable] * len(transitions.names) + sources[usable])

    rules = transitions.constant_rules()
    for found in job.map(_choose, _Offers(transitions, wiring), chunk=16, label="rules"):
        for target, regulators in found:
            rules[target] = and_or_rule(transitions, target, regulators)
    model, details = transitions.states.described(rules, job.original.variables)
    job.note(f"The fitted AND/OR rules' dynamics accuracy is {details.dynamics_accuracy:.3f}.")
    if unused := len(wiring) - (~model.edges["target"].isin(job.data.design.inputs)).sum():
        job.note(f"The rules leave out {counted(unused, 'selected edge')} of no help to them.")
    if (selected["lag"] > 1.5 * job.data.step).any():
        job.note("The rules look one step back, though some selected edges have longer lags.")
    kept = {name: value for name, value in network.details.items() if name != "shuffled_accuracy"}
    details = Details(kept | details, rules_fitted_afterwards=True)
    return replace(network, model=model, details=details, notes=job.announce(network.notes))


class _Offers(NamedTuple):
    transitions: Transitions
    wiring: Ints  # target x variables + source, for each edge, in rising order


def _choose(shared: _Offers, targets: Ints) -> list[tuple[int, Ints]]:
    """The regulators of each target that has a rule."""
    transitions, wiring = shared
    variables, chosen = len(transitions.names), []
    for target in targets.tolist():
        first, last = np.searchsorted(wiring, [target * variables, (target + 1) * variables])
        offered = wiring[first:last] % variables
        places = np.searchsorted(transitions.sources, offered)
        columns: Ints = np.r_[places, places + len(transitions.sources)]
        literals = transitions.literals.take(columns, axis=1)
        on, off = transitions.on[target], transitions.off[target]
        part, gain = search(literals, on, off, transitions.terms, _MOST_IN_PART, True)
        if gain_of(literals, np.arange(len(offered)), on, off) >= max(gain, 1):
            chosen.append((target, offered))
        elif gain:
            chosen.append((target, offered[part]))
    return chosen
