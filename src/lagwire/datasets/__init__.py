"""Data sets by name: bundled examples, and public ones that are downloaded once."""

from lagwire.core.series import TimeSeries
from lagwire.datasets.dataset import Dataset
from lagwire.datasets.download import fetch
from lagwire.datasets.examples import EXAMPLES
from lagwire.datasets.public import PUBLIC
from lagwire.engine.quiet import quiet_notes
from lagwire.errors import unknown

__all__ = ["Dataset", "example", "fetch", "load", "names"]

_ALL = EXAMPLES | PUBLIC


def names(prefix: str = "") -> list[str]:
    """The names that `load` takes, or those that start with a prefix, such as `dream4_100_`."""
    return [name for name in _ALL if name.startswith(prefix)]


def load(name: str) -> Dataset:
    """A data set with its reference network and its credit."""
    if name not in _ALL:
        raise unknown("data set", name, _ALL)
    return _ALL[name]()


def example(name: str) -> TimeSeries:
    """Series to try lagwire on. `lagwire.datasets.load(name).truth` holds the true edges.

    Parameters
    ----------
    name
        `cell_cycle`, `irma` or `repressilator` (continuous); `fission_yeast` or `budding_yeast`
        (0/1), or with `_trajectory` added, their papers' single runs. These are simulated on the
        spot. Any other name in `lagwire.datasets.names()` is downloaded once.
    """
    with quiet_notes():  # They stay with the data, and `read` gives them.
        return load(name).data.replace(source=f"example:{name}")
