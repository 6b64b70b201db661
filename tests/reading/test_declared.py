"""Files that say what they are, and are read by their format's own rules."""

import io
import zipfile

import numpy as np
import pytest

import lagwire

CHAIN = "isTs,is1stLast,prevCol,del.t,condName"


def courses(data, variable="A"):
    frame = data.to_frame()[variable]
    return [frame[name].to_dict() for name in data.series]


@pytest.mark.parametrize(
    ("names", "rows", "expected"),
    [
        (
            "still,h_0,h_10,h_40",
            "FALSE,e,NA,NA,still / TRUE,l,h_10,30,h_40 / TRUE,f,NA,NA,h_0 / TRUE,m,h_0,10,h_10",
            [{0: 2, 10: 3, 40: 4}],
        ),
        (
            "K1.1,K1.10,K2.1,K2.2",
            "TRUE,f,,,K1.1 / TRUE,l,K1.1,5,K1.10 / TRUE,f,,,K2.1 / TRUE,l,K2.1,5,K2.2",
            [{0: 1, 5: 2}, {0: 3, 5: 4}],
        ),
        (
            "base,a,b,c",
            "TRUE,f,NA,NA,base / TRUE,m,base,3,a / TRUE,l,a,3,b / TRUE,f,NA,NA,base / "
            "TRUE,l,base,4,c",
            [{0: 1, 3: 2, 6: 3}, {0: 1, 4: 4}],
        ),
        (
            "base,a,b,c",
            "TRUE,f,NA,NA,base / TRUE,m,base,3,a / TRUE,l,a,3,b / TRUE,l,a,4,c",
            [{0: 1, 3: 2, 6: 3}, {3: 2, 7: 4}],
        ),
    ],
    ids=["steps", "names like decimals", "a shared start", "a fork"],
)
def test_inferelators_steps_add_up_along_each_chain(read, write, names, rows, expected):
    sheet = write(f"{CHAIN} / {rows}", "meta.csv")
    assert courses(read(f"gene,{names} / A,1,2,3,4 / B,4,6,5,7", samples=sheet)) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("T,f,NA,NA,a / T,l,z,5,b", "b follows z"), ("T,m,b,5,a / T,m,a,5,b", "no first sample")],
)
def test_a_broken_chain_is_refused(refusal, write, rows, expected):
    assert expected in refusal("gene,a,b / A,1,2", samples=write(f"{CHAIN} / {rows}", "meta.csv"))


def test_only_petabs_conditions_mark_series(read):
    rows = [
        f"{name},{dose},{value + gel},{time},scale_gel{gel}"
        for dose, value in (("low", 0), ("high", 10))
        for gel in (1, 3)
        for name in "AB"
        for time in (0, 5)
    ]
    header = "observableId,simulationConditionId,measurement,time,observableParameters"
    data = read(" / ".join([header, *rows]))
    assert (data.series, courses(data)) == (("low", "high"), [{0: 2, 5: 2}, {0: 12, 5: 12}])


@pytest.mark.parametrize(
    "text",
    [
        "TR:Line:CellLine,TR:lig,TR:drugi,DA:A,DA:B,DV:A,DV:B / 1,0,0,0,0,1,5 / 1,1,1,0,0,1,5 / "
        "1,0,0,10,10,2,6 / 1,1,1,10,10,3,7",
        "ID:well,TR:lig:Stimuli,TR:drugi:Inhibitors,DA:ALL,DV:A,DV:B / a,,,0,1,5 / b,,,10,2,6 / "
        "c,1,1,10,3,7",
    ],
)
def test_midas_treatments_are_inputs(read, text):
    data = read(text)
    assert (data.variables, data.design.inputs) == (("A", "B", "lig", "drugi"), ("lig", "drugi"))
    assert data.series == ("untreated", "lig + drugi")
    assert courses(data) == [{0: 1, 10: 2}, {0: 1, 10: 3}]
    assert data.values[:, 2].tolist() == [0, 0, 1, 1]


PROTEINS = (
    "Protein IDs,Gene names,Peptides,Peptides 0h,Peptides 2h,Intensity,Intensity 0h,Intensity 2h,"
    "LFQ intensity 0h,LFQ intensity 2h,Reverse,Potential contaminant / "
    "A,Akt1,9,4,5,30,10,20,100,200,, / B,,9,4,5,70,30,40,0,400,, / "
    "REV__C,,1,1,1,2,1,1,1,1,+, / CON__D,Krt1,1,1,1,2,1,1,1,1,,+"
)


