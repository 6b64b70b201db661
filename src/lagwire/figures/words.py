"""The wording that the figures and the report share."""

import unicodedata

from lagwire.core.network import Network
from lagwire.core.series import TimeSeries

LONGEST_LABEL = 28


def shortened(name: str, longest: int = LONGEST_LABEL) -> str:
    """A name on one line. Long names often differ only at the end, so the middle is cut."""
    line = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in name)
    if len(line) <= longest:
        return line
    return line[: longest // 2] + "…" + line[-((longest - 1) // 2) :]


def gives_probabilities(network: Network) -> bool:
    return network.provenance.method == "posterior"


def score_name(network: Network) -> str:
    return "probability" if gives_probabilities(network) else "score"


def time_label(data: TimeSeries, quantity: str = "Time") -> str:
    return f"{quantity} ({data.time_unit})" if data.time_unit else quantity
