"""The report's short search for attractors."""

import re
from typing import Any

from lagwire.core.network import Network
from lagwire.dynamics.wording import verdict
from lagwire.figures.settling import SECONDS, overview, short_search
from lagwire.figures.words import labels

# The search's own options, in brackets or in a sentence of advice. The report has none of them.
_OPTION = re.compile(r" \(`\w+=[^`]*`\)|[^.(]*`\w+=[^`]*`[^.]*\.")


def settling(network: Network) -> dict[str, Any]:
    """Where the rules settle, and whether that is the whole answer."""
    found = short_search(network)
    notes = [_OPTION.sub("", note).strip() for note in found.notes]
    if notes:
        notes.append(
            f"The report searches for {SECONDS} s at most. To go further, save the result as "
            ".json, and run lagwire attractors on it."
        )
    shown = overview(found)
    shown = shown._replace(variables=labels(network, shown.variables))
    return {"verdict": verdict(found), "notes": notes, **shown._asdict()}
