"""The evidence for one edge, as the report shows it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network, require_network
from lagwire.edge_kinds import has_basis
from lagwire.errors import InputError
from lagwire.figures import style
from lagwire.figures.marks import findings
from lagwire.figures.panels import MOST_CONDITIONS, Panel, courses_of, level_panel, sheet_of
from lagwire.figures.refit import MOST_ROWS, SOURCE, Refits
from lagwire.figures.routes import MEANINGS, has_direction
from lagwire.figures.words import origin, score_name, shortened
from lagwire.options import checked

# Of many conditions, so few are shown that the fits can be told apart.
FEW_CONDITIONS = 3


@style.styled
def evidence(result: Network, source: str | None = None, target: str | None = None) -> Figure:
    """Draw a source's course, above its target's with the fit that uses it and the fit without.

    Parameters
    ----------
    result
        An inferred network. For 0/1 data, the two courses are drawn with no fits.
    source, target
        The edge. Of those that match, the strongest that was not assumed is drawn.
    """
    require_network(result)
    edge = _chosen(result, source=source, target=target)
    source, target, lag = edge[["source", "target", "lag"]].to_numpy()[0]
    whole = result.data.with_skipped_rows()
    data = whole.subset(np.arange(len(whole.times)) < MOST_ROWS)
    activity, fits, about = Refits(result, data).of(source, target, lag)
    cause, effect = (shortened(data.labels[name]) for name in (source, target))
    above, below = (level_panel(data, name) for name in (source, target))
    if activity is not None:
        title = f"{style.label(cause)}: activity of its other targets"
        above = Panel(title, "Activity (SD)", activity)
    panels, conditions = [above] if source == target else [above, below], courses_of(data)
    ranked = list(conditions)
    if fits:
        panels[1:] = [
            below._replace(
                title=f"{style.label(effect)}, fitted {word} {style.label(cause)}",
                remark=f"{max(fit.explained, 0):.0%} explained",
                line=fit.course,
                scale=target,
            )
            for word, fit in zip(("with", "without"), fits, strict=True)
        ]
        full, reduced = (np.abs(below.values - fit.course) for fit in fits)
        ranked.sort(key=lambda name: _loss(full, reduced, conditions[name]))
    best = ranked[:FEW_CONDITIONS] if len(ranked) > MOST_CONDITIONS else ranked
    shown = {name: courses for name, courses in conditions.items() if name in best}
    which = f"The {len(shown)} of {len(ranked):,} conditions where {cause} helps most."
    caption = [
        _facts(result, edge),
        about.replace(SOURCE, cause),
        (which if fits else f"The first {len(shown)} of {len(ranked):,} conditions.")
        * (len(shown) < len(ranked)),
        f"This uses the first {MOST_ROWS:,} of {len(whole.times):,} time points."
        * (len(whole.times) > MOST_ROWS),
    ]
    title = _title(result, edge, cause, "itself" if source == target else effect) + origin(result)
    return sheet_of(data, panels, shown, title, caption, across=1, height=1.8)


def _chosen(network: Network, **ends: Any) -> pd.DataFrame:
    """A table of one edge."""
    edges = pd.concat([findings(network), network.edges], ignore_index=True)
    named = {end: checked(end, name, str | None) for end, name in ends.items() if name is not None}
    network.data.columns(named.values())
    for end, name in named.items():
        edges = edges[edges[end] == name]
    if edges.empty:
        wanted = "".join(f" with the {end} {name}" for end, name in named.items())
        raise InputError(f"The result ranks no edge{wanted}. Name one from its edge table.")
    # A loop has no fit without its source, and so little to show.
    is_loop = (edges["source"] == edges["target"]).to_numpy()
    return edges.iloc[[int(np.argmin(2 * has_basis(edges, "assumed") + is_loop))]]


def _loss(full: Floats, reduced: Floats, courses: list[Ints]) -> tuple[bool, float]:
    """How much worse a condition is fitted with the source. Lone samples show no course."""
    rows, size = np.concatenate(courses), np.fmax.reduce(reduced) or 1
    worse = np.nan_to_num((full[rows] / size) ** 2 - (reduced[rows] / size) ** 2)
    return len(courses[0]) == 1, float(worse.mean())


def _title(network: Network, edge: pd.DataFrame, source: str, target: str) -> str:
    is_directed, sign = bool(has_direction(edge, network.directed)[0]), int(edge["sign"].iloc[0])
    meaning = MEANINGS[is_directed][sign] if sign else "drives" if is_directed else "are linked"
    is_finding = edge["selected"].iloc[0] or not has_direction(edge, True)[0]
    doubt = "" if is_finding and not has_basis(edge, "assumed")[0] else "?"
    words = (source, meaning, target) if is_directed else (source, "and", target, meaning)
    return " ".join(words) + doubt


def _facts(network: Network, edge: pd.DataFrame) -> str:
    if has_basis(edge, "assumed")[0]:
        return "The prior requires this edge. It is not a finding."
    score, lag, name = float(edge["score"].iloc[0]), float(edge["lag"].iloc[0]), score_name(network)
    # No finite data prove an edge.
    facts = f"{name.title()} " + (
        "above 0.99" if name != "score" and score > 0.99 else f"{score:.2g}"
    )
    if lag > 0:
        unit = ("step" if network.data.step == 1 else "time unit") + "s" * (lag != 1)
        facts += f", delay {lag:.4g} {network.data.time_unit or unit}"
    if not has_direction(edge, True)[0]:
        return f"{facts}. The data do not show which of the two drives."
    return f"{facts}." + " This edge is not selected." * (not edge["selected"].iloc[0])
