"""REVEAL: the smallest set of regulators that leaves no doubt about the target."""

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.methods.boolean.truth_tables import Inputs, TableSearch

_SEARCH = TableSearch(by_information=True)


@method(
    Record(
        citation="Liang, Fuhrman and Somogyi 1998, as described by Barman and Kwon 2017",
        needs="time series without noise; continuous values are split into off and on",
        gives="signed edges, a rule of any form per variable, and the number of tied rules",
        cost="as bestfit, and about twice its time",
        choose_when="states are 0/1 and exact, as from a simulation",
        uses_knockouts=True,
        gives_rules=True,
        derived={"models": _SEARCH.models},
    )
)
def reveal(job: Job, *, max_regulators: Inputs = 3) -> Network:
    """Find the fewest regulators that hold all information on each variable, or else the most.

    Parameters
    ----------
    max_regulators
        The largest set to try.
    """
    return _SEARCH.infer(job, max_regulators)
