"""The data that the report's scripts work from, cut to a size that can be mailed."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network, once_each
from lagwire.core.rules import text
from lagwire.core.series import TimeSeries
from lagwire.edge_kinds import gives_probabilities
from lagwire.figures.marks import box_marks, findings
from lagwire.figures.palette import SERIES
from lagwire.figures.refit import MOST_ROWS
from lagwire.figures.routes import MEANINGS, has_direction
from lagwire.figures.words import condition_labels, level_label, score_name, shortened, time_label
from lagwire.reading.text.cells import FORMULA
from lagwire.regulons import LIKELY, activities, regulators
from lagwire.report.fits import fits
from lagwire.report.summary import shows_rules

MOST_EDGES = 20_000
MOST_REGULATORS = 100
MOST_PREDICTIONS = 5_000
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
    unmeasured = [name for name, mark in box_marks(network.data).items() if mark == "unmeasured"]
    is_shown = (ranking.index < MOST_REGULATORS) | ranking["regulator"].isin(unmeasured)
    activity = activities(network)[ranking["regulator"][is_shown]]
    whole = network.data.with_skipped_rows()
    cells = len(whole.variables) * (1 if whole.design.spread is None else 2) + activity.shape[1]
    series = whole.subset(np.arange(len(whole.times)) < min(MOST_ROWS, MOST_VALUES // cells))
    fitted, courses = fits(network, series, edges)
    courses = [*activity.reindex(series.timeline().to_frame().index).to_numpy(float).T, *courses]
    thresholds = network.details.thresholds if has_rules else {}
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
        },
        "predictions": None if predictions is None else _predictions(network, predictions),
        "rules": _rules(network) if has_rules else None,
        "series": _series(whole, series, courses, thresholds, _replicated(series, edges)),
        "fits": fitted,
        "colours": SERIES,
        "formula": FORMULA.pattern,
    }


def _numbered(network: Network, table: pd.DataFrame, *named: str) -> pd.DataFrame:
    return table.assign(**{column: network.data.columns(table[column]) for column in named})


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


def _replicated(series: TimeSeries, edges: pd.DataFrame) -> Ints:
    """The variables whose replicates there is room for, those of the first edges first."""
    if (readings := series.design.readings) is None:
        return series.columns([])
    names = dict.fromkeys([*edges[["source", "target"]].to_numpy().ravel(), *series.variables])
    return series.columns(names)[: MOST_VALUES // readings[:, 0].size]


def _series(
    whole: TimeSeries,
    series: TimeSeries,
    courses: list[Floats],
    thresholds: dict[str, float],
    replicated: Ints,
) -> dict[str, Any]:
    """The variables' levels, then the other courses. `series` is the first rows of `whole`."""
    design, count = series.design, len(series.variables)
    levels = np.column_stack([series.values, *courses])
    readings = np.empty((len(levels), 0, 1)) if design.readings is None else design.readings
    readings = readings[:, replicated]
    spread = design.spread if len(replicated) < count else None
    reach = np.zeros(levels.shape)
    reach[:, :count] = 0 if spread is None else np.nan_to_num(spread)
    low, high = np.fmin.reduce(levels - reach), np.fmax.reduce(levels + reach)
    for ends, outer in ((low, np.fmin), (high, np.fmax)):
        ends[replicated] = outer(ends[replicated], outer.reduce(readings, axis=(0, 2)))
    if whole.is_binary:
        low[:count], high[:count], thresholds = 0, 1, {}
    span = np.where(high > low, high - low, 1)
    shares = (readings - low[replicated, None]) / span[replicated, None]
    number = {name: place for place, name in enumerate(series.series)}
    return {
        "levels": _packed((levels - low) / span),
        "spread": None if spread is None else _packed(spread / span[:count]),
        "readings": _packed(shares.reshape(len(levels), -1)),
        "replicated": replicated.tolist(),
        "replicates": readings.shape[2],
        "missing": MISSING,
        "low": [_cell(value) for value in low.tolist()],
        "high": [_cell(value) for value in high.tolist()],
        "thresholds": [_cell(thresholds.get(name)) for name in series.variables],
        "times": series.times.tolist(),
        "lengths": series.lengths,
        "conditions": condition_labels(series),
        "interpolated": [] if design.interpolated is None else design.interpolated.tolist(),
        "held": [
            [number[each.series], series.variables.index(each.variable)]
            for each in design.perturbations
        ],
        "total": len(whole.values),
        "binary": whole.is_binary,
        "even": whole.is_even,
        "step": whole.step,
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
