"""Inputs and display names."""

import pandas as pd
import pytest

import lagwire
from lagwire import InputError

COUNTS = "taxon,a,b,c,d / A,1,2,3,4 / B,5,7,6,8"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("0 2.5 0 0", [0, 2.5, 0, 0]),
        ("drug none none drug", [1, 0, 0, 1]),
        ("x y x x", [0, 1, 0, 0]),
    ],
)
def test_a_column_of_the_sheet_can_be_an_input(read, cells, expected):
    sheet = pd.DataFrame({"id": [*"abcd"], "time": range(4), "treatment": cells.split()})
    data = read(COUNTS, samples=sheet, inputs="treatment")
    assert (data.lengths, data.design.inputs) == ((4,), ("treatment",))
    assert data.to_frame()["treatment"].tolist() == expected


@pytest.mark.parametrize("levels", [("DMSO", "drug"), (0, 1)])
def test_an_input_still_tells_series_apart(read, levels):
    text = "time,given,A / 0,{0},1 / 0,{1},2 / 1,{0},3 / 1,{1},5".format(*levels)
    frame = read(text, inputs="given").to_frame()
    assert frame[["given", "A"]].to_numpy().tolist() == [[0, 1], [0, 3], [1, 2], [1, 5]]


def test_an_input_that_cannot_be_is_refused(refusal):
    sheet = pd.DataFrame({"id": [*"abcd"], "time": range(4), "diet": [*"xyzx"]})
    assert "just two words" in refusal(COUNTS, samples=sheet, inputs="diet")
    assert "None of the inputs (deit)" in refusal(COUNTS, samples=sheet, inputs="deit")


COURSES = "mouse,day,A / 2,0,1 / 2,1,2 / 2,2,3 / 12,0,1 / 12,1,2 / 12,2,4"


def test_periods_become_inputs_in_their_subjects_series(read, write):
    periods = write("name,start,end,subject / diet,1,2,2 / drug,24h,9,12 / drug,0,1,2", "p.csv")
    data = read(COURSES, input_periods=periods)
    assert data.design.inputs == ("diet", "drug")
    assert data.values[:, 1:].T.tolist() == [[0, 1, 0, 0, 0, 0], [1, 0, 0, 0, 1, 1]]


@pytest.mark.parametrize(
    ("periods", "expected"),
    [
        ("name,start,end", "no rows"),
        ("name,day / diet,1", "needs name, start and end"),
        ("name,start,end / diet,2,1", "after the start"),
        ("name,start,end / A,0,1", "a variable already"),
        ("name,start,end,subject / diet,0,1,7", "no series '7'"),
    ],
)
def test_faulty_periods_are_refused(refusal, write, periods, expected):
    assert expected in refusal(COURSES, input_periods=write(periods, "p.csv"))


GENES = "locus,symbol,alias,0h,1h / L1,ACT1,x,1,2 / L2,ACT1,y,3,5 / L3,,z,5,6"


def test_display_names_from_a_column_a_file_or_a_dict(read, write):
    assert list(read(GENES).labels.values()) == ["ACT1 (L1)", "ACT1 (L2)", "L3"]
    assert list(read(GENES, display_names="alias").labels.values()) == ["x", "y", "z"]
    names = write("product,locus,gene name / actin,L3,PHO4 / kinase,L9,PHO85", "names.csv")
    assert read(GENES, display_names=names).labels["L3"] == "PHO4"
    assert read(COURSES, display_names={"A": "Akt"}).select(["A"]).display_names == {"A": "Akt"}


@pytest.mark.parametrize("given", ["symbol", {"Z": "zinc"}])
def test_display_names_that_fit_nothing_are_refused(refusal, given):
    assert "`display_names=`" in refusal(COURSES, display_names=given)


def test_a_file_given_twice_is_refused(write):
    first, copy = write(COURSES), write(COURSES, "copy.csv")
    for files in ([first, first], [first, copy]):
        with pytest.raises(InputError, match="Give each file once"):
            lagwire.read(files)


def test_the_measured_tables_as_their_authors_left_them(public_data):
    sheet, counts = sorted((public_data / "measured/glabrata").glob("Ex009*"))
    yeast = lagwire.read(counts, samples=sheet)
    assert (yeast.series, yeast.lengths, yeast.times[0]) == (("del4", "wt"), (10, 10), 0)
    gut = public_data / "measured/mouse_gut"
    mice = lagwire.read(
        gut / "counts.tsv", samples=gut / "metadata.tsv", input_periods=gut / "perturbations.tsv"
    )
    diet = mice.to_frame()["High Fat Diet"]
    assert (diet["2"][diet["2"] == 1].index[[0, -1]].tolist(), diet["1"].sum()) == ([21.5, 28], 0)
