import csv

import numpy as np
import pandas as pd
import pytest

from lagwire import InputError
from lagwire.formats import tables
from tests.formats.samples import AWKWARD, UNPRINTABLE, network_of


def rows_of(path, delimiter):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_tsv_keeps_names_and_numbers_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 7)
    network = network_of(AWKWARD + UNPRINTABLE)
    network.save(tmp_path / "e.tsv")
    options = {"keep_default_na": False, "na_values": [""]}
    # Before pandas 3.1, the default parser gets the last digit wrong.
    exact = dict.fromkeys(network.edges.select_dtypes(float), lambda cell: float(cell or "nan"))
    again = pd.read_csv(tmp_path / "e.tsv", sep="\t", converters=exact, **options)
    pd.testing.assert_frame_equal(again, network.edges, check_exact=True)
    assert {row[3] for row in rows_of(tmp_path / "e.tsv", "\t")} == {"selected", "true", "false"}


def test_csv_has_no_formulas(tmp_path):
    network = network_of(AWKWARD)
    network.save(tmp_path / "e.csv")
    _, *rows = rows_of(tmp_path / "e.csv", ",")
    guarded = {name: "'" + name for name in ("=1+1", "-x", "@y")}
    assert [row[0] for row in rows] == list(network.edges["source"].replace(guarded))
    assert rows[0][4] == "-1"
    assert (tmp_path / "e.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_xlsx_has_names_as_text_and_numbers_as_numbers(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    network = network_of(AWKWARD)
    network.save(tmp_path / "e.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "e.xlsx").active.rows
    assert [cell.value for cell in header] == list(network.edges)
    assert [row[0].value for row in rows] == list(network.edges["source"])
    assert {"".join(cell.data_type for cell in row) for row in rows} == {"ssnbnnn"}
    assert [row[2].value for row in rows] == pytest.approx(list(network.edges["score"]))


@pytest.mark.parametrize("column", [np.zeros(2**20), ["x" * 40_000]], ids=["rows", "text"])
def test_what_a_sheet_would_cut_is_refused(column, tmp_path):
    with pytest.raises(InputError, match=r"Write a \.tsv"):
        tables.save_table(pd.DataFrame({"a": column}), tmp_path / "e.xlsx")
    assert not list(tmp_path.iterdir())
