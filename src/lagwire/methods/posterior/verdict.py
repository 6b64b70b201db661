"""What these data can support, in plain words."""

import math

from lagwire.engine.job import Job
from lagwire.errors import counted, listing

# Beyond the cost of naming one candidate, about what a form and a coefficient cost, in nats.
_TERM_COST = 3.5
_TOO_FEW = 0.35


def give_verdict(job: Job, groups: list[list[str]]) -> str:
    """Note the limits of the data, and return why no edge would be selected."""
    steps, candidates = len(job.data.steps), max(1, int(job.candidates.sum()))
    evidence = f"{counted(steps, 'time step')} and {counted(candidates, 'candidate regulator')}"
    if groups:
        named = "; ".join(listing(group, 5) for group in groups[:5])
        more = f"; and {counted(len(groups) - 5, 'more group')}" if len(groups) > 5 else ""
        job.note(
            f"The data cannot tell these apart, so they share their probability: {named}{more}."
        )
    # The share of a target's change that one regulator must explain to reach even odds.
    needed = 1 - math.exp(-2 * (math.log(candidates) + _TERM_COST) / max(steps - 2, 1))
    if needed > _TOO_FEW and len(job.targets) > 1:
        job.note(
            f"The data are too few: with {evidence}, a regulator shows only if it explains about "
            f"{min(needed, 0.99):.0%} of its target's changes or more. Add time points or "
            "perturbed series, or list the likely regulators with `regulators=`."
        )
        return "the data are too few to make any edge more likely than not"
    if groups:
        return "no single variable is more likely than not to be a regulator"
    return (
        f"with {evidence}, a regulator that by itself explains about {max(needed, 0.01):.0%} of "
        "its target's changes would have shown, and none did"
    )
