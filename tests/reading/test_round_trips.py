"""One table, written in many ways, always reads as the same series."""

import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lagwire
from lagwire import TimeSeries
from lagwire.preparation import write_series

NAMES = ["NA", "1e5", "007", "SEPT2", "Größe µ", "Cdc2, active", "a;b", "G1", "G2", "run", "x y"]


@st.composite
def series(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    lengths = draw(st.lists(st.integers(3, 6), min_size=1, max_size=3))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    values = random.normal(size=(sum(lengths), len(names))) * 10.0 ** random.integers(-6, 6)
    values[random.random(values.shape) < 0.1] = np.nan
    times = np.concatenate([np.arange(length) ** 2 * 2.5 for length in lengths])
    return TimeSeries(values, names, times=times, lengths=lengths)


def grid(data, layout):
    strains = [["wt", "ko", "oe"][number] for number in data.series_of_row]
    samples = list(zip(strains, data.times.tolist(), data.values.tolist(), strict=True))
    if layout == "restarts":
        return [["Time", *data.variables], *([time, *row] for _, time, row in samples)]
    if layout == "labelled":
        return [[*data.variables, "strain", "t"], *([*row, own, t] for own, t, row in samples)]
    if layout == "rows":
        header = ["gene", *(f"{strain}_{time:g}min" for strain, time, _ in samples)]
        return [
            header,
            *([n, *v] for n, v in zip(data.variables, data.values.T.tolist(), strict=True)),
        ]
    return [["condition", "time", "gene", "value"]] + [
        [strain, time, name, value]
        for strain, time, row in samples
        for name, value in zip(data.variables, row, strict=True)
    ]


@settings(max_examples=150)
@given(
    data=series(),
    layout=st.sampled_from(["restarts", "labelled", "rows", "long"]),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", ",,"]),
    gap=st.sampled_from(["", "NA", "NaN", "#N/A", "null", "-"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    habits=st.sets(st.sampled_from(["title", "quotes", "spaces", "margin", "gzip", "empty row"])),
)
def test_any_saving_reads_back(
    tmp_path_factory, data, layout, marks, gap, encoding, line_end, habits
):
    def cell(value):
        if isinstance(value, str):
            return f" {value} " if "spaces" in habits else value
        return gap if np.isnan(value) else repr(value).replace(".", marks[1])

    rows = [[cell(value) for value in row] for row in grid(data, layout)]
    if "empty row" in habits:
        rows.insert(2, [""] * len(rows[0]))
    if "margin" in habits:
        rows = [["", *row, ""] for row in rows]
    if "title" in habits:
        rows[:0] = [["Heat shock, second try"], []]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if "quotes" in habits else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=marks[0], lineterminator=line_end, quoting=quoting).writerows(rows)
    content = text.getvalue().encode(encoding)
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes(gzip.compress(content) if "gzip" in habits else content)
    assert lagwire.read(path) == data


@given(data=series(), suffix=st.sampled_from([".tsv", ".csv"]))
def test_a_clean_table_and_a_frame_read_back(tmp_path_factory, data, suffix):
    data = data.replace(time_unit="h")
    path = tmp_path_factory.getbasetemp() / f"clean{suffix}"
    write_series(data, path)
    again = lagwire.read(path)
    assert (again, again.series, again.time_unit, again.notes) == (data, data.series, "h", ())
    assert lagwire.read(data.to_frame()) == data


@pytest.mark.parametrize("name", ["TNFα", "NF-κB", "Δ", "咀胶"])  # noqa: RUF001
def test_a_lone_letter_does_not_mislead_the_decoding(read, name):
    assert read(f"Time,{name} / 0,1 / 1,2").variables == (name,)


@pytest.mark.parametrize("sample", range(23, 31))
def test_text_past_the_decoders_sample_is_utf_8(read, monkeypatch, sample):
    monkeypatch.setattr("lagwire.reading.tables.files._ENCODING_SAMPLE", sample)
    assert read("gene,0,5 / A,1,2 / B,3,4 / C咀胶,5,6").variables == ("A", "B", "C咀胶")


def test_another_code_page_is_named(read):
    assert read("Time,ген\n0,1\n1,2".encode("cp1251"), encoding="cp1251").variables == ("ген",)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ('Time,A / 0,"1,234.5" / 1,\N{MINUS SIGN}2', {}),
        ("Time;A / 0;1.234,5 / 1;-2", {}),
        ("Time;A / 0;1\N{NO-BREAK SPACE}234,5 / 1;-2", {}),
        ("Time:A / 0:1234,500 / 1:-2,000", {"delimiter": ":", "decimal": ","}),
    ],
)
def test_numbers_as_spreadsheets_show_them(read, text, options):
    assert read(text, **options).values.ravel().tolist() == [1234.5, -2]
