"""One look for all figures. Draw inside a `@styled` function, on a `figure(width, height)`."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from lagwire.atomic import check_writable, whole_file
from lagwire.errors import InputError
from lagwire.figures.palette import GREY, INK, SERIES
from lagwire.figures.words import LONGEST_LABEL, shortened

# Without these entries a file holds its date, and differs from run to run.
FORMATS: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
MARKERS = "osD^vPX<>p*h"
# For the scripts that Matplotlib's own font lacks, on Linux, macOS and Windows.
WIDER_FONTS = ("Noto Sans CJK SC", "Droid Sans Fallback", "Arial Unicode MS", "Microsoft YaHei")


@cache
def _settings() -> Any:
    installed = font_manager.get_font_names()
    return {
        "font.family": ["DejaVu Sans", *(font for font in WIDER_FONTS if font in installed)],
        "font.size": 9,
        "text.color": INK,
        "text.usetex": False,
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.prop_cycle": cycler(color=SERIES),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "figure.constrained_layout.h_pad": 0.06,
        "figure.constrained_layout.w_pad": 0.07,
        "figure.labelsize": 9,
        "figure.titlesize": 11,
        "image.cmap": "cividis",
        "legend.frameon": False,
        "xtick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.color": GREY,
        "ytick.labelcolor": INK,
        "savefig.dpi": 200,
        # Text stays text, which a drawing program can edit.
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "lagwire",
    }


@contextmanager
def _look() -> Iterator[None]:
    with matplotlib.rc_context(_settings()), warnings.catch_warnings():
        # A letter that no installed font has is drawn as a box, which says enough.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not sup")
        yield


# A decorator for functions that draw.
styled = _look()


class StyledFigure(Figure):
    """A figure that keeps the look when it is saved, and shows in a notebook without pyplot."""

    @styled
    def savefig(self, *arguments: Any, **options: Any) -> None:
        super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return as_png(self)


def as_png(sheet: Figure) -> bytes:
    """A figure at the size of a screen."""
    picture = io.BytesIO()
    sheet.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def figure(width: float, height: float) -> StyledFigure:
    """An empty figure, in inches, that makes room for its own labels."""
    return StyledFigure(figsize=(width, height), layout="constrained")


def label(name: object, longest: int = LONGEST_LABEL) -> str:
    """A user's text as Matplotlib must get it, so that dollar signs start no maths."""
    return shortened(str(name), longest).replace("$", r"\$")


def wrapped(text: str, points: float, size: float = 9) -> list[str]:
    """A user's text in lines of about that width."""
    return [label(line, len(line)) for line in textwrap.wrap(text, int(points / (0.56 * size)))]


def heading(sheet: Figure, title: str, caption: str = "") -> None:
    """Put a title at the top left, and a caption at the foot."""
    points = 72 * sheet.get_figwidth()
    sheet.suptitle("\n".join(wrapped(title, points, 11)), x=0.01, ha="left")
    if caption:
        sheet.supxlabel("\n".join(wrapped(caption, points)), x=0.01, ha="left", color=GREY)


def check_name(path: Path) -> None:
    """Refuse a path that a figure could not be written to."""
    check_writable(path)
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path} asks for no picture. End it in {', '.join(FORMATS)}.")


def save(sheet: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure, whole or not at all, as .png, .svg or .pdf."""
    check_name(Path(path))
    with whole_file(Path(path)) as draft:
        sheet.savefig(draft, metadata=FORMATS[draft.suffix.lower()])
