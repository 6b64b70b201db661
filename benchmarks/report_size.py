"""How large the report grows, and how fast it is written and opened. Needs Chromium.

The limits are 10 MB and 3 s to open. The networks are made up, so that no inference is timed.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import best_time
from tests.figures.networks import planted
from tests.report.browser import launched

MOST_BYTES, MOST_SECONDS = 10e6, 3.0
# Variables, and the lengths of the series.
SIZES = [(100, [21] * 10), (5000, [21] * 10), (5000, [1000]), (50, [100_000])]
PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def measure(browser, network, path):
    def open_page():
        page = browser.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("#evidence .plot")
        page.evaluate(PAINTED)
        page.close()

    writing = best_time(lambda: network.save(path), repeats=1)
    return path.stat().st_size, writing, best_time(open_page)


def main():
    print("| Variables | Time points | Size | Writing | Opening |\n|---:|---:|---:|---:|---:|")
    within = True
    with tempfile.TemporaryDirectory() as folder, launched() as browser:
        for variables, lengths in SIZES:
            network = planted(variables, lengths=lengths)
            size, writing, opening = measure(browser, network, Path(folder, "report.html"))
            print(
                f"| {variables:,} | {sum(lengths):,} | {size / 1e6:.1f} MB "
                f"| {writing:.1f} s | {opening:.2f} s |"
            )
            within &= size < MOST_BYTES and opening < MOST_SECONDS
    return 0 if within else "A report is over a limit."


if __name__ == "__main__":
    sys.exit(main())
