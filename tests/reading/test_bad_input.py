import gzip
import io

import openpyxl
import pytest

from lagwire.reading.tables import limits

LONG = "Time,A,B" + "".join(f" / {time},1.5,2" for time in range(400))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", ["is empty"]),
        (" \n,,\n", ["is empty"]),
        ("Time,A,B", ["header but no data"]),
        ("Time,A,B / 0,1,2", ["only 1 sample"]),
        ("Time,A,B / 0,1,2 / 1,high,3 / 2,1,1", ["line 3, column A", "'high' is not a number"]),
        ("Time,A,B / 0,oops,2 / 1,2,3", ["line 2, column A"]),
        ("gene,0,5 / A,<LOD,<LOD / B,1,2 / C,3,4", ["line 2, column 0"]),
        ("gene,0,5 /  / A,1,2 / B,1,x", ["line 4, column 5"]),
        ("Time,A,B / 0,5%,2 / 1,6%,3", ["line 2, column A"]),
        (LONG + " / 400,1,2x", ["line 402, column B"]),
        ("Time,A,B / 0,1,2 / 1,2,-Inf", ["line 3, column B", "infinite"]),
        ("Time,A,B / 0,1,2 / 1,2,1e999", ["line 3, column B", "infinite"]),
        ("Time,A,B,A / 0,1,2,3 / 1,2,3,4", ["columns 2, 4 are all named A"]),
        ("Time,A,,B / 0,1,2.5,3 / 1,2,3,4", ["column 3 has numbers but no name"]),
        ("Time,A,B / 0,1,2 / ,2,3 / 2,1,1", ["line 3, column Time", "missing"]),
        ("Time,A,B / 0,1,2 / 1,2,3 / late,1,1", ["line 4, column Time", "not a time"]),
        ("Time,A / 5,1 / 30 min,2 / 2 h,3", ["5 has no unit"]),
        ("Time,Day,A / 0,1,1 / 6,1,2 / 0,2,3 / 6,2,4", ["`time_column=`"]),
        ("Time,A,B / 0,1,2 / 1,2,5,3 / 2,1,1", ["line 3", "4 cells under a header of 3"]),
        (LONG + " / 400,1,2,5", ["line 402", "4 cells"]),
        ("Time A B / 0 1 2 / 1 3 / 2 1 1", ["line 3", "a cell is missing"]),
        (LONG + ' / 400,"1,2 / 401,1,2', ["quote"]),
        ("Time\tA / 0\t1,234 / 1\t2,345", ["2,345", "`decimal=`"]),
        ("Time;A / 0;1,5 / 1;2,5 / 2;3.5", ["line 4, column A", "decimal mark"]),
        ("A,0.31,0.12,0.77 / B,0.5,0.2,0.1 / C,0.4,0.9,0.3", ["Add a header"]),
        ("gene,time,mean,sd / A,0,1,1 / A,1,2,1 / B,0,3,1 / B,1,4,1", ["`value_column=`"]),
        ("from,to / A,B / B,C", ["no column of numbers"]),
        (bytes(range(256)), ["is not text"]),
        (gzip.compress(LONG.encode(), mtime=0)[:-30], ["Cannot read"]),
        (b"PK\x03\x04 cut off", ["as a workbook"]),
        (b"PAR1 cut off", ["arquet"]),
        (b"MATLAB 5.0 cut off", ["MATLAB"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_message_names_the_file_and_the_fault(refusal, content, expected):
    message = refusal(content)
    assert all(part in message for part in expected), message
    assert "data.csv" in message or "optional package" in message


@pytest.mark.parametrize(
    "option",
    [
        {"layout": "sideways"},
        {"encoding": "klingon"},
        {"delimiter": "::"},
        {"series_length": 7},
        {"series_length": "0"},
        {"windows": 1},
    ],
)
def test_an_impossible_option_is_named(refusal, option):
    assert f"`{next(iter(option))}=" in refusal(LONG, **option)


def test_a_line_cut_short_is_noted(read):
    assert "end early, with the rest as missing: 402" in read(LONG + " / 400,1").notes[0]


@pytest.mark.parametrize("limit", ["MOST_LINES", "MOST_CELLS", "MOST_COLUMNS"])
def test_limits_hold_for_compressed_files(refusal, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "past the limit" in refusal(gzip.compress(LONG.replace(" / ", "\n").encode()))


def test_an_endless_line_is_refused_before_it_is_unpacked(refusal):
    assert "bytes in a line" in refusal(gzip.compress(b"1" * 2**22, mtime=0) * 2000)


def test_a_table_that_outgrows_the_memory_is_refused(refusal, monkeypatch):
    monkeypatch.setattr("lagwire.memory.free_memory", lambda: 2**20)
    assert "GiB is free" in refusal(b"Time,A\n" + b"0,1\n" * 400_000)


def test_a_stray_cell_in_a_sheets_far_corner_is_refused(refusal):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(saved)
    assert "past the limit" in refusal(saved.getvalue())