def test_maxquant_gives_one_measure_without_decoys(read, refusal):
    data = read(PROTEINS)
    assert (data.variables, data.display_names) == (("A", "B"), {"A": "Akt1"})
    np.testing.assert_array_equal(data.values, [[100, np.nan], [200, 400]])
    assert courses(read(PROTEINS, value_column="Intensity")) == [{0: 10, 2: 20}]
    assert courses(read(PROTEINS, pattern="Intensity {time}")) == [{0: 10, 2: 20}]
    assert "no measure 'iBAQ'" in refusal(PROTEINS, value_column="iBAQ")


def test_a_biom_table_with_qiime_metadata(read, write):
    table = (
        "# Constructed from biom file / #OTU ID\tw\tx\ty\tz\ttaxonomy / "
        "44\t1\t2\t3\t4\tk__Bacteria; g__Blautia; s__ / 12\t4\t5\t7\t6\tk__Bacteria"
    )
    sheet = (
        "#SampleID\tyear\tmonth\tday\tsubject\tdays-since-start / "
        "#q2:types\tnumeric\tnumeric\tnumeric\tcategorical\tnumeric / w\t2008\t10\t28\ta\t0 / "
        "x\t2009\t1\t20\ta\t84 / y\t2009\t2\t17\ta\t112 / z\t\t\t\tkit\tnot applicable"
    )
    data = read(table, samples=write(sheet, "metadata.tsv"))
    assert courses(data, "44") == [{0: 1, 84: 2, 112: 3}]
    assert data.display_names == {"44": "Blautia", "12": "Bacteria"}


def soft(kind, early, late):
    subsets = [("strain", "wild type", "1,GSM7009"), ("strain", "abc-1 mutant", "4,GSM7010")]
    subsets += [(kind, early, "1,GSM7004"), (kind, late, "9,GSM7010")]
    lines = [
        f"^subset = x / !subset_description = {value} / !subset_sample_id = GSM700{members} / "
        f"!subset_type = {own}"
        for own, value, members in subsets
    ]
    table = "ID_REF\tIDENTIFIER\tGSM7001\tGSM7004\tGSM7009\tGSM7010 / A\tAaa1\t1\t2\t3\t4"
    return " / ".join(["^database", *lines, table, "B\tBbb2\t5\t6\t8\t7"])


@pytest.mark.parametrize(
    "described",
    [
        ("development stage", "postnatal day 2", "postnatal day 6"),
        ("age", "P2", "P6"),
        ("time", "2 d after injury", "6 d after injury"),
    ],
)
def test_geo_times_come_from_the_descriptions(read, described):
    data = read(soft(*described))
    assert (data.series, data.display_names["A"]) == (("wild type", "abc-1 mutant"), "Aaa1")
    assert courses(data) == [{2: 1, 6: 3}, {2: 2, 6: 4}]


def test_an_accession_is_never_a_time(read, refusal):
    assert "no column of times" in refusal(soft("agent", "saline", "insulin"))
    assert read("gene,GSM10,GSM20,GSM40 / A,1,2,3 / B,4,5,7").layout["time_from"] is None


MATRIX = (
    '!Series_title\t"x" / !Sample_title\t"lib-a"\t"lib-b" / !Sample_geo_accession\t"GSM1"\t"GSM2" '
    '/ !Sample_characteristics_ch1\t"time: 4 h"\t"time: 0 h" / !series_matrix_table_begin / '
)


@pytest.mark.parametrize("names", ["GSM1,GSM2", "lib-a,lib-b", "lib.a,lib.b"])
def test_a_series_matrix_is_a_sample_sheet(read, write, names):
    sheet = write(MATRIX + '"ID_REF"\t"GSM1"\t"GSM2" / !series_matrix_table_end', "matrix.txt")
    assert courses(read(f"gene,{names} / A,1,2 / B,4,3", samples=sheet)) == [{0: 2, 4: 1}]


@pytest.mark.parametrize(
    "text",
    [
        MATRIX,
        MATRIX + "!series_matrix_table_end",
        "^SAMPLE = GSM1 / !sample_table_begin / ID_REF\tVALUE / !sample_table_end",
    ],
)
def test_an_empty_geo_table_points_to_the_counts(refusal, text):
    assert "give this file as its `samples=`" in refusal(text)


def test_another_programs_file_is_named_with_its_export(write):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("0/data/feature-table.biom", "table")
    with pytest.raises(lagwire.InputError, match=r"QIIME 2.*qiime tools export"):
        lagwire.read(write(saved.getvalue(), "table.qza"))
    with pytest.raises(lagwire.InputError, match=r"GINsim.*SBML-qual"):
        lagwire.read_model(write("<gxl/>", "model.ginml"))
    assert lagwire.read(write("#OTU ID\t0h\t1h / A\t1\t2", "text.biom")).variables == ("A",)
