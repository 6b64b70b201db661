"""Tables in which the first reading that parses is the wrong one."""

import numpy as np
import pytest


def in_rows(samples, names="A B", corner="gene"):
    count = len(samples.split(","))
    rows = [f"{name}," + ",".join(map(str, range(1, count + 1))) for name in names.split()]
    return " / ".join([f"{corner},{samples}", *rows])


def in_columns(header, labels):
    rows = [f"{own},{row * row + 0.5},{row % 3}" for row, own in enumerate(labels.split(";"))]
    return " / ".join([f"{header},A,B", *rows])


@pytest.mark.parametrize("corner", ["", "ID_REF"])
@pytest.mark.parametrize(
    "names", ["300100_s_at 300107_s_at 300114_s_at", "1007_s_at 1294_s_at 1438_s_at 117_at"]
)
def test_probes_are_not_seconds(read, corner, names):
    data = read(in_rows("wt_0,wt_15,wt_30", names, corner))
    assert (data.variables, data.times.tolist()) == (tuple(names.split()), [0, 15, 30])


@pytest.mark.parametrize("names", ["miR-1d miR-30d miR-20d", "H1 H2 H3", "M1T45 M2T10 M3T20"])
def test_a_lone_letter_does_not_turn_a_table_round(read, refusal, names):
    assert read(in_rows("wt_0,wt_15,wt_30", names)).variables == tuple(names.split())
    assert "two ways" in refusal(in_rows("wt_0,wt_15,wt_30", names, corner=""))


def test_a_question_shows_both_readings(read, refusal):
    text = in_rows("0,5,15", "1 2 3 4", corner="Time")
    assert "`layout='rows'` gives the variables 1, 2, 3, ... in samples 0, 5, 15" in refusal(text)
    assert "`layout='columns'` gives the variables 0, 5, 15 in samples 1, 2" in refusal(text)
    assert read(text, layout="rows").times.tolist() == [0, 5, 15]
    assert read(in_rows("0,5,15", "0 1 2 3", corner="Time")).variables == ("0", "5", "15")


@pytest.mark.parametrize(
    ("samples", "times", "values"),
    [
        ("c_T0.1,c_T0.2,c_T15.1,c_T15.2", [0, 15], [1.5, 3.5]),
        ("0.1,0.2,6.1,6.2,12.1", [0, 6, 12], [1.5, 3.5, 5]),
        ("0,0.1,0.2,1.1", [0, 0.1, 0.2, 1.1], [1, 2, 3, 4]),
        ("1-D0AM,1-D0PM,1-D1AM,1-D3", [0, 0.5, 1, 3], [1, 2, 3, 4]),
        ("1d pm,1d am,2d am", [1, 1.5, 2], [2, 1, 3]),
        ("D1_ZT0,D1_ZT12,D2_ZT0", [24, 36, 48], [1, 2, 3]),
        ("8am,12pm,4pm", [8, 12, 16], [1, 2, 3]),
        ("wt_pre,wt_1h,wt_2h", [0, 1, 2], [1, 2, 3]),
        ("1M,6M,1Y", [1, 6, 12], [1, 2, 3]),
        ("0h,0h_se,2h,2h_se", [0, 2], [1, 3]),
        ("0h_r1,0h_r2,0h_mean,2h_r1,2h_mean", [0, 2], [1.5, 4]),
        ("100,107,114", [100, 107, 114], [1, 2, 3]),
        ("2001,2002,2005", [2001, 2002, 2005], [1, 2, 3]),
    ],
)
def test_one_course_in_the_sample_names(read, samples, times, values):
    data = read(in_rows(samples))
    assert (data.times.tolist(), data.values[:, 0].tolist()) == (times, values)


def test_a_medium_called_sd_is_a_condition(read):
    assert read(in_rows("SD_0h,SD_2h,YPD_0h,YPD_2h")).series == ("SD", "YPD")


@pytest.mark.parametrize(
    ("samples", "doubt"),
    [
        ("10231,10232,10240", "sample numbers"),
        ("101,102,201,202", "sample numbers"),
        ("12,3,7,9,1", "sample numbers"),
        ("E12_Set1,E16_Set1,P0_Set1,P4_Set1", "from birth"),
        ("GD14,GD18,PND1,PND7", "from birth"),
        ("0h_count,0h_TPM,2h_count,2h_TPM", "measures of the same samples"),
        ("wt_8am,wt_10am,wt_2pm,wt_4pm", "time of day"),
    ],
)
def test_doubtful_names_get_a_question(refusal, samples, doubt):
    message = refusal(in_rows(samples))
    assert doubt in message
    assert "`pattern=`" in message


