"""How far the result holds in data that it was not fitted to, in numbers and in plain words."""

from lagwire.core.outliers import wild_note
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.errors import counted
from lagwire.methods.posterior.continuous.fast import FastEffects
from lagwire.methods.posterior.continuous.recurrence import Recurrence
from lagwire.methods.posterior.continuous.regime import Regime
from lagwire.methods.posterior.continuous.rounds import Regressions

_WORTH_A_NOTE = 1.5


def validation(found: Regressions, regime: Regime, fast: FastEffects | None) -> dict[str, float]:
    """`details["validation"]`."""
    same_time = fast.same.recurrence if fast else Recurrence(0, 0, 0)
    numbers = {
        **{f"delayed_{name}": count for name, count in regime.recurrence._asdict().items()},
        **{f"same_time_{name}": count for name, count in same_time._asdict().items()},
        "trust": regime.trust,
        "fast_effects": regime.fast,
        "design_effect": found.design_effect,
    }
    return {name: round(float(number), 3) for name, number in numbers.items()}


def note_record(
    job: Job, found: Regressions, regime: Regime, fast: FastEffects | None, edges: list[Links]
) -> str:
    """Tell the user. Returns why no edge would be selected, if the record is the reason."""
    if wild := wild_note(job.data):
        job.note(wild)
    if found.design_effect > _WORTH_A_NOTE:
        job.note(
            "Some series repeat one another's fluctuations, as wells of one culture do. "
            f"So every {found.design_effect:.1f} series count as one."
        )
    if found.prepared.baselines.parameters:
        own = "baselines and drifts" if found.prepared.baselines.drift.any() else "baselines"
        job.note(f"The series have their own {own}, which were taken out to find delayed effects.")
    arrows, pairs = (sum(part[key].sum() for part in edges) for key in ("selected", "undirected"))
    if regime.recurrence.found and (arrows or pairs or regime.trust < 0.5):
        found_alone = counted(int(regime.recurrence.found), "delayed effect")
        job.note(
            f"Tested on two halves of the data: of {found_alone} found in one half, "
            f"{_recur(regime.recurrence)}."
            + " That is too few to trust, so none is selected for its delay."
            * (regime.trust < 0.5)
        )
    elif arrows and regime.fast < 0.5 and (found.fits.probability > 0.5).any():
        job.note(
            "Half of the data is too little to show these edges, so they are not cross-checked."
        )
    if fast and regime.fast > 0.5 and (arrows or pairs):
        closest = fast.same.recurrence
        job.note(
            "There are effects faster than the sampling, or unmeasured common causes. Of the "
            f"{closest.found:,} closest same-time links in one half of the data, {_recur(closest)}."
            + " Delayed effects may only stand in for these, so they count for less."
            * bool(regime.recurrence.found and regime.stand_ins > 0.5)
        )
    if pairs:
        return "the linked pairs show no direction"
    if regime.trust < 0.5:
        return "what the model finds in one half of the data does not hold in the other"
    return ""


def _recur(counts: Recurrence) -> str:
    recur = int(counts.recur)
    verb = "recurs" if recur == 1 else "recur"
    return f"{recur:,} {verb} in the other, where {counts.by_chance:,.1f} would by chance"
