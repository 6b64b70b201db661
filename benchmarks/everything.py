"""Time every feature, in Python and as a command, on a small and a large input.

Name parts (methods, readers, exports, pictures, simulators, models, starts) to run only those.
"""

import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import anndata
import pandas as pd
import scipy.io

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import command_cost
from lagwire import figures, formats, simulation
from lagwire.cli.plot import KINDS
from lagwire.engine.quiet import quiet_notes
from lagwire.preparation import write_series

SEED = 21


def table(title, sizes, jobs):
    """`jobs(size)` yields a name, a Python call and the same as a command's arguments."""
    header(title, *(f"{size}, {way}" for size in sizes for way in ("Python", "command")))
    rows = {}
    for number, size in enumerate(sizes.values()):
        for name, call, arguments in jobs(size):
            if number == 0:
                call()  # Compiles and imports.
            start = time.perf_counter()
            call()
            seconds = time.perf_counter() - start, command_cost(*arguments).seconds
            rows.setdefault(name, []).extend(seconds)
    for name, times in rows.items():
        row(name, *times)


def genes(variables, series=10):
    return simulation.kinetics(variables=variables, series=series, points=20, seed=SEED)


def methods():
    def jobs(size):
        variables, series = size
        states = simulation.and_or(variables=variables, series=series * 4, points=5, noise=0.03)
        runs = [(name, name, genes(*size).data) for name in lagwire.methods.NAMES]
        for title, name, data in [("posterior, 0/1", "posterior", states.data), *runs]:
            write_series(data, "data.tsv")
            arguments = ["infer", "data.tsv", "--method", name, "-o", "edges.tsv"]
            yield title, partial(lagwire.infer, data, name), arguments

    table("Method", {"15 x 100": (15, 5), "200 x 400": (200, 20)}, jobs)


def readers():
    def jobs(variables):
        data = simulation.linear(variables=variables, points=100, seed=SEED).data
        frame = data.to_frame().droplevel("series")
        in_rows = frame.T.rename(columns="{:g}min".format).rename_axis("gene")
        long = frame.melt(var_name="gene", ignore_index=False)
        # Labels as plain objects, which is all that older anndata can write.
        obs, var = (
            pd.DataFrame(index=pd.Index(map(str, axis), dtype=object)) for axis in frame.axes
        )
        cells = anndata.AnnData(data.values, obs.assign(pseudotime=data.times), var)
        titles = "\t".join(["!Sample_title", *in_rows]) + "\n"
        names = "\t".join(["!Sample_geo_accession", *(f"GSM{n}" for n in range(100))]) + "\n"
        body = in_rows.set_axis(names.split()[1:], axis=1).rename_axis("ID_REF").to_csv(sep="\t")
        geo = f"!Series_title\tx\n{titles}{names}!series_matrix_table_begin\n{body}"
        for name, write in {
            "columns.csv": frame.to_csv,
            "columns.csv.gz": partial(
                frame.to_csv, compression={"method": "gzip", "compresslevel": 1}
            ),
            "rows.csv": in_rows.to_csv,
            "long.csv": long.to_csv,
            "rows.xlsx": in_rows.to_excel,
            "rows.parquet": in_rows.to_parquet,
            "toolbox.mat": partial(scipy.io.savemat, mdict={"x": data.values}),
            "cells.h5ad": partial(cells.write_h5ad, convert_strings_to_categoricals=False),
            "series_matrix.txt": lambda name, text=geo: Path(name).write_text(text),
        }.items():
            write(name)
            yield name, partial(lagwire.read, name), ["inspect", name]

    table("Reader", {"15 x 100": 15, "10,000 x 100": 10_000}, jobs)


def saved(variables):
    """A result of `posterior` and one of `mider`, each with its file."""
    data, truth = genes(variables)
    truth.to_csv("truth.tsv", sep="\t", index=False)
    results = {f"{name}.json": lagwire.infer(data, name) for name in ("posterior", "mider")}
    for file, network in results.items():
        network.save(file)
    return *results.items(), truth


