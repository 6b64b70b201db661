"""The data that the report's scripts work from, cut to a size that can be mailed."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.core.network import Network, once_each
from lagwire.core.rules import text
from lagwire.core.series import TimeSeries
from lagwire.figures.marks import box_marks, findings
from lagwire.figures.palette import SERIES
from lagwire.figures.routes import MEANINGS, has_direction
from lagwire.figures.words import (
    condition_labels,
    gives_probabilities,
    has_basis,
    level_label,
    score_name,
    shortened,
    time_label,
)
from lagwire.reading.text.cells import FORMULA
from lagwire.regulons import LIKELY, activities, regulators, regulons
from lagwire.report.summary import shows_rules

MOST_EDGES = 20_000
MOST_REGULATORS = 100
MOST_PREDICTIONS = 5_000
MOST_POINTS = 2_000
MOST_VALUES = 3_000_000
LONGEST_CELL = 120
# A value is stored as one of 255 levels, which is finer than the plots.
MISSING = 255


def listed_edges(network: Network) -> tuple[pd.DataFrame, int]:
    """The edges to embed, the findings first, and how many there were to choose from."""
    edges = once_each(network.edges, directed=network.directed)
    others = edges[~edges["selected"] & has_direction(edges, True)]
    listed = pd.concat([found := findings(network), others[:MOST_EDGES]], ignore_index=True)
    return listed[:MOST_EDGES], len(found) + len(others)


def data(
    network: Network, edges: pd.DataFrame, ranked: int, predictions: pd.DataFrame | None
) -> dict[str, Any]:
    """Everything for the scripts. Variables are named once, and numbered elsewhere."""
    columns = network.data.columns
    edges = edges.assign(score=np.clip(edges["score"].fillna(0), -1e300, 1e300))
    has_rules, ranking = shows_rules(network), regulators(network)
    leading = ranking[:MOST_REGULATORS]
    leading = leading.dropna(axis=1, how="all") if len(leading) else leading
    # With a prior, an edge may rest on its source's activity, so the evidence needs that too.
    estimated = edges["source"][has_basis(edges, "known") & edges["selected"]].tolist()
    estimated += [name for name, mark in box_marks(network.data).items() if mark == "unmeasured"]
    is_shown = (ranking.index < MOST_REGULATORS) | ranking["regulator"].isin(estimated)
    activity = activities(network)[ranking["regulator"][is_shown]]
    shares = regulons(network)
    shares = shares[shares["source"].isin(estimated)]
    return {
        "names": list(network.data.labels.values()),
        "identifiers": network.variables if network.data.display_names else [],
        "directed": network.directed,
        "probabilities": gives_probabilities(network),
        "scoreName": score_name(network),
        "meanings": {"directed": MEANINGS[True], "undirected": MEANINGS[False]},
        "groups": [columns(group).tolist() for group in network.details.groups],
        "edges": {
            "columns": _columns(_numbered(network, edges, "source", "target")),
            "ranked": ranked,
        },
        "regulators": {
            "columns": _columns(_numbered(network, leading, "regulator")),
            "ranked": len(ranking),
            "likely": LIKELY,
            "active": columns(activity.columns).tolist(),
            "shares": _columns(_numbered(network, shares, "source", "target")),
        },
        "predictions": None if predictions is None else _predictions(network, predictions),
        "rules": _rules(network) if has_rules else None,
        "series": _series(network.data, activity, network.details.thresholds if has_rules else {}),
        "hiddenInputs": _hidden_inputs(network),
        "colours": SERIES,
        "formula": FORMULA.pattern,
    }


def _numbered(network: Network, table: pd.DataFrame, *named: str) -> pd.DataFrame:
    return table.assign(**{column: network.data.columns(table[column]) for column in named})


def _hidden_inputs(network: Network) -> list[int]:
    """For each variable, how many unrecorded inputs the method found."""
    learnt = pd.DataFrame(network.details.get("targets"), columns=["target", "hidden_inputs"])
    counts = learnt.set_index("target")["hidden_inputs"].astype(float)
    return counts.reindex(network.variables).fillna(0).round().astype(int).tolist()


def _predictions(network: Network, table: pd.DataFrame) -> dict[str, Any]:
    """The largest changes first, by each variable's own spread. A knock-out's own is no news."""
    table = table[table["perturbation"] != table["variable"]]
    spread = network.data.to_frame().std().replace(0, np.nan)
    change = (table["predicted"] - table["baseline"]).abs() / table["variable"].map(spread)
    largest = table.iloc[np.argsort(-change.to_numpy(float), kind="stable")[:MOST_PREDICTIONS]]
    shown = largest["perturbation"].map(lambda name: network.data.labels.get(name, name))
    largest = _numbered(network, largest.assign(perturbation=shown), "variable")
    return {"columns": _columns(largest), "ranked": len(table)}


def _rules(network: Network) -> dict[str, list[Any]]:
    assert network.model
    names = list(network.model.rules)
    number = dict(zip(names, network.data.columns(names).tolist(), strict=True))
    rules = [text(rule, lambda name: f"#{number[name]}") for rule in network.model.rules.values()]
    table = network.details.rules
    measures = table.set_index("target").reindex(names).drop(columns="rule")
    return {"target": list(number.values()), "rule": rules, **_columns(measures)}


def _series(
    data: TimeSeries, activity: pd.DataFrame, thresholds: dict[str, float]
) -> dict[str, Any]:
    """The variables' levels, then the activities, with a gap wherever a time was skipped."""
    series = data.with_skipped_rows()
    design, spread = series.design, series.design.spread
    cells = len(series.variables) * (1 if spread is None else 2) + activity.shape[1]
    rows = min(MOST_POINTS, MOST_VALUES // cells, len(series.values))
    index = series.timeline().to_frame().index[:rows]
    values = series.values[:rows]
    reach = 0 if spread is None else np.nan_to_num(spread[:rows])
    courses = activity.reindex(index).to_numpy(float)
    low = np.fmin.reduce(np.hstack([values - reach, courses]))
    high = np.fmax.reduce(np.hstack([values + reach, courses]))
    count = len(series.variables)
    if series.is_binary:
        low[:count], high[:count], thresholds = 0, 1, {}
    span = np.where(high > low, high - low, 1)
    lengths = np.bincount(series.series_of_row[:rows]).tolist()
    number = {name: place for place, name in enumerate(series.series)}
    return {
        "levels": _packed((np.hstack([values, courses]) - low) / span),
        "spread": None if spread is None else _packed(spread[:rows] / span[:count]),
        "missing": MISSING,
        "low": [_cell(value) for value in low.tolist()],
        "high": [_cell(value) for value in high.tolist()],
        "thresholds": [_cell(thresholds.get(name)) for name in series.variables],
        "times": series.times[:rows].tolist(),
        "lengths": lengths,
        "conditions": condition_labels(series)[: len(lengths)],
        "interpolated": [] if design.interpolated is None else design.interpolated[:rows].tolist(),
        "held": [
            [number[each.series], series.variables.index(each.variable)]
            for each in design.perturbations
        ],
        "total": len(series.values),
        "binary": series.is_binary,
        "even": series.is_even,
        "step": series.step,
        "unit": series.time_unit,
        "timeLabel": time_label(series),
        "levelLabel": level_label(series),
    }


def _packed(shares: Floats) -> str:
    """Numbers from 0 to 1 as a byte each, column after column."""
    levels = np.nan_to_num(np.rint(shares * (MISSING - 1)), nan=MISSING).astype(np.uint8)
    return base64.b64encode(levels.T.tobytes()).decode()


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): [_cell(cell) for cell in cells.tolist()] for name, cells in table.items()}


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    return None if value is pd.NA else shortened(str(value), LONGEST_CELL)
