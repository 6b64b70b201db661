"""Remake docs/images/report.png, the README's picture of the report. Needs Chromium."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

import lagwire
from tests.report.browser import launched

EXAMPLE = "cell_cycle"
PICTURE = Path(__file__).parents[1] / "docs" / "images" / "report.png"
WIDTH, MOST_BYTES = 1240, 250_000


def main(example=EXAMPLE):
    with tempfile.TemporaryDirectory() as folder, launched() as browser:
        report = Path(folder, "report.html")
        network = lagwire.infer(lagwire.example(example))
        network.save(report)
        page = browser.new_page(viewport={"width": WIDTH, "height": 1200}, device_scale_factor=1.25)
        page.goto(report.as_uri())
        views = page.locator("#explorer .views").bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": views["y"] + views["height"] + 12}
        picture = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        PICTURE, optimize=True
    )
    size = PICTURE.stat().st_size
    print(f"Wrote {PICTURE.name}, {size / 1000:.0f} kB")
    return 0 if size < MOST_BYTES else "The picture is too large for the README."


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
