import csv
import io

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from lagwire import InputError
from lagwire.formats import rows as spelling
from lagwire.formats import tables
from tests.formats.samples import AWKWARD, UNPRINTABLE, network_of


def rows_of(path, delimiter):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_tsv_keeps_names_and_numbers_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(spelling, "_ROWS_AT_ONCE", 7)
    network = network_of(AWKWARD + UNPRINTABLE)
    network.save(tmp_path / "e.tsv")
    options = {"keep_default_na": False, "na_values": [""]}
    again = pd.read_csv(tmp_path / "e.tsv", sep="\t", **options)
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


def test_xlsx_keeps_every_row_gap_and_letter(tmp_path, monkeypatch):
    monkeypatch.setattr(spelling, "_ROWS_AT_ONCE", 7)
    names = [*AWKWARD, *UNPRINTABLE, "007", "1-Mar", "<r>x</r>", " a ", "_x0041_", "_x0041\a"]
    kinds = ([0.1 + 0.2, np.nan, -np.inf], [1, True, None, "1"])
    numbers, mixed = (np.resize(np.array(own, dtype=object), len(names)) for own in kinds)
    table = pd.DataFrame({"x": numbers.astype(float), "=y": mixed, "name": names})
    tables.save_table(table, tmp_path / "t.xlsx")
    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO((tmp_path / "t.xlsx").read_bytes()))
        .get_sheet_by_name("Sheet1", load_merged_cells=False)
        .to_python()
    )
    assert header == list(table)
    assert [row[2] for row in rows] == names
    assert [row[0] for row in rows[:3]] == [0.1 + 0.2, "", "-inf"]
    assert [repr(row[1]) for row in rows[:4]] == ["1.0", "True", "''", "'1'"]
    sheet = pytest.importorskip("openpyxl").load_workbook(tmp_path / "t.xlsx").active
    assert (sheet["A1"].font.b, sheet["A2"].font.b, sheet.freeze_panes) == (True, False, "A2")
    assert pd.read_excel(tmp_path / "t.xlsx", engine="openpyxl").shape == table.shape