def exports():
    def jobs(variables):
        usual, mider, truth = saved(variables)
        for ending, wanted in formats.FORMATS.items():
            file, network = mider if wanted.derives else usual
            yield ending, partial(network.save, f"a{ending}"), ["export", file, "-o", f"a{ending}"]
        file, network = usual
        yield "evaluate", partial(lagwire.evaluate, network, truth), ["evaluate", file, "truth.tsv"]

    table("Export", {"15 variables": 15, "400 variables": 400}, jobs)


def pictures():
    def curves(network, reference):
        return figures.precision_recall({"": lagwire.evaluate(network, reference).curve})

    def draw(function, network, options):
        figures.save(function(network, **options), "a.png")

    def jobs(variables):
        usual, mider, truth = saved(variables)
        for kind in KINDS:
            file, network = mider if kind in ("map", "surface", "heatmap") else usual
            function = curves if kind == "precision-recall" else getattr(figures, KINDS[kind])
            options = {"reference": truth} if kind in ("reference", "precision-recall") else {}
            arguments = ["plot", file, "--kind", kind, "-o", "a.png"]
            arguments += ["--reference", "truth.tsv"] * len(options)
            yield kind, partial(draw, function, network, options), arguments

    table("Figure", {"15 variables": 15, "400 variables": 400}, jobs)


def simulators():
    def jobs(size):
        model = simulation.and_or(variables=size, seed=SEED).model
        formats.save_model(model, "model.bnet")
        for simulator in simulation.SIMULATORS:
            kind = simulator.__name__.replace("_", "-")
            option = "species" if kind == "reactions" else "variables"
            call, given = partial(simulator, **{option: size}), [f"--{option}", size]
            if kind == "boolean":
                call, given = partial(simulator, model), ["model.bnet"]
            yield kind, call, ["simulate", kind, *given, "-o", "data.tsv"]

    table("Simulator", {"15 variables": 15, "1,000 variables": 1000}, jobs)


def models():
    def jobs(scale):
        for name, variables, function, options in (
            ("exhaustive", (12, 26), lagwire.attractors, {}),
            ("solver and sample", (60, 500), lagwire.attractors, {}),
            ("asynchronous", (12, 40), lagwire.attractors, {"update": "asynchronous"}),
            ("knock-out screen", (12, 22), lagwire.knockout_screen, {}),
        ):
            model = simulation.and_or(variables=variables[scale], regulators=3, seed=SEED).model
            formats.save_model(model, "model.bnet")
            given = [f"--{option}={value}" for option, value in options.items()]
            given += ["--screen"] * (function is lagwire.knockout_screen)
            title = "{}, {} and {} variables".format(name, *variables)
            yield title, partial(function, model, **options), ["attractors", "model.bnet", *given]
        for file in ("model.bnet", "model.sbml"):
            formats.save_model(simulation.and_or(variables=(15, 5000)[scale]).model, file)
            title = f"read {file}, 15 and 5,000 variables"
            yield title, partial(lagwire.read_model, file), ["export", file, "-o", "copy.bnet"]

    table("Boolean models", {"Small": 0, "Large": 1}, jobs)


def starts():
    write_series(genes(15, 5).data, "data.tsv")
    header("Command", "First run", "Later runs")
    for line in (
        "--help",
        "infer data.tsv",
        "infer example:cell_cycle -o report.html",
        "infer example:fission_yeast",
        *(f"infer data.tsv --method {name}" for name in ("mibni", "mider", "community")),
    ):
        later = min(command_cost(*line.split()).seconds for _ in range(3))
        row(f"`lagwire {line}`", command_cost(*line.split(), cold=True).seconds, later)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), quiet_notes():
        for part in (starts, methods, readers, exports, pictures, simulators, models):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
