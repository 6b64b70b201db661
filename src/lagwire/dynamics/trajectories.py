"""Follow a Boolean model from one state."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from lagwire.core.model import BooleanModel
from lagwire.core.network import Network, model_of
from lagwire.core.rules import evaluate, signs
from lagwire.engine import budget
from lagwire.errors import InputError, counted, listing, unknown
from lagwire.options import Names, Whole, checked

type Update = Literal["synchronous", "asynchronous"]

_SECONDS_PER_STEP = 4e-6
_SECONDS_PER_RULE = 1e-6


def held_values(
    knock_out: Sequence[str] | None, overexpress: Sequence[str] | None
) -> dict[str, bool]:
    """The value that each perturbed variable is held at."""
    off = checked("knock_out", knock_out, Names | None) or []
    on = checked("overexpress", overexpress, Names | None) or []
    if both := sorted(set(off) & set(on)):
        raise InputError(f"{listing(both)} cannot be knocked out and over-expressed. Choose one.")
    return dict.fromkeys(off, False) | dict.fromkeys(on, True)


def trajectory(
    model: BooleanModel | Network,
    start: Any = None,
    *,
    steps: Whole = 20,
    update: Update = "synchronous",
    knock_out: Names | None = None,
    overexpress: Names | None = None,
    seed: Whole = 0,
    force: bool = False,
) -> pd.DataFrame:
    """Simulate a Boolean model: a 0/1 table with a row for the start and for each step.

    Parameters
    ----------
    model
        A `BooleanModel`, or a `Network` with rules.
    start
        The names of the variables that are on, a mapping of names to 0 or 1 (the others are
        off), or a 0 or 1 for every variable in order. By default, a random state.
    steps
        How many updates to make.
    update
        `synchronous` updates all variables at once. `asynchronous` updates one at each step,
        drawn from those that would change.
    knock_out
        Variables to hold off, from the start.
    overexpress
        Variables to hold on, from the start.
    seed
        Fixes the random start and the order of asynchronous updates.
    force
        Run even if that is estimated to take hours or to outgrow the memory.
    """
    held = held_values(knock_out, overexpress)
    rules = model_of(model).fix(held).rules
    steps, update = checked("steps", steps, Whole), checked("update", update, Update)
    generator = np.random.default_rng(checked("seed", seed, Whole))
    budget.check(
        steps * (_SECONDS_PER_STEP + _SECONDS_PER_RULE * len(rules)),
        steps * (len(rules) + 8),  # A byte a value, and the step's number.
        "Lower `steps=`",
        force=checked("force", force, bool),
    )
    state = _start_state(start, tuple(rules), generator) | {
        name: int(on) for name, on in held.items()
    }
    targets_of: dict[str, list[str]] = {name: [] for name in rules}
    for target, rule in rules.items():
        for source in signs(rule):
            targets_of[source].append(target)

    history = np.empty((steps + 1, len(rules)), dtype=np.int8)
    due = {}  # Each rule's value in the present state.
    stale = set(rules)
    for row in history:
        row[:] = list(state.values())
        for name in stale:
            due[name] = evaluate(rules[name], state.__getitem__, 1) & 1
        changing = [name for name, value in state.items() if due[name] != value]
        if update == "asynchronous" and changing:
            changing = [changing[generator.integers(len(changing))]]
        state.update((name, due[name]) for name in changing)
        stale = {target for name in changing for target in targets_of[name]}
    return pd.DataFrame(history, columns=list(rules), copy=False).rename_axis("step")


def _start_state(
    start: Any, variables: tuple[str, ...], generator: np.random.Generator
) -> dict[str, int]:
    if start is None:
        start = generator.integers(2, size=len(variables))
    if isinstance(start, Mapping | pd.Series):
        given = {str(name): value for name, value in start.items()}
    else:
        items = [start] if np.isscalar(start) else list(start)
        if all(isinstance(item, str) for item in items):
            given = dict.fromkeys(map(str, items), 1)
        elif len(items) == len(variables):
            given = dict(zip(variables, items, strict=True))
        else:
            raise InputError(
                f"The start has {counted(len(items), 'value')} for {len(variables)} variables. "
                "Give one for each, or the names of those that are on."
            )
    for name in given.keys() - set(variables):
        raise unknown("variable", name, variables)
    for name, value in given.items():
        if not np.isscalar(value) or value not in (0, 1):
            raise InputError(f"{name} starts at {value}. Give 0 or 1.")
    return {name: int(given.get(name, 0)) for name in variables}
