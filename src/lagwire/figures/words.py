"""The wording that the figures and the report share."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

from lagwire import methods
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.datasets.examples import is_simulated
from lagwire.edge_kinds import gives_probabilities
from lagwire.errors import InputError

LONGEST_LABEL = 28


def shortened(name: str, longest: int = LONGEST_LABEL) -> str:
    """A name on one line. Long names often differ only at the end, so the middle is cut."""
    line = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in name)
    if len(line) <= longest:
        return line
    return line[: longest // 2] + "…" + line[-((longest - 1) // 2) :]


def labels(network: Network, names: Iterable[str]) -> list[str]:
    """What to call these variables, some of which a reference may have and the data not."""
    return [network.data.labels.get(name, name) for name in names]


def score_name(network: Network) -> str:
    return "probability" if gives_probabilities(network) else "score"


def origin(network: Network) -> str:
    """The end of a figure's title, so that no example passes for a measurement."""
    return " (simulated example)" if is_simulated(network.data) else ""


def time_label(data: TimeSeries, quantity: str = "Time") -> str:
    return f"{quantity} ({data.time_unit})" if data.time_unit else quantity


def level_label(data: TimeSeries) -> str:
    return "Level (log2)" if data.layout.is_logged else "Level"


def condition_labels(data: TimeSeries) -> list[str]:
    """What to call each series' condition. A bare number would not say what it is."""
    return [f"Series {name}" if name.isdigit() else name for name in data.conditions]


def derived(network: Network, name: str, offered_by: str, **arguments: Any) -> pd.DataFrame:
    """A detail that only some methods have, or the advice to use one of those."""
    method = network.provenance.method
    if name not in methods.get(method).record.derived:
        raise InputError(f"{method} gives no such figure. Set `method=` to {offered_by}.")
    table: pd.DataFrame = network.derive(name, **arguments)
    return table
