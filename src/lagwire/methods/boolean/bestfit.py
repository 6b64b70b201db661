"""Best-Fit Extension: the truth table with the fewest errors."""

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.methods.boolean.truth_tables import Inputs, TableSearch

_SEARCH = TableSearch()


@method(
    Record(
        citation="Lähdesmäki, Shmulevich and Yli-Harja 2003, as described by Barman and Kwon 2017",
        needs="time series; continuous values are split into off and on",
        gives="signed edges, a rule of any form per variable, and the number of tied rules",
        cost="grows with the variables to the power of one more than the regulators",
        choose_when="states are 0/1, rules have few inputs, and you want the best fit for certain",
        uses_knockouts=True,
        gives_rules=True,
        derived={"models": _SEARCH.models},
    )
)
def bestfit(job: Job, *, max_regulators: Inputs = 3) -> Network:
    """Try all sets of regulators and all truth tables, and keep the one with the fewest errors.

    Parameters
    ----------
    max_regulators
        The most inputs that a rule may have.
    """
    return _SEARCH.infer(job, max_regulators)
