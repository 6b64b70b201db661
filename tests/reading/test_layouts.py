import numpy as np
import pytest

from lagwire import TimeSeries

ONE = TimeSeries([[1, 4], [2, 5], [3, 6.5]], ["A", "B"], times=[0, 10, 30])
TWO = TimeSeries([[1, 5], [2, 6], [3, 7], [4, 8]], ["A", "B"], times=[0, 9, 0, 9], lengths=[2, 2])
STEPS = TimeSeries([[1, 4], [2, 5], [3, 6.5]], ["A", "B"])


@pytest.mark.parametrize(
    "text",
    [
        "Time,A,B / 0,1,4 / 10,2,5 / 30,3,6.5",
        "A,B,time (min) / 3,6.5,30 / 1,4,0 / 2,5,10",
        "t,A,B / 30,3,6.5 / 10,2,5 / 0,1,4",
        ",Time,A,B / 0,0,1,4 / 1,10,2,5 / 2,30,3,6.5",
        "Time A B / r1 0 1 4 / r2 10 2 5 / r3 30 3 6.5",
        "# t A B / 0  1 4 / 10 2 5  / 30 3 6.5",
        "Time,A,B,notes / 0,1,4, / 10,2,5,redone / 30,3,6.5,",
        "Time,A,B / min,nM,nM / 0,1,4 / 10,2,5 / 30,3,6.5 /  / Measured in May",
        "Time,A,B / 0,1,4 /  / 10,2,5 / # a pause / 30,3,6.5",
        "Time,A,B / 0,0,3 / 0,2,5 / 10,2,5 / 30,2,NA / 30,3,6 / 30,4,7",
        "Time,rep,A,B / 0,1,0,3 / 10,1,2,5 / 30,1,3,6.5 / 0,2,2,5 / 10,2,2,5",
        "sample,A,B / T0,1,4 / T10,2,5 / T30,3,6.5",
        "gene,0,10,30 / A,1,2,3 / B,4,5,6.5",
        "Time,0,10,30 / A,1,2,3 / B,4,5,6.5",
        "0\t10\t30 / A\t1\t2\t3 / B\t4\t5\t6.5",
        '"","X0","X10","X30" / "A",1,2,3 / "B",4,5,6.5',
        "id,0,0,10,30,30 / A,0,2,2,2,4 / B,4,4,5,6,7",
        "id,0,0.1,10,10.1,30,30.1 / A,0,2,2,2,2,4 / B,4,4,5,5,6,7",
        "gene,about,length,0min,10min,0.5h / A,a kinase,812,1,2,3 / B,,90,4,5,6.5",
        "symbol,id,t0,t10,t30 / X,A,1,2,3 / X,B,4,5,6.5",
        "gene,0h,0h_sd,10h,10h_sd,30h,30h_sd / A,1,0,2,0,3,0 / B,4,0,5,0,6.5,0",
        "sample,x,y,z / time,0,10,30 / A,1,2,3 / B,4,5,6.5",
        "gene,0,10,30 / A,1,2,3 / B,4,5,6.5 / Total,5,7,9.5",
        "gene,time,value,sd / A,0,1,1 / B,30,6.5,1 / A,10,2,1 / A,30,3,1 / B,0,4,2 / B,10,5,2",
        "t,what,reading / 0,A,1 / 0,B,4 / 10,A,2 / 10,B,5 / 30,A,3 / 30,B,6.5",
        "gene,sample,value / A,0h,1 / A,10h,2 / A,30h,3 / B,0h,4 / B,10h,5 / B,30h,6.5",
        "observableId\tsimulationConditionId\tmeasurement\ttime / A\tc\t0\t0 / A\tc\t2\t10 / "
        "A\tc\t3\t30 / A\tc\t2\t0 / B\tc\t4\t0 / B\tc\t5\t10 / B\tc\t6.5\t30 / B\tc\t9\tinf",
    ],
)
def test_one_series_in_any_layout(read, text):
    assert read(text) == ONE


