"""Public data sets, by name."""

from collections.abc import Callable
from functools import partial
from itertools import product

from lagwire import simulation
from lagwire.datasets import wiring
from lagwire.datasets.dataset import Dataset
from lagwire.datasets.download import FOLDER_VARIABLE, fetch, local
from lagwire.errors import InputError
from lagwire.formats import read_model
from lagwire.formats.edge_lists import read_reference
from lagwire.reading import read

_DREAM3 = (
    *product([10], ["Ecoli1", "Ecoli2", "Yeast1", "Yeast2", "Yeast3"]),
    *product([50], ["Ecoli1", "Yeast1"]),
    (100, "Ecoli1"),
)
_BOOLEAN_MODELS = (3, 9, 14, 20, 26, 32, 40, 45, 49, 55, 61, 68)
_DREAM4_REFERENCE = "dream4/DREAM4_GoldStandard_InSilico_Size{}_{}.tsv"
# The file, the reference, and the rows per series where those are known.
_MIDER = (
    ("b1_glycolysis", wiring.GLYCOLYSIS, None),
    ("b2_enzyme_cat_chain", wiring.ENZYME_CHAIN, None),
    ("b3_small_chain", wiring.SMALL_CHAIN, None),
    ("b4_irma_on_off", wiring.IRMA, None),
    ("b5_mapk", wiring.MAPK, 21),
    ("b6_dream4_10_1", _DREAM4_REFERENCE.format(10, 1), 21),
    ("b7_dream4_100_1", _DREAM4_REFERENCE.format(100, 1), 21),
)


def _with_reference(table: str, reference: str, credit: str) -> Dataset:
    return Dataset(read(fetch(table)), read_reference(fetch(reference)), credit)


def _boolean_model(number: int, noise: float, table: str) -> Dataset:
    model = read_model(fetch(f"boolean_models/{number:03}.bnet"))
    credit = "Runs of Biodivine Boolean Models (Pastva et al. 2023), "
    if path := local(table):
        return Dataset(read(path), model.edges, f"{credit}from {FOLDER_VARIABLE}.", model)
    runs = simulation.boolean(model, points=10, series=20, noise=noise, seed=number)
    return Dataset(runs.data, model.edges, f"{credit}simulated here.", model)


def _mider(file: str, reference: str, length: int | None) -> Dataset:
    data = read(fetch(f"mider/inputs/{file}.mat"), series_length=length)
    credit = "Villaverde et al. 2014."
    if reference.endswith(".tsv"):
        return Dataset(data, read_reference(fetch(reference)), f"{credit} Marbach et al. 2010.")
    if reference != wiring.IRMA:
        credit += " The reference is model-reconstructed, and has no direction."
    return Dataset(data, wiring.edges(reference), credit)


def _gonad() -> Dataset:
    cells, times, reference = (
        fetch(f"beeline_gsd/{name}.csv")
        for name in ("ExpressionData", "PseudoTime", "GroundTruthNetwork")
    )
    data = read(cells, pseudotime=times)
    return Dataset(data, read_reference(reference), "BEELINE: Pratapa et al. 2020.")


def _genome(table: str, samples: str | None, credit: str, folder: str = "genome_scale") -> Dataset:
    sheet = fetch(f"{folder}/{samples}") if samples else None
    data = read(fetch(f"{folder}/{table}"), samples=sheet)
    return Dataset(data, wiring.edges(""), credit)


def _measured(tables: list[str], wired: str, credit: str) -> Dataset:
    paths = [local(table) for table in tables]
    if None in paths:
        raise InputError(
            f"These measurements are published only inside the R package TDARACNE. Save them as "
            f"{' and '.join(tables)} in a folder, and name that folder in {FOLDER_VARIABLE}."
        )
    return Dataset(read(paths), wiring.edges(wired), credit)


PUBLIC: dict[str, Callable[[], Dataset]] = {
    **{
        f"dream3_{size}_{network.lower()}": partial(
            _with_reference,
            f"dream3/InSilicoSize{size}-{network}-trajectories.tsv",
            f"dream3/DREAM3GoldStandard_InSilicoSize{size}_{network}.txt",
            "DREAM3: Prill et al. 2010.",
        )
        for size, network in _DREAM3
    },
    **{
        f"dream4_{size}_{number}": partial(
            _with_reference,
            f"dream4/insilico_size{size}_{number}_timeseries.tsv",
            _DREAM4_REFERENCE.format(size, number),
            "DREAM4: Marbach et al. 2010.",
        )
        for size, number in product((10, 100), range(1, 6))
    },
    **{
        f"ecoli_gnw_{size}_{number}": partial(
            _with_reference,
            f"ecoli_gnw/{size}/Ecoli-{number}_dream4_timeseries.tsv",
            f"ecoli_gnw/{size}/Ecoli-{number}_goldstandard_signed.tsv",
            "GeneNetWeaver's E. coli modules, from SAILoR (Pu\u0161nik et al.; MIT licence).",
        )
        for size, number in product((16, 32, 64), range(1, 6))
    },
    **{
        f"boolean_{kind}_{number:03}": partial(
            _boolean_model, number, noise, f"boolean_models/{number:03}_{kind}.tsv"
        )
        for (kind, noise), number in product({"clean": 0, "noisy": 0.05}.items(), _BOOLEAN_MODELS)
    },
    **{f"mider_{row[0][:2]}": partial(_mider, *row) for row in _MIDER},
    "beeline_gsd": _gonad,
    "spellman": partial(_genome, "spellman.txt", None, "Spellman et al. 1998."),
    "fission_stress": partial(
        _genome,
        "fission_stress_counts_raw.csv",
        "fission_stress_sample_info.csv",
        "Leong et al. 2014.",
    ),
    "glabrata": partial(
        _genome,
        "Ex009_reads_per_transcript_filtered_2018-12-02.txt",
        "Ex009_experiment_set_up_20171019.csv",
        "Candida glabrata without phosphate, from He's laboratory.",
        "measured/glabrata",
    ),
    "irma_measured": partial(
        _measured,
        ["irma/irma_switch_on.tsv", "irma/irma_switch_off.tsv"],
        wiring.IRMA,
        "Cantone et al. 2009.",
    ),
    "sos_measured": partial(_measured, ["sos/sos_mean_14.tsv"], wiring.SOS, "Ronen et al. 2002."),
}
