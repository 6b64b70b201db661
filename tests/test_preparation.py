import numpy as np
import pytest

from lagwire import InputError, TimeSeries, prepare, read
from lagwire.preparation import write_series

DATA = TimeSeries(
    [[1, 2, 8], [2, 2, np.nan], [4, 2, 1], [64, 2, 2]], ["A", "B", "C"], times=[0, 2, 4, 8]
)


def test_variables_by_list_or_by_variance():
    chosen = prepare(DATA, variables=["C", "Z", "A"])
    assert chosen.variables == ("C", "A")
    assert "not in the data: Z" in chosen.notes[0]
    assert prepare(DATA, most_variable=2).variables == ("A", "C")


def test_log_adds_one_only_if_there_are_zeros():
    assert prepare(DATA, log=True).values[:, 0].tolist() == [0, 1, 2, 6]
    assert prepare([[0], [3]], log=True).values.ravel().tolist() == [0, 2]
    with pytest.raises(InputError, match="X1 is -3 at time 1"):
        prepare([[0], [-3]], log=True)


def test_resampling_interpolates_but_never_over_a_gap():
    even = prepare(DATA, resample="auto")
    assert even.times.tolist() == [0, 2, 4, 6, 8]
    assert even.values[:, 0].tolist() == [1, 2, 4, 34, 64]
    finer = prepare(DATA, resample=1).values[:6, 2]
    np.testing.assert_array_equal(finer, [8, np.nan, np.nan, np.nan, 1, 1.25])


def test_resampling_holds_states_and_keeps_series_apart():
    states = TimeSeries([[0], [1], [1], [0]], times=[0, 0.3, 0, 0.2], lengths=[2, 2])
    even = prepare(states, resample=0.1)
    assert (even.lengths, even.values.ravel().tolist()) == ((4, 3), [0, 0, 0, 1, 1, 1, 0])


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("kmeans", [0, 0, 0, 1]),
        ("median", [0, 0, 1, 1]),
        (1.5, [0, 1, 1, 1]),
        ("1.5", [0, 1, 1, 1]),
        ({"A": 0, "B": 1, "C": 1}, [1, 1, 1, 1]),
    ],
)
def test_binarising(how, expected):
    states = prepare(DATA, binarise=how)
    assert states.values[:, 0].tolist() == expected
    assert np.isnan(states.values[1, 2])


def test_thresholds_from_a_file(tmp_path):
    (path := tmp_path / "cuts.csv").write_text("gene;threshold\nC;1,5\nA;3\nB;9\n")
    assert prepare(DATA, binarise=path).values[3].tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    "option",
    [
        {"variables": ["Z"]},
        {"most_variable": 0},
        {"resample": 0},
        {"resample": "soon"},
        {"resample": 1e-300},
        {"resample": 99},
        {"binarise": "mode"},
        {"binarise": {"A": 1}},
    ],
)
def test_an_impossible_option_is_named(option):
    with pytest.raises(InputError, match=f"`{next(iter(option))}="):
        prepare(DATA, **option)


def test_a_table_that_would_not_read_back_is_not_written(tmp_path):
    with pytest.raises(InputError, match="Rename"):
        write_series(DATA.replace(variables=["A", "B", "Time"]), tmp_path / "clean.tsv")


def test_what_the_design_names_is_kept_whatever_its_variance():
    for data in (DATA.with_design(inputs=["B"]), DATA.with_design(knockouts=["1=B"])):
        assert prepare(data, most_variable=1).variables == ("A", "B")
    assert prepare(DATA, most_variable=1, keep=["B", "Z"]).variables == ("A", "B")
    assert prepare(DATA.with_design(inputs=["B"]), variables="C").variables == ("C", "B")


def test_a_csv_holds_no_formula_and_reads_back(tmp_path):
    data = DATA.replace(variables=["=1+1", "+Dox", "C"], series=["-Leu"])
    write_series(data, path := tmp_path / "clean.csv")
    assert path.read_text().startswith("series,time,'=1+1,'+Dox,C\n'-Leu,0,")
    assert (read(path), read(path).series) == (data, data.series)


def test_log_leaves_inputs_as_they_were_set():
    data = TimeSeries([[0.5, 0], [4, 10]]).with_design(inputs=["X2"])
    assert prepare(data, log=True).values.tolist() == [[-1, 0], [2, 10]]
