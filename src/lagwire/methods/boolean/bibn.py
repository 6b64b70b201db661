"""BIBN: the most probable rule of at most two inputs, under noise of unknown rate."""

import math
from typing import Annotated

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.methods.boolean.truth_tables import TableSearch
from lagwire.options import Range

# The truth tables that depend on every one of 0, 1 and 2 inputs.
_TABLES = (2, 2, 10)


def _log_posterior(errors: int, pairs: int, size: int, candidates: int) -> float:
    """Up to a constant. All sizes are equally likely, as are all rules of a size and all rates."""
    likelihood = math.lgamma(errors + 1) + math.lgamma(pairs - errors + 1)
    return likelihood - math.log(math.comb(candidates, size) * _TABLES[size])


_SEARCH = TableSearch(merit=_log_posterior)


@method(
    Record(
        citation="Han et al. 2014, as described by Barman and Kwon 2017",
        needs="time series; continuous values are split into off and on",
        gives="signed edges, a rule of up to two inputs per variable, and the number of tied rules",
        cost="grows with the cube of the variables",
        choose_when="states are 0/1 and noisy, and two regulators per variable are enough",
        uses_knockouts=True,
        gives_rules=True,
        derived={"models": _SEARCH.models},
    )
)
def bibn(job: Job, *, max_regulators: Annotated[int, Range(1, 2)] = 2) -> Network:
    """Give each variable the rule with the highest posterior probability.

    Parameters
    ----------
    max_regulators
        The most inputs that a rule may have.
    """
    return _SEARCH.infer(job, max_regulators)
