"""The data that the report's scripts work from, cut to a size that can be mailed."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.network import Network, once_each
from lagwire.core.rules import text
from lagwire.core.series import TimeSeries
from lagwire.figures.routes import MEANINGS, has_direction
from lagwire.figures.words import gives_probabilities, score_name, shortened, time_label

MOST_EDGES = 20_000
MOST_POINTS = 2_000
MOST_VALUES = 3_000_000
LONGEST_CELL = 120
# A value is stored as one of 255 levels, which is finer than the plots.
MISSING = 255


def listed_edges(network: Network) -> tuple[pd.DataFrame, int]:
    """The edges to embed, the findings first, and how many there were to choose from."""
    edges = once_each(network.edges, directed=network.directed)
    others = edges[~edges["selected"] & has_direction(edges, True)]
    listed = pd.concat([findings := network.findings, others[:MOST_EDGES]], ignore_index=True)
    return listed[:MOST_EDGES], len(findings) + len(others)


def data(network: Network, edges: pd.DataFrame, ranked: int) -> dict[str, Any]:
    """Everything for the scripts. Variables are named once, and numbered elsewhere."""
    columns = network.data.columns
    numbered = edges.assign(
        source=columns(edges["source"]),
        target=columns(edges["target"]),
        score=np.clip(edges["score"].fillna(0), -1e300, 1e300),
    )
    return {
        "names": list(network.data.labels.values()),
        "identifiers": network.variables if network.data.display_names else [],
        "directed": network.directed,
        "probabilities": gives_probabilities(network),
        "scoreName": score_name(network),
        "meanings": {"directed": MEANINGS[True], "undirected": MEANINGS[False]},
        "groups": [columns(group).tolist() for group in network.details.groups],
        "edges": {"columns": _columns(numbered), "ranked": ranked},
        "rules": _rules(network),
        "series": _series(network.data.with_skipped_rows(), network.details.thresholds),
    }


def _rules(network: Network) -> dict[str, list[Any]] | None:
    if network.model is None:
        return None
    names = list(network.model.rules)
    number = dict(zip(names, network.data.columns(names).tolist(), strict=True))
    rules = [text(rule, lambda name: f"#{number[name]}") for rule in network.model.rules.values()]
    table = network.details.rules
    measures = table.set_index("target").reindex(names).drop(columns="rule")
    return {"target": list(number.values()), "rule": rules, **_columns(measures)}


def _series(series: TimeSeries, thresholds: dict[str, float]) -> dict[str, Any]:
    values = series.values[: min(MOST_POINTS, MOST_VALUES // len(series.variables))]
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if series.is_binary:
        low, high, thresholds = np.zeros_like(low), np.ones_like(high), {}
    shares = (values - low) / np.where(high > low, high - low, 1)
    levels = np.nan_to_num(np.rint(shares * (MISSING - 1)), nan=MISSING).astype(np.uint8)
    lengths = np.bincount(series.series_of_row[: len(values)]).tolist()
    return {
        "levels": base64.b64encode(levels.T.tobytes()).decode(),
        "missing": MISSING,
        "low": [_cell(value) for value in low.tolist()],
        "high": [_cell(value) for value in high.tolist()],
        "thresholds": [_cell(thresholds.get(name)) for name in series.variables],
        "times": series.times[: len(values)].tolist(),
        "lengths": lengths,
        "names": series.series[: len(lengths)],
        "total": len(series.values),
        "binary": series.is_binary,
        "even": series.is_even,
        "step": series.step,
        "unit": series.time_unit,
        "timeLabel": time_label(series),
    }


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): [_cell(cell) for cell in cells.tolist()] for name, cells in table.items()}


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return None if value is pd.NA else shortened(str(value), LONGEST_CELL)