def test_conditions_may_be_called_e_and_p(read):
    assert read(in_rows("E0,E15,E30,P0,P15,P30")).series == ("E", "P")


@pytest.mark.parametrize(
    ("header", "labels", "times", "unit"),
    [
        ("Time", "E8.5;E9.5;E10.5", [8.5, 9.5, 10.5], None),
        ("Time", "0;2 h after heat;4 h after heat", [0, 2, 4], "h"),
        ("Time", "baseline;week 2;week 4", [0, 2, 4], "wk"),
        ("Time", "0d;7d;4m", [0, 7, 121.75], "d"),
        ("Time", "0m;30m;1d", [0, 30, 1440], "min"),
        ("Day,ZT", "1,0;1,12;2,0;2,12", [24, 36, 48, 60], "h"),
        ("CT,day", "0,0;12,0;0,1", [0, 12, 24], "h"),
        ("Day,Time", "0,08:00;0,20:00;1,08:00", [8, 20, 32], "h"),
        ("Day,Session", "1,AM;1,PM;2,AM", [1, 1.5, 2], "d"),
        ("Time,Unit", "0,min;30,min;1,h;2,h", [0, 30, 60, 120], "min"),
        ("Zeit,Einheit", "0,min;30,min;1,h", [0, 30, 60], "min"),
        ("Time,ZT", "0,0;12,12;24,0", [0, 12, 24], None),
        ("timepoint,time", "1,0;2,10;3,60", [0, 10, 60], None),
        ("No.,run_id,Time", "1,5531,0;2,5590,5;3,5512,9", [0, 5, 9], None),
    ],
)
def test_one_course_in_the_columns(read, header, labels, times, unit):
    data = read(in_columns(header, labels))
    assert (data.variables, data.times.tolist(), data.time_unit) == (("A", "B"), times, unit)
    assert (np.diff(data.values[:, 0]) > 0).all()


@pytest.mark.parametrize(
    ("labels", "doubt"), [("E12;E14;P0;P7", "from birth"), ("1m;2w;3m;1w", "minutes or months")]
)
def test_doubtful_times_get_a_question(refusal, labels, doubt):
    assert doubt in refusal(in_columns("Time", labels))


def test_days_and_hours_add_up_when_the_user_says_so(read, refusal):
    text = in_columns("Day,Hour", "1,0;1,12;2,0;2,12")
    assert "If they add up, give `time_column=" in refusal(text)
    assert read(text, time_column="Hour,Day").times.tolist() == [24, 36, 48, 60]


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("#SampleID,month,day_of_life,studyid", "k,0,0,1;f,1,31,1;z,2,62,2;b,3,93,2"),
        ("PatientID,visit_day", "101,0;101,7;205,0;205,9"),
        ("subject,day", "11,0;11,7;12,1;12,8"),
        ("who,Date,Day", "a,2024-01-01,0;a,2024-01-03,2;b,2024-02-01,0;b,2024-02-03,2"),
        ("Date,Time", "2024-01-01,0;2024-01-01,30;2024-02-01,0;2024-02-01,30"),
        ("tank,Time", "1,0;1,5;2,0;2,5"),
    ],
)
def test_numbers_that_identify_subjects_are_no_variables(read, header, labels):
    data = read(in_columns(header, labels))
    assert (data.variables, data.lengths) == (("A", "B"), (2, 2))


@pytest.mark.parametrize(
    ("header", "kept"),
    [
        ("A,A_SD,B,B_SD", "A B"),
        ("A,SD,B,SD", "A B"),
        ("A,A (SEM),B,B Std. Dev.", "A B"),
        ("mean_A,sd_A,n_A,B", "mean_A B"),
        ("sd,se,dpp,C_SD", "sd se dpp C_SD"),
    ],
)
def test_error_bars_are_no_variables(read, header, kept):
    assert read(f"Time,{header} / 0,1,2,3,4 / 1,2,3,4,6").variables == tuple(kept.split())


def test_measurements_that_resemble_labels_stay(read):
    data = read("Time,lipid,CT,lag_time / 0,1,0,30 / 1,1,1,31 / 0,2,1,35 / 1,2,0,41")
    assert data.variables == ("lipid", "CT", "lag_time")


def test_rows_of_data_are_taken_for_no_preamble_or_footer(read, refusal):
    header = "strain,Time,A"
    assert read(f"{header} / wt,0,NA / wt,1,NA /  / {header} / ko,0,4 / ko,1,5").lengths == (2, 2)
    assert "line 6, column Time" in refusal(f"{TABLE} /  / ,4,5 / ,5,6")
    assert "line 6, column A1" in refusal(f"{TABLE} /  / 0,x, / 10,,")