@pytest.mark.parametrize(
    "text",
    [
        "Time,A,B / 0,1,5 / 9,2,6 / 0,3,7 / 9,4,8",
        "Time,A,B / 0,1,5 / 9,2,6 / Time,A,B / 0,3,7 / 9,4,8",
        "series,Time,A,B / 1,0,1,5 / 2,0,3,7 / 1,9,2,6 / 2,9,4,8",
        "dose,Time,A,B / 0,0,1,5 / 50,0,3,7 / 0,9,2,6 / 50,9,4,8",
        "medium,Time,A,B / glc,0,1,5 / gal,0,3,7 / glc,9,2,6 / gal,9,4,8",
        "id,Time,A,B / wt_0,0,1,5 / ko_0,0,3,7 / wt_9,9,2,6 / ko_9,9,4,8",
        "gene,0,9,0,9 / A,1,2,3,4 / B,5,6,7,8",
        "gene,wt_0,ko_0,wt_9,ko_9 / A,1,3,2,4 / B,5,7,6,8",
        ",wt,,ko, / gene,0,9,0,9 / A,1,2,3,4 / B,5,6,7,8",
        "time,0,0,9,9 / strain,wt,ko,wt,ko / A,1,3,2,4 / B,5,7,6,8",
        "gene,strain,0h,9h / A,wt,1,2 / B,wt,5,6 / A,ko,3,4 / B,ko,7,8",
        "time,variable,value / 0,A,1 / 9,A,2 / 0,A,3 / 9,A,4 / 0,B,5 / 9,B,6 / 0,B,7 / 9,B,8",
    ],
)
def test_two_series_in_any_layout(read, text):
    assert read(text) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "A,B / 1,4 / 2,5 / 3,6.5",
        ",A,B / s1,1,4 / s3,2,5 / s2,3,6.5",
        ",A,B / 1,1,4 / 2,2,5 / 3,3,6.5",
        "sample,A,B / x,1,4 / y,2,5 / z,3,6.5",
        "gene,x,y,z / A,1,2,3 / B,4,5,6.5",
        ",GSM11,GSM12,GSM13 / A,1,2,3 / B,4,5,6.5",
    ],
)
def test_without_times_the_order_counts_and_is_noted(read, text):
    data = read(text)
    assert data == STEPS
    assert any("No times" in note for note in data.notes)


def test_empty_rows_split_series_that_have_no_times(read):
    assert read("A,B / 1,5 / 2,6 /  / 3,7 / 4,8 / 5,9").lengths == (2, 3)


def test_a_transposed_table_is_never_silent(read, caplog):
    assert read("gene,0,10,30 / A,1,2,3 / B,4,5,6.5").layout["variables_in"] == "rows"
    assert "rows are taken as variables" in caplog.text


def test_a_square_table_reads_as_plain_rows(read):
    data = read(",G2,G4,G6 / G2,1,2,3 / G4,4,5,6 / G6,7,8,9")
    assert data == TimeSeries([[1, 2, 3], [4, 5, 6], [7, 8, 9]], ["G2", "G4", "G6"])


@pytest.mark.parametrize("text", [",A,B / x,1,4 / y,2,5 / z,3,6.5", "IL2,IL4,IL6 / 1,4,1 / 2,5,1"])
def test_an_unclear_orientation_asks_for_the_layout(read, refusal, text):
    assert "`layout=" in refusal(text)
    assert read(text, layout="columns").values[:2, :2].tolist() == [[1, 4], [2, 5]]


def test_replicates_can_stay_separate(read):
    text = "gene,wt_0_r1,wt_0_r2,wt_9_r1,wt_9_r2 / A,1,3,2,4 / B,5,7,6,8"
    assert read(text).values.tolist() == [[2, 6], [3, 7]]
    assert read(text, replicates="separate") == TWO
    assert read("Time,A,B / 0,1,5 / 0,3,7 / 9,2,6 / 9,4,8", replicates="separate") == TWO


def test_times_in_no_known_pattern_ask_what_they_mean(read, refusal):
    text = "Time,A / 0,1 / 20,2 / 10,3 / 30,4 / 20,6"
    assert "time 20 comes again at sample 5" in refusal(text)
    assert read(text, replicates="average").values.ravel().tolist() == [1, 3, 4, 4]


