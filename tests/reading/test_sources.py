import datetime
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

import lagwire
from lagwire import InputError, TimeSeries

VALUES = np.array([[1, 4], [2, 5], [3, 6.5]])
DATA = TimeSeries(VALUES, ["A", "B"], times=[0, 10, 30])
FRAME = pd.DataFrame({"time": [0, 10, 30], "A": VALUES[:, 0], "B": VALUES[:, 1]})


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.iloc[::-1],
        FRAME.convert_dtypes(),
        FRAME.astype(str),
        FRAME.set_index("time"),
        FRAME.set_index("time").rename_axis(None),
        FRAME.set_index("time").T,
        FRAME.melt("time"),
        FRAME.assign(time=pd.to_timedelta(FRAME["time"], unit="min")),
        FRAME[["A", "B"]].set_index(pd.to_datetime(FRAME["time"], unit="D").rename(None)),
    ],
)
def test_frames_are_understood_like_files(frame):
    assert lagwire.read(frame) == DATA


def test_a_frame_with_levels_of_columns():
    turned = FRAME.set_index("time").T
    data = lagwire.read(pd.concat({"wt": turned, "ko": turned * 2}, axis=1))
    assert data.series == ("wt", "ko")
    assert data.values.tolist() == [*VALUES.tolist(), *(VALUES * 2).tolist()]


def test_arrays_and_lists_of_arrays():
    assert lagwire.read(VALUES) == lagwire.read(VALUES.tolist()) == TimeSeries(VALUES)
    assert lagwire.read(VALUES.T, layout="rows") == TimeSeries(VALUES)
    assert lagwire.read([VALUES, VALUES[:2]]).lengths == (3, 2)
    assert lagwire.read(np.stack([VALUES, VALUES])).lengths == (3, 3)
    assert lagwire.read({"wt": FRAME, "ko": FRAME}).series == ("wt", "ko")
    assert lagwire.read(pd.DataFrame(VALUES)).values.tolist() == VALUES.tolist()
    assert "transposed" in lagwire.read(VALUES.T).notes[0]
    assert lagwire.read(DATA) is DATA
    assert VALUES.flags.writeable


@pytest.mark.parametrize("source", [None, [], [1, 2], [["a"]], [[1, np.inf], [1, 2]], FRAME[:0]])
def test_other_objects_are_refused(source):
    with pytest.raises(InputError):
        lagwire.read(source)


def test_several_files_are_series_matched_by_name_and_unit(write):
    first = write("time (h),A,B / 0,1,2 / 0.5,3,4", "heat.csv")
    second = write("gene,0min,45min / B,6,8 / A,5,7 / C,0,1", "cold.csv")
    data = lagwire.read([first, second])
    assert (data.series, data.times.tolist()) == (("heat", "cold"), [0, 30, 0, 45])
    expected = [[1, 2, np.nan], [3, 4, np.nan], [5, 6, 0], [7, 8, 1]]
    np.testing.assert_array_equal(data.values, expected)
    with pytest.raises(InputError, match="No variable is in all"):
        lagwire.read([first, write("time,Z / 0,1 / 1,2")])


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FRAME.to_csv().encode())))
    assert lagwire.read("-") == DATA


def test_parquet(read):
    pytest.importorskip("pyarrow")
    assert read(FRAME.set_index("time").to_parquet()) == DATA


@pytest.mark.parametrize("names", [["A", "Bee"], np.array(["A", "Bee"], dtype=object)])
def test_matlab_files_are_one_series_unless_told(tmp_path, names):
    path, values = tmp_path / "b.mat", np.arange(12.0).reshape(6, 2)
    scipy.io.savemat(path, {"x": values, "variables": names})
    assert lagwire.read(path) == TimeSeries(values, ["A", "Bee"])
    assert lagwire.read(path, time_column="A").times.tolist() == [0, 2, 4, 6, 8, 10]
    assert lagwire.read(path, series_length=3).lengths == (3, 3)
    assert lagwire.read(path, series_length="2,4").times.tolist() == [0, 1, 0, 1, 2, 3]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the experiment"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_the_one_sheet_with_times_is_found(read):
    clock = [datetime.time(0, minute) for minute in (0, 10, 30)]
    rows = [["A title"], [], [None, "Time", "A", "B"]]
    rows += [[None, time, *row] for time, row in zip(clock, VALUES.tolist(), strict=True)]
    data = read(workbook(rates=[["gene", "up", "down"], ["A", 1, 2], ["B", 3, 4]], run=rows))
    assert data == DATA
    assert "Read sheet run, and not rates" in data.notes[0]


