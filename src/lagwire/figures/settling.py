"""As much of a model's attractors as fits on a page, for the figure and for the report."""

import math
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.dynamics import Attractor, Attractors, attractors
from lagwire.dynamics.study import can_draw
from lagwire.errors import counted

SECONDS = 2
DRAWS = 20
# Past this, drawn models could not be searched in the time.
MOST_VARIABLES_FOR_DRAWS = 20
MOST_ATTRACTORS = 6
MOST_STATES = 24
MOST_COLUMNS = 36
MOST_VARIABLES = 30


class Block(NamedTuple):
    heading: list[str]
    states: Flags  # A row per state, and a column per variable shown.


class Overview(NamedTuple):
    variables: list[str]
    blocks: list[Block]
    caption: str


def short_search(source: Network | BooleanModel) -> Attractors:
    """A search that keeps nobody waiting for a picture."""
    if not isinstance(source, Network):
        return attractors(source, time_limit=SECONDS)
    few = len(source.variables) <= MOST_VARIABLES_FOR_DRAWS
    draws = DRAWS if few and can_draw(source) else 0
    return attractors(source, draws=draws, time_limit=SECONDS, seed=source.provenance.seed)


def overview(found: Attractors) -> Overview:
    """The attractors with the largest basins, on the variables that tell most about them."""
    shown: list[tuple[Attractor, Flags]] = []
    columns = 0
    for attractor in found.found[:MOST_ATTRACTORS]:
        states = attractor.states[:MOST_STATES]
        # A heading takes the room of a few states.
        if (columns := columns + max(len(states), 4)) > MOST_COLUMNS:
            break
        shown.append((attractor, states))
    if not shown:
        return Overview([], [], "")
    spread = np.vstack([states for _, states in shown]).var(axis=0)
    kept = np.sort(np.argsort(-spread, kind="stable")[:MOST_VARIABLES])
    caption = ["Each column is a state."]
    if found.starts:
        caption.append("A basin is the share of all starting states that end in the attractor.")
    if found.draws:
        caption.append(
            f"Support is the share of {counted(found.draws, 'model')}, drawn from those that fit "
            "the data, that have it."
        )
    if len(shown) < len(found):
        caption.append(f"Of {len(found):,} attractors, the first {len(shown)} are shown.")
    if any(len(states) < attractor.size for attractor, states in shown):
        caption.append(f"Of a long one, only {MOST_STATES} states are shown.")
    if len(kept) < len(spread):
        caption.append(f"Of {len(spread):,} variables, the {len(kept)} that vary most are shown.")
    blocks = [Block(_heading(attractor, found), states[:, kept]) for attractor, states in shown]
    return Overview([found.variables[column] for column in kept], blocks, " ".join(caption))


def _heading(attractor: Attractor, found: Attractors) -> list[str]:
    size = f"{attractor.size:,}" if attractor.size < 10**6 else "over a million"
    cyclic = f"Cycle of {size}" if found.update == "synchronous" else f"{size} states"
    lines = ["Fixed point" if attractor.size == 1 else cyclic]
    if not math.isnan(attractor.basin):
        share = "< 0.1%" if attractor.basin < 0.001 else f"{round(100 * attractor.basin, 1):g}%"
        lines.append(f"basin {'≈ ' * (found.sampled and attractor.basin >= 0.001)}{share}")
    if attractor.support is not None:
        lines.append(f"support {attractor.support:.0%}")
    return lines
