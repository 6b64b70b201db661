"""What a reader would see in a figure."""

import io
from itertools import combinations
from xml.etree import ElementTree

from matplotlib.backends.backend_agg import FigureCanvasAgg

from lagwire.figures import style


def texts(figure):
    """Each line of text as it is drawn. Maths would come out as loose letters."""
    picture = io.BytesIO()
    figure.savefig(picture, format="svg")
    root = ElementTree.fromstring(picture.getvalue())
    return [text.text for text in root.findall(".//{*}text") if text.text]


def wording(figure):
    return " ".join(texts(figure))


@style.styled
def frames(figure, artists):
    renderer = FigureCanvasAgg(figure).get_renderer()
    return [artist.get_window_extent(renderer) for artist in artists]


def assert_legible(figure):
    """No two texts of a drawing overlap, and none runs off the page."""
    labels = figure.axes[0].texts
    placed = list(zip(labels, frames(figure, labels), strict=True))
    assert not [(a, b) for (a, one), (b, other) in combinations(placed, 2) if one.overlaps(other)]
    assert all(figure.bbox.count_contains(frame.corners()) == 4 for _, frame in placed)