def test_several_sheets_with_times_ask_for_a_choice(read, refusal):
    rows = [["id", 0, 10, 30], ["A", 1, 2, 3], ["B", 4, 5, 6.5]]
    book = workbook(wt_log=rows, ko_log=rows)
    assert "wt_log, ko_log. Choose with `sheet=`" in refusal(book)
    assert "Did you mean 'wt_log'" in refusal(book, sheet="wt_lg")
    assert read(book, sheet="ko_log") == DATA
    assert read(book, sheet="*_log").series == ("wt_log", "ko_log")


GEO_SAMPLES = [("GSM1", 0, "wt"), ("GSM2", 0, "ko"), ("GSM3", 2, "wt"), ("GSM4", 2, "ko")]
GEO_TABLE = "ID_REF\tGSM1\tGSM2\tGSM3\tGSM4 / A\t1\t2\t3\t4 / B\t5\t6\tnull\t8"


def data_set():
    subsets = [("time", "0 h", "GSM1,GSM2"), ("time", "2 h", "GSM3,GSM4")]
    subsets += [
        ("genotype/variation", "wt", "GSM1,GSM3"),
        ("genotype/variation", "ko", "GSM2,GSM4"),
    ]
    lines = [
        f"^SUBSET = x / !subset_description = {value} / !subset_sample_id = {members} / "
        f"!subset_type = {kind}"
        for kind, value, members in subsets
    ]
    return ["^DATABASE = Geo", *lines, "!dataset_table_begin", GEO_TABLE, "!dataset_table_end"]


def series_matrix(*described):
    rows = [*described, ("geo_accession", "{0}")]
    lines = [
        "\t".join([f"!Sample_{key}", *(f'"{form.format(*own)}"' for own in GEO_SAMPLES)])
        for key, form in rows
    ]
    table = ["!series_matrix_table_begin", GEO_TABLE, "!series_matrix_table_end"]
    return ['!Series_title\t"A = B"', "", *lines, *table]


def family():
    return ["^SERIES = GSE1"] + [
        f"^SAMPLE = {name} / !Sample_title = {strain}_{time}h / !sample_table_begin / "
        f"ID_REF\tVALUE / A\t{a} / B\t{b} / !sample_table_end"
        for (name, time, strain), a, b in zip(GEO_SAMPLES, "1234", [5, 6, "", 8], strict=True)
    ]


@pytest.mark.parametrize(
    "lines",
    [
        data_set(),
        series_matrix(("title", "{2}, {1} h, biological rep1")),
        series_matrix(("title", "{2} at {1} h"), ("characteristics_ch1", "time: {1} h")),
        series_matrix(("characteristics_ch1", "time: {1} h"), ("characteristics_ch1", "host: {2}")),
        family(),
    ],
)
def test_geo(read, lines):
    data = read(" / ".join(lines))
    values = [[1, 5], [3, np.nan], [2, 6], [4, 8]]
    assert data == TimeSeries(values, ["A", "B"], times=[0, 2, 0, 2], lengths=[2, 2])
    assert data.time_unit == "h"


def test_a_series_matrix_without_values_says_where_they_are(refusal):
    text = " / ".join(series_matrix()).replace(GEO_TABLE, "ID_REF\tGSM1")
    assert "supplementary" in refusal(text)


CELLS = pd.DataFrame(
    {"A": [7, 1, 5, 3, 9, 11], "B": [0, 0, 2, 4, 0, 6]}, [f"c{n}" for n in "abcdef"], dtype=float
)
BRANCHES = pd.DataFrame(
    {"PseudoTime1": [4, 1, 3, 2, np.nan, np.nan], "PseudoTime2": [np.nan, 1, np.nan, 2, 5, 6]},
    CELLS.index,
)
POOLED = TimeSeries(
    [[2, 2], [6, 1], [2, 2], [10, 3]], ["A", "B"], times=[1.5, 3.5, 1.5, 5.5], lengths=[2, 2]
)


