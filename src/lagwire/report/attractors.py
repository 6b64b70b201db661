"""The report's short search for attractors."""

from typing import Any

from lagwire.core.network import Network
from lagwire.dynamics.wording import verdict
from lagwire.errors import with_flags
from lagwire.figures.settling import SECONDS, overview, short_search
from lagwire.figures.words import labels


def settling(network: Network) -> dict[str, Any]:
    """Where the rules settle, and whether that is the whole answer."""
    found = short_search(network)
    notes = [with_flags(note) for note in found.notes]
    if notes:
        notes.append(
            f"The report searches for {SECONDS} s at most; lagwire attractors goes further."
        )
    shown = overview(found)
    shown = shown._replace(variables=labels(network, shown.variables))
    return {"verdict": verdict(found), "notes": notes, **shown._asdict()}
