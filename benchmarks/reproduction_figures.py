"""Copy the figures that `lagwire benchmark -o FOLDER` wrote into the docs, made small.

Run as `python -m benchmarks.reproduction_figures FOLDER`.
"""

import sys
from pathlib import Path

from PIL import Image

SHOWN = ("mibni_in_degree", "mider_curves")
IMAGES = Path(__file__).parents[1] / "docs" / "images"
WIDTH = 1100

if __name__ == "__main__":
    for name in SHOWN:
        with Image.open(Path(sys.argv[1], f"{name}.png")) as picture:
            picture.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
            small = picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
        small.save(IMAGES / f"{name}.png", optimize=True)
