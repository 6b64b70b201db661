"""How each single knock-out changes the attractors."""

import logging
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.dynamics.found import Attractors
from lagwire.dynamics.limits import GiB, Seconds
from lagwire.dynamics.study import Study
from lagwire.dynamics.trajectories import Update
from lagwire.errors import unknown
from lagwire.options import Count, Names, Whole, checked

type Hold = Literal["off", "on", "both"]

# A variable rises or falls if its long-run share of time on moves by this much.
SMALLEST_CHANGE = 0.1


class _Effect(NamedTuple):
    variable: str
    held: str
    attractors: int
    fixed_points: int
    lost: int
    new: int
    shift: float
    rises: tuple[str, ...]
    falls: tuple[str, ...]
    complete: bool


def knockout_screen(
    model: BooleanModel | Network,
    *,
    variables: Names | None = None,
    hold: Hold = "off",
    update: Update = "synchronous",
    knock_out: Names | None = None,
    overexpress: Names | None = None,
    draws: Whole | None = None,
    max_attractors: Count = 10_000,
    time_limit: Seconds = 60,
    memory_limit: GiB = 2,
    seed: Whole = 0,
) -> pd.DataFrame:
    """Knock out each variable in turn: a row for each, strongest effect first.

    The columns are `variable`, `held`, the mutant's counts of `attractors` and `fixed_points`,
    how many are `lost` and `new`, the `shift` of the basins, the variables whose long-run
    activity `rises` or `falls`, and whether the comparison is `complete`. With draws, `support`
    is the share of drawn models in which just the same variables rise and fall, and
    `support_by_variable` gives that share for each of them alone. `attrs["notes"]` says what was
    cut short. The options not described here are those of `attractors`.

    Parameters
    ----------
    variables
        The variables to screen. By default, all.
    hold
        `off` screens knock-outs, `on` over-expression, and `both` both.
    """
    levels = ("off", "on") if checked("hold", hold, Hold) == "both" else (hold,)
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
    names = checked("variables", variables, Names | None)
    if names is None:
        names = [name for name in study.model.variables if name not in study.held]
    for name in set(names) - study.model.rules.keys():
        raise unknown("variable", name, study.model.variables)
    trials = [(name, level) for name in dict.fromkeys(names) for level in levels]

    effects = list(_effects(study, study.model, trials))
    table = pd.DataFrame(effects, columns=list(_Effect._fields))
    drawn = list(study.over_draws(lambda other: list(_effects(study, other, trials))))
    notes = [*study.notes, *study.notes_on_draws(len(drawn))]
    if drawn:
        rows = [_support(effect, others) for effect, *others in zip(effects, *drawn, strict=True)]
        table[["support", "support_by_variable"]] = pd.DataFrame(rows, columns=range(2))
        if study.placeholders:  # Rules that lack regulators cannot support "no effect".
            table.loc[[not (each.rises or each.falls) for each in effects], "support"] = np.nan
    if len(effects) < len(trials):
        notes.append(
            f"Partial result: {len(effects):,} of {len(trials):,} rows were done within "
            "`time_limit=`. Raise it, or choose `variables=`."
        )
    if not all(effect.complete for screen in (effects, *drawn) for effect in screen):
        notes.append("Some searches were partial, so what rests on them is an estimate.")
    for note in notes:
        logging.getLogger("lagwire.notes").warning("%s", note)
    table = table.sort_values(["shift", "lost", "new"], ascending=False, ignore_index=True)
    table.attrs.update(notes=notes, draws=len(drawn))
    return table


def _effects(
    study: Study, model: BooleanModel, trials: Sequence[tuple[str, str]]
) -> Iterator[_Effect]:
    """The effect of each trial, until the time is up."""
    wild = study.search(model)
    usual = _activity(wild)
    for name, level in trials:
        mutant = study.search(model.fix({name: level == "on"}))
        if not study.limits.seconds_left:
            return
        # The held variable differs by design, so only the others are compared.
        column = model.variables.index(name)
        before, after = _basins(wild, column), _basins(mutant, column)
        moved = sum(abs(before.get(key, 0) - after.get(key, 0)) for key in before | after) / 2
        change = (_activity(mutant) - usual).round(9)
        change[column] = 0
        yield _Effect(
            variable=name,
            held=level,
            attractors=len(mutant),
            fixed_points=sum(attractor.size == 1 for attractor in mutant),
            lost=len(before.keys() - after.keys()),
            new=len(after.keys() - before.keys()),
            shift=moved if before and after else np.nan,
            rises=tuple(compress(model.variables, change >= SMALLEST_CHANGE)),
            falls=tuple(compress(model.variables, change <= -SMALLEST_CHANGE)),
            complete=all(
                result.complete and all(attractor.is_listed for attractor in result)
                for result in (wild, mutant)
            ),
        )


def _basins(result: Attractors, ignored: int) -> dict[Hashable, float]:
    basins: dict[Hashable, float] = {}
    for attractor in result:
        key = attractor.key(ignored)
        basins[key] = basins.get(key, 0) + attractor.basin
    return basins


def _activity(result: Attractors) -> Floats:
    """Each variable's long-run share of time on. Without basins, attractors count alike."""
    weights = np.nan_to_num([attractor.basin for attractor in result], nan=1)
    if not weights.any():
        return np.full(len(result.variables), np.nan)
    return np.average([attractor.activity for attractor in result], axis=0, weights=weights)


def _support(effect: _Effect, drawn: Sequence[_Effect]) -> tuple[float, dict[str, float]]:
    same = sum((other.rises, other.falls) == (effect.rises, effect.falls) for other in drawn)
    rises = Counter(name for other in drawn for name in other.rises)
    falls = Counter(name for other in drawn for name in other.falls)
    each = {name: rises[name] / len(drawn) for name in effect.rises}
    return same / len(drawn), each | {name: falls[name] / len(drawn) for name in effect.falls}
