"""Reading: time and memory on 100 MB tables, and the default's accuracy on pooled single cells.

The cells are public data: set LAGWIRE_DATA to their folder, or let them download. Needs Linux.
"""

import json
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import lagwire

MEGABYTES = 100
# A fresh process for each reading, so that its peak memory is its own. A small table is read
# first, since loading the libraries costs the same for a file of any size.
PROBE = """
import json, logging, sys, time
import lagwire, pandas, psutil
logging.disable()
read = lagwire.read if sys.argv[1] == "lagwire" else pandas.read_csv
open(small := sys.argv[2] + ".csv", "w").write("time,strain,A\\n0,wt,1.5\\n1,wt,2\\n")
read(small)
before, start = psutil.Process().memory_info().rss, time.process_time()
read(sys.argv[2])
seconds = time.process_time() - start
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
print(json.dumps([seconds, peak - before]))
"""


def write_table(path, header, label, digits):
    """Fill a file to size with rows of random numbers, and return how many numbers it holds."""
    values = np.random.default_rng(0).random((50, len(header) - 1))
    rows = [",".join(f"{value:.{digits}f}" for value in row) for row in values]
    count = MEGABYTES * 10**6 // (len(rows[0]) + 8)
    with path.open("w") as file:
        file.write(",".join(header) + "\n")
        file.writelines(f"{label(row)},{rows[row % len(rows)]}\n" for row in range(count))
    return count * values.shape[1]


def write_long_table(path):
    points = [f"{strain},{time}" for strain in ("wt", "ko") for time in range(100)]
    values = np.random.default_rng(0).random(len(points))
    block = "".join(
        f"NAME,{point},{value:.7f}\n" for point, value in zip(points, values, strict=True)
    )
    count = MEGABYTES * 10**6 // len(block)
    with path.open("w") as file:
        file.write("gene,strain,time,value\n")
        file.writelines(block.replace("NAME", f"G{gene}") for gene in range(count))
    return count * len(points)


def cost(reader, path):
    """The least processor time and peak memory of two readings."""
    command = [sys.executable, "-c", PROBE, reader, path]
    return np.min([json.loads(subprocess.check_output(command)) for _ in range(2)], axis=0)


def large_tables():
    genes = [f"G{number}" for number in range(20_000)]
    samples = [f"wt_{10 * time}min_r{rep}" for time in range(70) for rep in (1, 2, 3)]
    tables = {
        "100 variables in columns": (["Time", *genes[:100]], lambda row: row % 1000, 7),
        "the same, 17 digits": (["Time", *genes[:100]], lambda row: row % 1000, 17),
        "20,000 variables in columns": (["Time", *genes], lambda row: row % 50, 7),
        "genes in rows, 210 samples": (["gene", *samples], lambda row: f"G{row}", 7),
    }
    print("| 100 MB table | lagwire, s | read_csv, s | Ratio | Peak memory / array |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, shape in [*tables.items(), ("long, a row for each value", None)]:
            numbers = write_table(path, *shape) if shape else write_long_table(path)
            (seconds, memory), (theirs, _) = cost("lagwire", path), cost("pandas", path)
            ratios = f"{seconds / theirs:.2f} | {memory / (8 * numbers):.2f}"
            print(f"| {name} | {seconds:.2f} | {theirs:.2f} | {ratios} |")


def single_cells():
    values, pseudotimes, truth = (
        lagwire.datasets.fetch(f"beeline_gsd/{name}.csv")
        for name in ("ExpressionData", "PseudoTime", "GroundTruthNetwork")
    )
    print("\n| BEELINE GSD, windows | Time points | AUPR | Chance | AUROC | Precision | Recall |")
    print("|---|---|---|---|---|---|---|")
    for windows in (None, 10, 20, 100):
        data = lagwire.read(values, pseudotime=pseudotimes, windows=windows)
        scores = lagwire.evaluate(lagwire.infer(data), truth)
        figures = [scores["aupr"], scores.measures["aupr"].chance]
        figures += [scores[name] for name in ("auroc", "precision", "recall")]
        cells = " | ".join(f"{figure:.2f}" for figure in figures)
        print(f"| {windows or 'default'} | {len(data.times)} | {cells} |")


if __name__ == "__main__":
    logging.disable()
    large_tables()
    single_cells()
