"""The series, with the thresholds that divide on from off."""

from matplotlib.figure import Figure

from lagwire.core.network import Network, require_network
from lagwire.figures import style
from lagwire.figures.panels import MOST_CONDITIONS, courses_of, level_panel, sheet_of
from lagwire.figures.strongest import featured
from lagwire.figures.words import origin
from lagwire.options import Names

MOST_VARIABLES = 12


@style.styled
def series(result: Network, variables: Names | None = None) -> Figure:
    """Draw a panel per variable, with the conditions overlaid and any on/off thresholds.

    Parameters
    ----------
    result
        An inferred network. It has thresholds if it has rules.
    variables
        By default, those with the strongest edges.
    """
    require_network(result)
    names, choice = featured(result, variables, MOST_VARIABLES)
    data = result.data.with_skipped_rows()
    thresholds = {} if data.is_binary else result.details.thresholds
    panels = [level_panel(data, name)._replace(threshold=thresholds.get(name)) for name in names]
    conditions = courses_of(data)
    shown = dict(list(conditions.items())[:MOST_CONDITIONS])
    longest = max(len(rows) for courses in shown.values() for rows in courses)
    across = min(len(names), 3) if longest < 99 else 1
    caption = [
        "Above its dashed line, a variable counts as on." if thresholds else "",
        choice,
        f"The first {len(shown)} of {len(conditions):,} conditions."
        * (len(shown) < len(conditions)),
    ]
    title = ("Series and their thresholds" if thresholds else "Series") + origin(result)
    height = 1.2 if data.is_binary or across == 1 else 1.8
    height = max(height, 2 / -(-len(names) // across))  # The legend needs room too.
    return sheet_of(data, panels, shown, title, caption, across=across, height=height)
