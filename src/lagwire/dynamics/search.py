"""Where a model settles, and how far the data support that."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace
from statistics import fmean

import numpy as np

from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.dynamics.found import Attractor, Attractors
from lagwire.dynamics.limits import MOST_VALUES, GiB, Seconds
from lagwire.dynamics.study import Study
from lagwire.dynamics.trajectories import Update
from lagwire.options import Count, Names, Whole


def attractors(
    model: BooleanModel | Network,
    *,
    update: Update = "synchronous",
    knock_out: Names | None = None,
    overexpress: Names | None = None,
    draws: Whole | None = None,
    max_attractors: Count = 10_000,
    time_limit: Seconds = 60,
    memory_limit: GiB = 2,
    seed: Whole = 0,
) -> Attractors:
    """Find the states and cycles in which a Boolean model settles.

    A search that meets a limit returns what it has, with `complete` false and `notes` on why.

    Parameters
    ----------
    model
        A `BooleanModel`, or a `Network` with rules.
    update
        `synchronous` updates all variables at once. `asynchronous` updates one at a time, in any
        order; it needs the extra `aeon`, and gives no basins.
    knock_out
        Variables to hold off.
    overexpress
        Variables to hold on.
    draws
        How many models to draw from a result's uncertain or tied rules, to report the share that
        supports each finding. By default 100, where the method offers them.
    max_attractors
        The most attractors to list.
    time_limit
        Seconds after which the search stops, and gives what it has.
    memory_limit
        The most memory for the search, in GiB.
    seed
        Fixes the drawn models and the sampled starting states.
    """
    study = Study(
        model,
        update=update,
        knock_out=knock_out,
        overexpress=overexpress,
        draws=draws,
        max_attractors=max_attractors,
        time_limit=time_limit,
        memory_limit=memory_limit,
        seed=seed,
    )
    result = study.search(study.model, share=0.5 if study.draws else 1)
    result = replace(result, notes=(*study.notes, *result.notes))
    return _with_support(result, study) if study.draws else result


def _with_support(result: Attractors, study: Study) -> Attractors:
    own = {attractor.key(): attractor for attractor in result}
    others: dict[Hashable, Attractor] = {}
    room = MOST_VALUES

    def analyse(model: BooleanModel) -> tuple[dict[Hashable, float], bool]:
        nonlocal room
        drawn = study.search(model)
        basins = {}
        for attractor in drawn:
            basins[key := attractor.key()] = attractor.basin
            if key not in own and key not in others and room > 0:
                others[key] = attractor
                room -= max(attractor.states.size, MOST_VALUES // study.limits.attractors)
        if not drawn.complete and own:
            basins |= dict.fromkeys(_confirmed(model, own, result.update) - basins.keys(), 0.0)
        return {key: basins[key] for key in basins if key in own or key in others}, drawn.complete

    shares: defaultdict[Hashable, list[float]] = defaultdict(list)
    searches = list(study.over_draws(analyse))
    for basins, _ in searches:
        for key, basin in basins.items():
            shares[key].append(basin)
    notes = result.notes + study.notes_on_draws(len(searches))
    if not searches:
        return replace(result, notes=notes)
    if not all(complete for _, complete in searches):
        notes += ("Some drawn models were searched in part, so a support may be too low.",)
    if room <= 0:
        notes += ("The drawn models have more attractors than can be listed.",)
    alternatives = [
        replace(attractor, support=len(shares[key]) / len(searches), basin=fmean(shares[key]))
        for key, attractor in others.items()
        if shares[key]
    ]
    return replace(
        result,
        found=tuple(replace(own[key], support=len(shares[key]) / len(searches)) for key in own),
        alternatives=tuple(sorted(alternatives, key=lambda attractor: -(attractor.support or 0))),
        draws=len(searches),
        notes=notes,
    )


def _confirmed(model: BooleanModel, known: dict[Hashable, Attractor], update: str) -> set[Hashable]:
    """Those of the known attractors that one step from each state shows the model to have."""
    ends = np.cumsum([len(attractor.states) for attractor in known.values()])
    following = model.step(np.concatenate([attractor.states for attractor in known.values()]))
    return {
        key
        for (key, attractor), after in zip(
            known.items(), np.split(following, ends[:-1]), strict=True
        )
        if (update == "synchronous" or attractor.size == 1)
        and np.array_equal(after, np.roll(attractor.states, -1, axis=0))
    }
