"""Tables as laboratories' programs save them."""

import bz2
import lzma

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries
from lagwire.reading.summary import describe
from lagwire.reading.tables import delimited

PLAIN = TimeSeries([[1, 4], [2, 5], [3, 7]], ["A", "B"], times=[0, 1, 2])


@pytest.mark.parametrize(
    "text",
    [
        "Geneid,Chr,Start,End,Strand,Length,/run2/wt_0h.bam,/run2/wt_1h.bam,/run2/wt_2h.bam"
        " / A,1,10,90,+,81,1,2,3 / B,2;2,1;5,3;9,-;-,8,4,5,7",
        "Geneid,Chr,Start,End,Length,a.bam,b.bam,c.bam / A,1,10,90,81,1,2,3 / B,2,1,3,8,4,5,7",
        ",baseMean,log2FoldChange,padj,T0,T1,T2 / A,9,2,.1,1,2,3 / B,8,2,.1,4,5,7",
        "gene,0h,1h,2h / A,1,2,3 / B,4,5,7 / __no_feature,9,9,9",
        "X,time,A,B / 1,0,1,4 / 2,1,2,5 / 3,2,3,7",
        "Cycle Nr.,Time [s],A,B / 1,0,1,4 / 2,1,2,5 / 3,2,3,7",
        "Time,A,,,B,, / 0,1,1,1,4,4,4 / 1,1,2,3,4,5,6 / 2,3,3,3,6,7,8",
        "Time,A:Y1,A:Y2,B:Y1,B:Y2 / 0,0,2,4,4 / 1,1,3,4,6 / 2,3,,6,8",
        "Time,A_rep1,B_rep1,A_rep2 / 0,0,4,2 / 1,1,5,3 / 2,3,7,3",
        "time,A,B / 0,0,4 / 0,2,4 /  / 1,2,5 / 1,2,5 /  / 2,3,6 / 2,3,8",
        bz2.compress(b"time,A,B\n0,1,4\n1,2,5\n2,3,7\n"),
        lzma.compress(b"time,A,B\n0,1,4\n1,2,5\n2,3,7\n"),
    ],
    ids=range(12),
)
def test_what_programs_add_makes_no_difference(read, text):
    data = read(text)
    assert data.variables == PLAIN.variables
    assert data.times.tolist() == PLAIN.times.tolist()
    assert data.values.tolist() == PLAIN.values.tolist()


def test_a_sparse_header_is_no_title(read):
    assert read("Time,A,,,B,, / 0,1,2,3,4,5,6 / 1,2,3,4,5,6,7").values.tolist() == [[2, 5], [3, 6]]


def test_replicate_columns_can_stay_separate(read):
    data = read("Time,A,,B, / 0,1,2,5,6 / 1,3,4,7,8", replicates="separate")
    assert data.values.tolist() == [[1, 5], [3, 7], [2, 6], [4, 8]]


@pytest.mark.parametrize(
    ("header", "times"),
    [
        ("t-10,t0,t5", [-10, 0, 5]),
        ("t=-10,t=0,t=5", [-10, 0, 5]),
        ("day -1,day 0,day 5", [-1, 0, 5]),
        ("T-0,T-10,T-30", [0, 10, 30]),
        ("E10.5,E11.5,E12.5", [10.5, 11.5, 12.5]),
    ],
)
def test_signs_and_fractions_in_sample_names(read, header, times):
    assert read(f"gene,{header} / A,1,2,3 / B,4,5,7").times.tolist() == times


def test_a_gene_named_time_is_a_gene(read):
    assert read("gene,0h,1h,2h / Time,1,2,3 / B,4,5,7").variables == ("Time", "B")


@pytest.mark.parametrize("times", [(0, 1, 2, 3), (0, 2, 1, 3)])
def test_empty_rows_split_series_though_no_time_repeats(read, times):
    data = read("time,A,B / {},1,5 / {},2,6 /  / {},3,7 / {},4,9".format(*times))
    assert data.lengths == (2, 2)
    assert data.values[:, 0].tolist() == [1, 2, 3, 4]
    assert any("Empty rows split" in note for note in data.notes)


def test_a_label_in_a_merged_cell_covers_its_course(read):
    data = read("strain,time,A,B / wt,0,1,2 / ,1,2,3 / ,2,3,5 / ko,0,1,2 / ,1,2,4")
    assert (data.series, data.lengths) == (("wt", "ko"), (3, 2))


def test_concatenated_frames_are_separate_series():
    frame = pd.DataFrame({"A": [1.0, 2, 3], "B": [4.0, 5, 7]})
    assert lagwire.read(pd.concat([frame, frame])).lengths == (3, 3)


def test_a_square_matrix_is_not_asked_for_times(read):
    assert not read(",A,B,C / A,1,.2,.3 / B,.2,1,.4 / C,.3,.4,1").notes


def test_a_tall_table_reads_like_a_short_one(read, monkeypatch):
    rows = [
        f"{gene},{strain},{time},{place + time}"
        for place, gene in enumerate(["NA", *(f"G{number}" for number in range(130))])
        for strain in ("wt", "ko")
        for time in (0, 100, 120)
    ]
    text = " / ".join(["gene,strain,time,value", *rows[:400], "", *rows[400:]])
    short = read(text)
    monkeypatch.setattr(delimited, "_MOST_NAMES", 10)
    assert read(text) == short


@pytest.mark.parametrize("points", [10, 24])
def test_inspect_promises_no_more_than_the_default_method(points):
    data = lagwire.read(np.random.default_rng(0).normal(size=(points, 3)))
    assert any("too few" in note for note in lagwire.infer(data).notes)
    assert "too few" in describe(data)["supports"][0]


def test_counts_without_a_name_are_not_dropped(refusal):
    assert "column 3 has numbers but no name" in refusal("time,A,,B / 0,1,5,2 / 1,2,7,3 / 2,4,6,3")
