"""Time every feature, in Python and as a command, on a small and a large input.

Name parts to run only those: starts, methods, designs, predictions, readers, exports, pictures,
simulators, models. After them, `--only TEXT` keeps the rows whose names hold that text.
"""

import argparse
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.io

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import command_cost
from lagwire import export, figures, formats, simulation
from lagwire.cli.plot import KINDS
from lagwire.engine.quiet import quiet_notes
from lagwire.preparation import write_series

SEED = 21
ONLY = ""


def table(title, sizes, jobs):
    """`jobs(size)` yields a name, a Python call and the same as a command's arguments."""
    header(title, *(f"{size}, {way}" for size in sizes for way in ("Python", "command")))
    rows = {}
    for number, size in enumerate(sizes.values()):
        for name, call, arguments in jobs(size):
            if ONLY not in name:
                continue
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


def designs():
    def jobs(variables):
        data, truth = genes(variables)
        write_series(data, "data.tsv")
        generator, names = np.random.default_rng(SEED), list(data.variables)

        # Three replicates of each sample, counted at depths of their own.
        means = pd.concat([data.to_frame()] * 3, keys=range(3), names=["replicate"])
        depths = generator.lognormal(0, 0.5, (len(means), 1)) * np.geomspace(30, 3000, variables)
        counts = pd.DataFrame(generator.poisson(depths * (means + 0.02)), means.index, names)
        counts.to_csv("counts.tsv", sep="\t")

        # Half of the true edges, and as many false ones.
        known = truth[["source", "target"]][::2]
        false = known.assign(target=generator.permutation(known["target"]))
        pd.concat([known, false]).query("source != target").to_csv(
            "prior.tsv", sep="\t", index=False
        )

        lost = list(truth["source"].value_counts().index[:10])
        mutants = simulation.kinetics(truth, series=10, points=20, knockouts=lost, seed=SEED).data
        write_series(mutants, "mutants.tsv")
        pairs = dict(zip(mutants.series[-len(lost) :], lost, strict=True))
        ends = mutants.to_frame().groupby("series").last().loc[list(pairs)]
        ends.assign(knockout=lost).to_csv("steady.tsv", sep="\t", index=False)

        def run(file, **options):
            data = lagwire.read(file, steady=options.pop("steady", None))
            return lagwire.infer(
                lagwire.prepare(data, normalise=options.pop("normalise", None)), **options
            )

        for title, file, options in (
            ("none of these", "data.tsv", {}),
            ("--normalise, 3 replicates", "counts.tsv", {"normalise": "size-factors"}),
            ("--prior", "data.tsv", {"prior": "prior.tsv"}),
            ("--steady", "data.tsv", {"steady": "steady.tsv"}),
            ("mutants' courses", "mutants.tsv", {"knockouts": list(map("=".join, pairs.items()))}),
        ):
            given = [
                f"--{name}={value if isinstance(value, str) else ','.join(value)}"
                for name, value in options.items()
            ]
            yield title, partial(run, file, **options), ["infer", file, *given, "-o", "edges.tsv"]

    table("Design", {"15 x 200": 15, "400 x 200": 400}, jobs)


def predictions():
    def jobs(variables):
        network = lagwire.infer(genes(variables).data)
        network.save("result.json")
        hub = lagwire.regulators(network)["regulator"][0]
        for line, function, options in (
            (f"predict --knock-out {hub}", lagwire.predict, {"knock_out": [hub]}),
            ("predict --course 1", lagwire.predict, {"course": "1"}),
            ("predict --screen", lagwire.predict, {"screen": True}),
            ("predict --next-experiments", lagwire.next_experiments, {}),
            ("regulators", lagwire.regulators, {}),
            ("regulators --activities", lagwire.activities, {}),
        ):
            command, *given = line.split()
            arguments = [command, "result.json", *given, "-o", "table.tsv"]
            yield " ".join(line.split()[:2]), partial(function, network, **options), arguments

    table("From a result", {"15 variables": 15, "400 variables": 400}, jobs)


def readers():
    def jobs(variables):
        data = simulation.linear(variables=variables, points=100, seed=SEED).data
        frame = data.to_frame().droplevel("series")
        in_rows = frame.T.rename(columns="{:g}min".format).rename_axis("gene")
        long = frame.melt(var_name="gene", ignore_index=False)
        obs, var = (pd.DataFrame(index=axis.astype(str)) for axis in frame.axes)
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
        for ending, wanted in export.FORMATS.items():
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
        if ONLY not in line:
            continue
        later = min(command_cost(*line.split()).seconds for _ in range(3))
        row(f"`lagwire {line}`", command_cost(*line.split(), cold=True).seconds, later)


if __name__ == "__main__":
    every = (starts, methods, designs, predictions, readers, exports, pictures, simulators, models)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--only", default="")
    asked = parser.parse_args()
    if strangers := set(asked.parts) - set(parts):
        parser.error(f"there is no part {min(strangers)}. Choose from {', '.join(parts)}.")
    ONLY = asked.only
    with tempfile.TemporaryDirectory() as folder, chdir(folder), quiet_notes():
        for name in asked.parts or parts:
            parts[name]()
