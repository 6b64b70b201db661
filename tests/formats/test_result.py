import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import InputError, TimeSeries, methods
from lagwire.formats import result
from tests.formats.samples import AWKWARD, UNPRINTABLE, awkward_model, network_of


def assert_same(again, value):
    if isinstance(value, pd.DataFrame):
        pd.testing.assert_frame_equal(again, value, check_exact=True)
    elif isinstance(value, pd.Series):
        pd.testing.assert_series_equal(again, value, check_exact=True)
    elif is_dataclass(value):
        assert type(again) is type(value)
        for field in fields(value):
            assert_same(getattr(again, field.name), getattr(value, field.name))
    elif isinstance(value, Mapping):
        assert_same(list(again.items()), list(value.items()))
    elif isinstance(value, list | tuple):
        assert type(again) is type(value)
        for pair in zip(again, value, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(again, value, strict=isinstance(value, np.ndarray))


def assert_survives(network, path):
    network.save(path)
    json.loads(path.read_bytes(), parse_constant=pytest.fail)
    assert_same(lagwire.load(path), network)


@pytest.mark.parametrize("method", methods.NAMES)
def test_nothing_of_any_method_s_result_is_lost(method, tmp_path):
    data = lagwire.example("repressilator")
    assert_survives(lagwire.infer(data, method), tmp_path / "r.json")


@pytest.fixture(params=[10_000, 1], ids=["readable", "packed"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(result, "_FEWEST_PACKED", dict.fromkeys(["array", "column"], request.param))


@pytest.mark.usefixtures("either_way")
def test_nothing_unusual_is_lost(tmp_path):
    model = awkward_model(AWKWARD + UNPRINTABLE)
    gaps = pd.DataFrame(
        {
            "text": pd.array(["a", None], dtype="str"),
            "whole": pd.array([2**60 + 1, None], dtype="Int64"),
            "flag": pd.array([True, None], dtype="boolean"),
            "single": np.array([0.1, np.nan], dtype=np.float32),
            "wild": [-np.inf, np.nan],
            "kind": pd.Categorical(["z", "a"], categories=["z", "unused", "a"], ordered=True),
            "sets": [("a", "b"), ()],
        },
        index=pd.Index(["x", "x"], name="twice"),
    )
    details = {
        "$": {1: (2.5, np.inf), ("a", "b"): None},
        "tables": [gaps, gaps[:0], gaps[[]], gaps["wild"], gaps.set_index("single", append=True)],
        "arrays": [np.zeros((0, 3)), np.eye(2, dtype=np.uint8), np.array(["a"]), np.float32(0.1)],
    }
    values = np.full((3, len(model.variables)), [[0.1], [np.nan], [1e-310]])
    data = TimeSeries(values, model.variables, lengths=[2, 1], time_unit="h", notes=["read"])
    network = network_of(model.variables, directed=False)
    network = replace(network, data=data, model=model, details=details, notes=("a", "b"))
    assert_survives(network, tmp_path / "r.json")


@pytest.fixture
def saved(tmp_path):
    model = awkward_model(["A", "B", "C"])
    replace(network_of(model.variables), model=model).save(tmp_path / "r.json")
    return tmp_path / "r.json"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":3', '"format_version":4', "Upgrade"),
        ("lagwire-result", "other", "another kind"),
        ('"network"', '"net"', "lacks 'network'"),
        ('"bool"', '"float64"', "wrong type"),
        ('["A","B","B"', '["Z","B","B"', "variable that the data lack"),
        ('"off":false', '"off":false,"more":true', "different variables"),
        ('"off":false', '"off":7', "not a whole"),
        ('"details":{}', '"details":3', "in place of"),
        ('"$":"Provenance"', '"$":"os.system"', "not a whole"),
        ('"length":12', '"length":1000000000000000', "not a whole"),
        ('"details":{}', '"details":' + "[" * 100_000, "not a whole"),
    ],
    ids=lambda text: text[:24],
)
def test_an_altered_file_is_refused(saved, old, new, message):
    content = saved.read_text()
    assert old in content
    saved.write_text(content.replace(old, new))
    with pytest.raises(InputError, match=message):
        lagwire.load(saved)


def test_a_cut_or_garbled_file_is_refused_or_usable(either_way, saved):
    content, generator = saved.read_bytes(), np.random.default_rng(0)
    for place in generator.integers(len(content) - 2, size=150):
        saved.write_bytes(content[:place])
        with pytest.raises(InputError, match="not a whole"):
            lagwire.load(saved)
        saved.write_bytes(content[:place] + generator.bytes(1) + content[place + 1 :])
        try:
            network = lagwire.load(saved)
        except InputError:
            continue
        network.save(saved.with_suffix(".tsv"))


@pytest.mark.parametrize(("decimals", "most_bytes"), [(20, 10.5), (3, 3.5)])
def test_long_data_take_few_bytes_and_keep_every_bit(decimals, most_bytes, tmp_path):
    values = np.random.default_rng(0).normal(size=(10_000, 3)).round(decimals)
    values[-1] = -0.0, np.nan, 1e300 if decimals > 3 else 1
    network = network_of(["A", "B", "C"])
    replace(network, data=TimeSeries(values, "ABC")).save(tmp_path / "r.json")
    assert (tmp_path / "r.json").stat().st_size < most_bytes * values.size
    assert lagwire.load(tmp_path / "r.json").data.values.tobytes() == values.tobytes()
    assert '["A","B","C"]' in (tmp_path / "r.json").read_text()


def test_other_programs_read_the_edges_of_hundreds_of_variables_as_lists(tmp_path):
    lagwire.infer(np.random.default_rng(0).normal(size=(10, 300)), "clr").save(tmp_path / "r.json")
    table = json.loads((tmp_path / "r.json").read_bytes())["network"]["edges"]
    assert {len(column["values"]) for column in table["columns"]} == {300 * 299}