def test_beeline_files_give_a_series_for_each_branch(tmp_path):
    CELLS.T.to_csv(tmp_path / "ExpressionData.csv")
    BRANCHES[::-1].to_csv(tmp_path / "PseudoTime.csv", index_label=False, na_rep="NA")
    assert lagwire.read(tmp_path / "ExpressionData.csv", windows=2) == POOLED
    assert lagwire.read(CELLS, pseudotime=BRANCHES, windows=2) == POOLED
    assert lagwire.read(CELLS.join(BRANCHES), windows=2) == POOLED


@pytest.mark.filterwarnings("ignore:::anndata")
@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
def test_anndata(tmp_path, form):
    anndata = pytest.importorskip("anndata")

    def annotated(obs):
        obs = obs.set_axis(CELLS.index.astype(object))
        var = pd.DataFrame(index=CELLS.columns.astype(object))
        return anndata.AnnData(form(CELLS.to_numpy(np.float32)), obs=obs, var=var)

    with anndata.settings.override(allow_write_nullable_strings=True):
        annotated(BRANCHES.assign(leiden=[0, 1] * 3)).write_h5ad(tmp_path / "cells.h5ad")
    assert lagwire.read(tmp_path / "cells.h5ad", windows=2) == POOLED
    days = pd.DataFrame({"day": [2, 0, 2, 0, 5, 2], "cluster": list("xxyyxy")})
    assert lagwire.read(annotated(days)).values[:, 0].tolist() == [2, 23 / 3, 9]
    with pytest.raises(InputError, match="`pseudotime=`"):
        lagwire.read(annotated(days[["cluster"]]))


@pytest.mark.filterwarnings("ignore:::anndata")
def test_a_layer_of_anndata(tmp_path):
    anndata = pytest.importorskip("anndata")
    obs = pd.DataFrame({"time": [0, 10, 30]}, pd.Index([*"xyz"], dtype=object))
    cells = anndata.AnnData(VALUES * 3, obs, pd.DataFrame(index=pd.Index([*"AB"], dtype=object)))
    cells.raw, cells.X, cells.layers["counts"] = cells.copy(), VALUES * 2, VALUES
    with anndata.settings.override(allow_write_nullable_strings=True):
        cells.write_h5ad(tmp_path / "cells.h5ad")
    for source in (cells, tmp_path / "cells.h5ad"):
        firsts = [lagwire.read(source, layer=own).values[0, 0] for own in ("counts", None, "raw")]
        assert firsts == [1, 2, 3]
        with pytest.raises(InputError, match="counts, raw"):
            lagwire.read(source, layer="spliced")


def test_anndata_from_before_its_parts_had_types(tmp_path):
    pytest.importorskip("anndata")
    with pytest.importorskip("h5py").File(tmp_path / "old.h5ad", "w") as store:
        store["X"] = VALUES
        store["obs"] = np.rec.fromarrays([[b"x", b"y", b"z"], [0, 10, 30]], names="index,time")
        store["var"] = np.rec.fromarrays([[b"A", b"B"]], names="index")
    assert lagwire.read(tmp_path / "old.h5ad") == DATA


@pytest.mark.parametrize(
    ("name", "options", "variables", "lengths"),
    [
        ("as_saved/*.soft", {}, 4100, [6]),
        ("as_saved/*.xlsx", {"sheet": "*_expression"}, 21, [3] * 5),
        ("as_saved/cpm_V.txt", {"pattern": "{replicate}_V_{time}"}, 37, [10]),
        ("as_saved/diauxic*", {}, 6153, [7]),
        ("as_saved/measurement*", {}, 3, [16]),
        ("beeline_gsd/Expression*", {"windows": 20}, 19, [20, 20]),
        ("dream3/InSilicoSize10-Ecoli1*", {}, 10, [21] * 4),
        ("dream4/insilico_size10_1_timeseries*", {}, 10, [21] * 5),
        ("ecoli_gnw/16/Ecoli-1_dream4*", {}, 16, [56] * 10),
        ("genome_scale/*counts*", {}, 6011, [6, 6]),
        ("genome_scale/spellman.txt", {}, 6178, [18, 24, 17, 14]),
        ("irma/*off.tsv", {}, 5, [21]),
        ("mider/inputs/b6*", {"series_length": 21}, 10, [21] * 5),
    ],
)
def test_public_files(public_data, name, options, variables, lengths):
    data = lagwire.read(next(public_data.glob(name)), **options)
    assert (len(data.variables), list(data.lengths)) == (variables, lengths)
    json.dumps(data.layout)
