"""The report's short search for attractors."""

from typing import Any

from lagwire.core.network import Network
from lagwire.dynamics import attractors
from lagwire.dynamics.study import can_draw
from lagwire.dynamics.wording import verdict
from lagwire.figures.settling import overview

SECONDS = 2
DRAWS = 20
# Past this, drawn models could not be searched in the time.
MOST_VARIABLES_FOR_DRAWS = 20


def settling(network: Network) -> dict[str, Any]:
    """Where the rules settle, and whether that is the whole answer."""
    few = len(network.variables) <= MOST_VARIABLES_FOR_DRAWS
    draws = DRAWS if few and can_draw(network) else 0
    found = attractors(network, draws=draws, time_limit=SECONDS, seed=network.provenance.seed)
    notes = list(found.notes)
    if notes:
        notes.append(
            f"The report searches for {SECONDS} s at most; lagwire attractors goes further."
        )
    return {"verdict": verdict(found), "notes": notes, **overview(found)._asdict()}
