"""The attractors of a Boolean model."""

from matplotlib.figure import Figure

from lagwire import dynamics
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.dynamics.wording import verdict
from lagwire.figures import style
from lagwire.figures.layout import text_width
from lagwire.figures.settling import overview, short_search
from lagwire.figures.states import STATE_KEY, draw_states
from lagwire.figures.words import labels, shortened

# The side of a cell, in inches.
CELL = 0.2


@style.styled
def attractors(result: dynamics.Attractors | Network | BooleanModel) -> Figure:
    """Draw the states of the attractors with the largest basins.

    Parameters
    ----------
    result
        What `lagwire.attractors` found, or rules to search for two seconds at most.
    """
    found = result if isinstance(result, dynamics.Attractors) else short_search(result)
    names, blocks, caption = overview(found)
    names = labels(result, names) if isinstance(result, Network) else names
    # In cells: each block is as wide as its states or its heading.
    rooms = [max(len(states), max(map(text_width, lines)) / 72 / CELL) for lines, states in blocks]
    margin = max((text_width(shortened(name)) for name in names), default=0) / 72
    width = max(6.0, margin + CELL * (sum(rooms) + len(rooms)) + 0.9)
    sheet = style.figure(width, 2.0 + CELL * len(names))
    title = "Attractors" if found.complete else "Attractors, from a partial search"
    style.heading(sheet, title, f"{verdict(found)} {caption or ' '.join(found.notes)}")
    if not blocks:
        return sheet
    panels = sheet.subplots(1, len(blocks), sharey=True, width_ratios=rooms, squeeze=False)[0]
    # Cells keep their size where few blocks share the page.
    stretch = (width - margin - 0.9) / (CELL * (sum(rooms) + len(rooms)))
    for axes, (lines, states) in zip(panels, blocks, strict=True):
        draw_states(axes, states.astype(float), names)
        axes.set(xlim=(-0.5, len(states) * stretch - 0.5), xticks=[])
        axes.set_title("\n".join(lines), size=9)
    sheet.legend(
        [STATE_KEY["on"], STATE_KEY["off"]],
        ["on", "off"],
        loc="outside right center",
        handlelength=1,
    )
    return sheet
