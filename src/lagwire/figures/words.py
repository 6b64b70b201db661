"""The wording that the figures and the report share."""

import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

from lagwire import methods
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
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


def gives_probabilities(network: Network) -> bool:
    method = network.provenance.method
    return method in methods.NAMES and methods.get(method).record.gives_probabilities


def score_name(network: Network) -> str:
    return "probability" if gives_probabilities(network) else "score"


def time_label(data: TimeSeries, quantity: str = "Time") -> str:
    return f"{quantity} ({data.time_unit})" if data.time_unit else quantity


def derived(network: Network, name: str, offered_by: str, **arguments: Any) -> pd.DataFrame:
    """A detail that only some methods have, or the advice to use one of those."""
    method = network.provenance.method
    if name not in methods.get(method).record.derived:
        raise InputError(f"{method} gives no such figure. Set `method=` to {offered_by}.")
    table: pd.DataFrame = network.derive(name, **arguments)
    return table
