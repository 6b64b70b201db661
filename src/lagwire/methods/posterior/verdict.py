"""What these data can support, in plain words."""

import math

from lagwire.engine.job import Job
from lagwire.errors import counted, listing
from lagwire.methods.posterior.problem import Estimate

# Beyond the cost of naming one candidate, about what a basis and a coefficient cost, in nats.
_TERM_COST = 3.5
_TOO_FEW = 0.35


def give_verdict(job: Job, found: Estimate, groups: list[list[str]]) -> str:
    """Note the limits of the data, and return why no edge would be selected, and what to do."""
    steps = len(job.data.steps) if found.steps is None else round(found.steps)
    candidates = max(1, int(job.candidates.sum()))
    kind = "time step" if steps == len(job.data.steps) else "independent time step"
    evidence = f"{counted(steps, kind)} and {counted(candidates, 'candidate regulator')}"
    if groups:
        named = "; ".join(listing(group, 5) for group in groups[:5])
        more = f"; and {counted(len(groups) - 5, 'more group')}" if len(groups) > 5 else ""
        job.note(
            f"The data cannot tell these apart, so they share their probability: {named}{more}."
        )
    # The share of a target's change that one regulator must explain to reach even odds.
    needed = 1 - math.exp(-2 * (math.log(candidates) + _TERM_COST) / max(steps - 2, 1))
    is_short = needed > _TOO_FEW and len(job.targets) > 1
    if is_short:
        job.note(
            f"The data are too few for weak delayed effects: with {evidence}, one shows only if "
            f"it explains about {min(needed, 0.99):.0%} of its target's changes or more."
        )
    if found.why_empty:
        why = found.why_empty
    elif is_short:
        why = "the data are too few to make any edge more likely than not"
    elif groups:
        why = "no single variable is more likely than not to be a regulator"
    else:
        why = (
            f"with {evidence}, a regulator that by itself explains about {max(needed, 0.01):.0%} "
            "of its target's changes would probably have shown, and none did"
        )
    return f"{why}. {_next_step(job)}"


def _next_step(job: Job) -> str:
    options = job.provenance.options
    steps = ["Add time points, or series in which a likely regulator is perturbed"]
    if options.get("regulators") is None:
        steps.append("list the likely regulators with `regulators=`")
    if options.get("prior") is None:
        steps.append("give known edges with `prior=`")
    return "; or ".join(steps)
