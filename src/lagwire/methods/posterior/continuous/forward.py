"""Step the fitted model forward."""

import numpy as np
import pandas as pd

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.errors import InputError, unknown
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.families import FAMILIES
from lagwire.methods.posterior.continuous.prepared import courses, prepare, trusted
from lagwire.methods.posterior.settings import Settings

# Some terms reach to the end of the step, so each step is a fixed-point iteration.
_ITERATIONS = 6
# In standard deviations. A draw that runs away stops here.
_FARTHEST = 1e3


def fitted_course(job: Job, network: Network, *, series: str | None = None) -> pd.DataFrame:
    """Each draw's course from the start of a series, without noise, indexed by draw and time.

    Inputs follow their measured values, and held variables stay held.
    """
    model, data = network.fit, courses(trusted(job.data))
    if model is None:
        raise InputError("This result has no continuous model. Infer from continuous data.")
    series = data.series[0] if series is None else series
    if series not in data.series:
        raise unknown("series", series, data.series)
    prepared, rows = prepare(data, 1, Settings()), data.rows_of(series)
    measured = prepared.standard[rows].astype(np.float64)
    is_free = ~np.isnan(model.memory) & ~data.held[rows.start]
    memory = np.nan_to_num(model.memory)
    families = {family.name: family(prepared) for family in FAMILIES}
    course = Course(model, measured[0], prepared.elapsed[rows], rows.start)
    for row in range(1, len(measured)):
        course.advance()
        decay = memory ** course.elapsed[row]
        for _ in range(_ITERATIONS):
            drive = np.zeros(course.levels.shape[1:])
            for terms in model.terms:
                values = families[terms.family].value(course, terms)
                np.add.at(drive, (terms.draw, terms.target), terms.coefficient * values)
            level = decay * course.levels[row - 1] + (1 - decay) / (1 - memory) * drive
            course.levels[row] = np.where(is_free, level.clip(-_FARTHEST, _FARTHEST), measured[row])
    levels = course.levels + (prepared.levels - prepared.standard)[rows, None]
    values = (levels * model.spread + model.mean).swapaxes(0, 1).reshape(-1, len(memory))
    labels = [list(range(model.draws)), data.times[rows].tolist()]
    index = pd.MultiIndex.from_product(labels, names=["draw", "time"])
    return pd.DataFrame(values, index=index, columns=list(model.variables))[list(network.variables)]
