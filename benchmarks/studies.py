"""`posterior` on two unedited sequencing studies, which have no reference network.

Set LAGWIRE_DATA to the folder that holds `measured/`.
"""

import sys

import numpy as np

import lagwire
from benchmarks.measured import FOLDER
from benchmarks.tables import header, row
from lagwire.engine.quiet import quiet_notes

PHO4 = "CAGL0D05170g"


def glabrata():
    folder = FOLDER / "glabrata"
    counts, sheet = (next(folder.glob(f"Ex009_{name}*")) for name in ("reads", "experiment"))
    network = lagwire.infer(counts, samples=sheet, knockouts={"del4": PHO4})
    levels, sources = network.data.to_frame(), network.selected["source"]
    targets = network.selected["target"][sources == PHO4]
    difference = (levels.loc["wt"] - levels.loc["del4"])[targets].abs()
    header("Selected edges", "From PHO4", "Share twofold at some time", "On average over time")
    row(len(sources), len(targets), (difference.max() >= 1).mean(), (difference.mean() >= 1).mean())


def pairs(network):
    """The arrows, and the undirected pairs in one order."""
    found = network.findings
    ends = zip(found["source"], found["target"], found["undirected"], strict=True)
    return {tuple(sorted(pair) if undirected else pair) for *pair, undirected in ends}


def mouse_gut():
    folder = FOLDER / "mouse_gut"
    data = lagwire.read(
        folder / "counts.tsv",
        samples=folder / "metadata.tsv",
        input_periods=folder / "perturbations.tsv",
    )
    data = data.subset(np.isin(np.array(data.series)[data.series_of_row], list("2345")))
    reads = data.to_frame().drop(columns=list(data.design.inputs))
    taxa = list(reads.sum().nlargest(60).index)
    counts = data.select([*taxa, *data.design.inputs])
    totals = np.where(counts.is_input, 1, reads.sum(axis=1).to_numpy()[:, None])
    networks = [lagwire.infer(counts.replace(values=counts.values / each)) for each in (1, totals)]
    of_counts, of_shares = map(pairs, networks)
    hubs = networks[0].selected["source"].value_counts().loc[lambda size: size >= 3]
    absent = (reads.reindex(columns=hubs.index) == 0).mean().max()

    # Every other taxon comes from the next mouse, so no edge between the halves can be real.
    prepared = lagwire.prepare(counts)
    frame, moved = prepared.to_frame(), [name for name in taxa[::2] if name in prepared.variables]
    other = frame.rename(dict(zip("2345", "3452", strict=True)), level=0).reindex(frame.index)
    frame[moved] = other[moved]
    mixed = pairs(lagwire.infer(prepared.replace(values=frame.to_numpy())))
    across = [
        sum((a in moved) != (b in moved) and {a, b} <= set(taxa) for a, b in each)
        for each in (of_counts, mixed)
    ]
    header(
        "Links from counts", "From shares", "Both", "Most zeros in a hub", "Across halves", "Mixed"
    )
    row(len(of_counts), len(of_shares), len(of_counts & of_shares), absent, *across)


if __name__ == "__main__":
    with quiet_notes():
        for part in (glabrata, mouse_gut):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