def test_genes_named_like_labels_stay_variables(read):
    text = "Time,run,rep,T,protein / 0,0,3,1.5,2 / 1,1,4,0.2,3 / 0,0,9,3.1,4 / 1,0,1,1.1,2"
    assert read(text).variables == ("run", "rep", "T", "protein")
    assert read("T,B / 5.1,1 / 2.7,2 / 3.3,3 / 1.2,4").variables == ("T", "B")


def test_names_that_look_like_numbers_or_gaps_stay_names(read):
    names = ("NA", "1e5", "007", "SEPT2", "null", "TRUE")
    assert read("gene,0,5" + "".join(f" / {name},1,2" for name in names)).variables == names
    assert read("gene,0,5 / 007,1,2 / 1e5,3,4").variables == ("007", "1e5")
    assert read(f"Time,{','.join(names)} / 0,1,2,3,4,5,6 / 1,1,2,3,4,5,6").variables == names


def test_repeated_and_blank_genes_each_keep_their_row(read):
    data = read("gene,0,5 / A,1,2 / A,3,4 / ,5,6 / A_2,7,8")
    assert data.variables == ("A", "A_3", "unnamed", "A_2")
    assert data.values[0].tolist() == [1, 3, 5, 7]
    assert any("repeat or are blank" in note for note in data.notes)


def test_a_gap_in_a_long_table_is_missing_and_not_zero(read):
    data = read("gene,time,value / A,0,1 / A,1,2 / B,0,4")
    np.testing.assert_array_equal(data.values, [[1, 4], [2, np.nan]])


def test_a_group_of_genes_is_no_series(read):
    data = read("gene,group,0h,9h / A,x,1,2 / B,y,3,4 / C,y,5,6 / C,x,7,8")
    assert (data.variables, data.lengths) == (("A", "B", "C", "C_2"), (2,))


def test_numbers_as_names_under_a_row_of_times(read):
    assert read("Time,0,10,20 / 1017,1,2,3 / 207,4,5,6").variables == ("1017", "207")


def test_a_first_column_that_counts_runs_marks_series(read):
    assert read("run,A,B / 1,1,5 / 1,2,6 / 2,3,7 / 2,4,8").lengths == (2, 2)


def test_a_clock_under_an_unknown_name_is_pointed_out(read):
    assert "time_column='Stunde'" in read("Stunde,A / 0,1 / 5,0 / 10,1 / 15,3").notes[0]


def test_options_name_the_columns(read):
    wide = "when,flask,junk,A,B / 0,1,x,1,5 / 0,2,7,3,7 / 9,1,x,2,6 / 9,2,x,4,8"
    assert read(wide, time_column="When", series_columns=["flask"], ignore=["junk"]) == TWO
    averaged = read(wide, time_column="when", replicate_column="flask", ignore="junk")
    assert averaged.values.tolist() == [[2, 6], [3, 7]]
    long = "k,time,m,n / A,0,1,0 / A,10,2,0 / A,30,3,0 / B,0,4,0 / B,10,5,0 / B,30,6.5,0"
    assert read(long, name_column="k", value_column="m") == ONE


def test_a_sample_sheet_labels_columns_or_rows(read, write):
    sheet = write("id;medium;Zeit (h) / d;gal;9 / a;glc;0 / b;glc;9 / c;gal;0", "sheet.csv")
    data = read("gene,a,b,c,d,e / A,1,2,3,4,0 / B,5,6,7,8,0", samples=sheet)
    assert (data, data.series, data.time_unit) == (TWO, ("glc", "gal"), "h")
    assert f"Columns left out, as they are not in {sheet}: e." in data.notes
    assert read(",A,B / a,1,5 / b,2,6 / c,3,7 / d,4,8", samples=sheet) == TWO


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("id,time / x,0 / y,1", "lists none of the samples"),
        ("id,time / a,0 / a,1 / b,2", "lists a more than once"),
        ("id,colour / a,red / b,blue", "`time_column=`"),
        ("id,time / a,0 / b,soon / c,2", "'soon' is not a time"),
        ("id,strain,time / a,wt,0 / b,wt,1 / c,WT,2", "two spellings"),
    ],
)
def test_a_faulty_sample_sheet_is_refused(refusal, write, sheet, expected):
    assert expected in refusal("gene,a,b,c / A,1,2,3 / B,4,5,6", samples=write(sheet, "sheet.csv"))