def test_a_named_time_lies_where_the_times_are(read):
    assert read("Time,A,B / 0h,1,2 / 1h,2,3", time_column="Time").variables == ("A", "B")
    assert read("Time,0h,1h / A,1,2 / B,2,3", time_column="Time").variables == ("A", "B")
    assert read("well,0,600,1200 / A,1,2,3 / B,2,3,5").variables == ("A", "B")


def test_error_bars_in_rows(read):
    assert read(in_rows("0h,1h", "A A_sd B")).variables == ("A", "B")


@pytest.mark.parametrize("name", ["1-Mar", "Sep-02", "2024-03-01", "44621"])
def test_a_name_that_became_a_date_is_pointed_out(read, name):
    assert any(f"dates: {name}." in own for own in read(in_rows("0h,1h", f"A {name} B")).notes)


TABLE = "Time,A1,A2 / 0,1.5,4 / 10,2,5 / 20,3,7"


@pytest.mark.parametrize(
    "text",
    [
        "Version,9.1,, / ,,, / Instrument:,Model Q,, / Number:,4411,, / ,Warm first,, / ,,, / "
        "600,,, / ,,, / ,Time,A1,A2 / ,0:00:00,1.5,4 / ,0:10:00,2,5 / ,0:20:00,3,7",
        f"Instrument,Q / Wavelength,600,nm / {TABLE}",
        f"{TABLE} /  / End Time:,01/02/2024 12:00:00",
        f"{TABLE} / Exported by,lab 4,",
        f"{TABLE} /  / Results,, / Well,A1,A2 / Max V,0.1,0.2 / Lag,3,4",
        "Mode,,,Absorbance / Wavelength,,600,nm /  / Cycle Nr.,1,2,3 / Time [min],0,10,20 / "
        "A1,1.5,2,3 / A2,4,5,7 /  / End Time:,01/02/2024 12:00,,",
    ],
    ids=range(6),
)
def test_the_table_between_an_instruments_lines(read, text):
    assert read(text) == read(TABLE)


def test_an_undetermined_cycle_is_a_gap(read):
    data = read(
        "Well,Sample Name,Target Name,CT,Ct SD / A0,0h,ga,21,1 / A1,0h,gb,Undetermined, / "
        "A2,1h,ga,22,1 / A3,1h,gb,24,1 / A4,NTC,ga,Undetermined,"
    )
    np.testing.assert_array_equal(data.values, [[21, np.nan], [22, 24]])


def test_a_label_of_the_variables_does_not_split_the_samples(read, refusal):
    text = "gene,well,time,value / A,a1,0,1 / A,a1,1,2 / B,b1,0,3 / B,b1,1,5"
    assert read(text).values.tolist() == [[1, 3], [2, 5]]
    assert "no series has two variables" in refusal(text.replace("well", "condition"))


@pytest.mark.parametrize(
    "rows",
    [
        "x,water1,water1 / y,water2,water2",
        "x,wash,wash / x,wash,wash / y,m1,",
        "x,m1,del80 / y,m1,del80",
        "x,Blank,0 / y,QC,0",
    ],
)
def test_controls_and_blanks_are_left_out(read, write, rows):
    sheet = write(f"Sample,Animal,Time / qa,m1,0 / qb,m1,1 / qc,m1,2 / {rows}", "sheet.csv")
    data = read(in_rows("qa,x,qb,qc,y"), samples=sheet)
    assert (data.lengths, data.values[:, 0].tolist()) == ((3,), [1, 3, 4])
    assert "Samples left out, as they are controls or have no time: x, y." in data.notes


def test_a_control_with_a_course_is_a_condition(read, write):
    sheet = "id,time,group / a,0,negative control / b,1,negative control / c,0,drug / d,1,drug"
    assert read(in_rows("a,b,c,d"), samples=write(sheet, "sheet.csv")).lengths == (2, 2)


def test_strains_may_be_the_replicates_of_a_genotype(read, write):
    rows = ["Y1,wt,1", "Y2,wt,2", "Y5,ko,1", "Y5,ko,2"] * 2
    lines = [f"s{n},{own},{'pre' if n < 4 else '20m'}" for n, own in enumerate(rows)]
    sheet = write(" / ".join(["Sample,Strain,Genotype,Replicate,Timepoint", *lines]), "sheet.csv")
    data = read(in_rows(",".join(f"s{n}" for n in range(8))), samples=sheet)
    assert (data.series, data.times.tolist()) == (("wt", "ko"), [0, 20, 0, 20])
