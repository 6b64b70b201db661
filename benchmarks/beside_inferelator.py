"""Inferelator's processor time and AUPR on B. subtilis with its prior.

It needs its own environment: `pip install inferelator "pandas<3"`. Run this file there, with
LAGWIRE_DATA set and OPENBLAS_NUM_THREADS=1, so that idle threads add nothing.
`python -m benchmarks.measured priors` gives lagwire's figures.
"""

import os
import tempfile
import time
from pathlib import Path

import pandas as pd
from inferelator import MPControl, inferelator_workflow
from sklearn.metrics import average_precision_score

FOLDER = Path(os.environ["LAGWIRE_DATA"]) / "measured/bsubtilis"


def matrix(file, genes, regulators):
    edges = pd.read_csv(FOLDER / file, sep="\t")
    table = pd.crosstab(edges["target"], edges["source"]).clip(upper=1)
    return table.reindex(index=genes, columns=regulators, fill_value=0)


with tempfile.TemporaryDirectory() as scratch:
    series = pd.read_csv(FOLDER / "series.tsv", sep="\t")
    series.index = [f"s{row}" for row in series.index]
    genes, regulators = series.columns[2:], (FOLDER / "regulators.txt").read_text().split()
    by_series = series.assign(name=series.index).groupby("series", sort=False)
    place = by_series.cumcount()
    is_last = place == by_series["time"].transform("size") - 1
    sheet = {
        "isTs": True,
        "is1stLast": pd.Series("m", series.index).mask(place == 0, "f").mask(is_last, "l"),
        "prevCol": by_series["name"].shift(),
        "del.t": by_series["time"].diff(),
        "condName": series.index,
    }
    pd.DataFrame(sheet).to_csv(f"{scratch}/meta_data.tsv", sep="\t", index=False, na_rep="NA")
    series[genes].T.to_csv(f"{scratch}/expression.tsv", sep="\t")
    matrix("prior.tsv", genes, regulators).to_csv(f"{scratch}/prior.tsv", sep="\t")
    Path(scratch, "tf_names.tsv").write_text("\n".join(regulators))

    MPControl.set_multiprocess_engine("local")  # One process, so that all its time is counted.
    workflow = inferelator_workflow(regression="bbsr", workflow="tfa")
    workflow.set_file_paths(
        input_dir=scratch,
        output_dir=scratch,
        expression_matrix_file="expression.tsv",
        meta_data_file="meta_data.tsv",
        tf_names_file="tf_names.tsv",
        priors_file="prior.tsv",
        gold_standard_file="prior.tsv",
    )
    workflow.set_file_properties(expression_matrix_columns_are_genes=False)
    workflow.set_run_parameters(num_bootstraps=5, random_seed=0)
    start = time.process_time()
    confidences = workflow.run().combined_confidences
    seconds = time.process_time() - start

held = (FOLDER / "held_out_targets.txt").read_text().split()
scores = confidences.reindex(index=held, columns=regulators).fillna(0).to_numpy().ravel()
aupr = average_precision_score(matrix("truth.tsv", held, regulators).to_numpy().ravel(), scores)
print(f"Inferelator: {seconds:.0f} processor seconds, AUPR {aupr:.3f} on the held-out targets")
