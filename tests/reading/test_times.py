import pytest


def with_header(names):
    numbers = ",".join(map(str, range(len(names.split()))))
    return f"gene,{','.join(names.split())} / A,{numbers} / B,{numbers}"


def courses(data):
    frame = data.to_frame()["A"]
    return {name: frame[name].to_dict() for name in data.series}


@pytest.mark.parametrize(
    ("names", "unit", "expected"),
    [
        ("0min 30min 2h 1d", "min", {"1": {0: 0, 30: 1, 120: 2, 1440: 3}}),
        ("0 45min 1h30", "min", {"1": {0: 0, 45: 1, 90: 2}}),
        ("T12 T0 T6", None, {"1": {0: 1, 6: 2, 12: 0}}),
        ("t1 t3 t2", None, {"1": {1: 0, 2: 2, 3: 1}}),
        ("day1 day2 day7", "d", {"1": {1: 0, 2: 1, 7: 2}}),
        ("-10min 0min 0.5min", "min", {"1": {-10: 0, 0: 1, 0.5: 2}}),
        ("0p5h 1h 1p5h", "h", {"1": {0.5: 0, 1: 1, 1.5: 2}}),
        ("ZT0_a ZT0_b ZT4_a ZT4_b", None, {"1": {0: 0.5, 4: 2.5}}),
        ("0h_1 0h_2 0h_3 6h_1", "h", {"1": {0: 1, 6: 3}}),
        ("0hr1 0hr2 6hr1 6hr2", "h", {"1": {0: 0.5, 6: 2.5}}),
        ("wt_0_1 wt_0_2 wt_15_1 wt_15_2", None, {"wt": {0: 0.5, 15: 2.5}}),
        ("Rep1_T0 Rep1_T5 Rep2_T0 Rep2_T5", None, {"1": {0: 1, 5: 2}}),
        ("S1_wt_0h S2_wt_2h S3_ko_0h S4_ko_2h", "h", {"wt": {0: 0, 2: 1}, "ko": {0: 2, 2: 3}}),
        ("1mM_0h 1mM_2h 5mM_0h 5mM_2h", "h", {"1mM": {0: 0, 2: 1}, "5mM": {0: 2, 2: 3}}),
        ("H2O2_t0 H2O2_t5 p53_t0 p53_t5", None, {"H2O2": {0: 0, 5: 1}, "p53": {0: 2, 5: 3}}),
        (
            "cln3-1 cln3-2 alpha0 alpha7 cdc15_10 cdc15_30",
            None,
            {"alpha": {0: 2, 7: 3}, "cdc15": {10: 4, 30: 5}},
        ),
        ("2024-01-01 2024-01-03", "d", {"1": {0: 0, 2: 1}}),
    ],
)
def test_sample_names(read, names, unit, expected):
    data = read(with_header(names))
    assert (courses(data), data.time_unit) == (expected, unit)


@pytest.mark.parametrize(
    ("names", "pattern", "expected"),
    [
        ("A_V_0_5 A_V_1 A_V_2 B_V_0_5 B_V_2", "{replicate}_V_{time}", {0.5: 1.5, 1: 1, 2: 3}),
        ("x_0_5h x_1h x_2h", "x_{time}", {0.5: 0, 1: 1, 2: 2}),
        ("a_1 a_2 b_1 b_2 a_3 b_3", "*_{time}", None),
        ("10_0 10_5 20_0 20_5", r"(?P<replicate>\d+)_(?P<time>\d+)", {0: 1, 5: 2}),
    ],
)
def test_doubtful_names_ask_for_a_pattern(read, refusal, names, pattern, expected):
    assert "`pattern=" in refusal(with_header(names))
    if expected:
        assert courses(read(with_header(names), pattern=pattern)) == {"1": expected}


@pytest.mark.parametrize("pattern", ["{condition}", "(?P<time>", "x{time}"])
def test_a_pattern_that_cannot_work_is_refused(refusal, pattern):
    assert "`pattern=" in refusal(with_header("a0 a5 a9"), pattern=pattern)


@pytest.mark.parametrize(
    ("cells", "times", "unit"),
    [
        ("0 min;30 min;2 h", [0, 30, 120], "min"),
        ("2024-02-28;2024-02-29;2024-03-02", [0, 1, 3], "d"),
        ("2024-03-01 23:00;2024-03-02;2024-03-02T01:30:00", [0, 60, 150], "min"),
        ("01.02.2024;02.02.2024;05.02.2024", [0, 1, 4], "d"),
        ("1/30/24;2/1/24;2/2/24", [0, 2, 3], "d"),
        ("12/01/2024;13/01/2024;01/02/2024", [0, 1, 20], "d"),
        ("30 Jan 2024;1 Feb 2024;2 Feb 2024", [0, 2, 3], "d"),
        ("0:00:00;0:00:30;25:00:00", [0, 30, 90000], "s"),
        ("22:00;23:00;00:00;01:00", [22, 23, 24, 25], "h"),
        ("11:00 AM;12:00 PM;1:00 PM", [11, 12, 13], "h"),
    ],
)
def test_time_cells(read, cells, times, unit):
    rows = [f"{cell},{row}" for row, cell in enumerate(cells.split(";"))]
    data = read(" / ".join(["Time,A", *rows]))
    assert (data.times.tolist(), data.time_unit) == (times, unit)
    assert data.values.ravel().tolist() == list(range(len(times)))


def test_a_date_and_a_clock_column_make_one_time(read):
    data = read("Date,Time,A / 2024-01-01,08:00,1 / 2024-01-01,20:00,2 / 2024-01-03,08:00,3")
    assert data.times.tolist() == [0, 12, 48]


def test_dates_that_read_two_ways_ask_which(read, refusal):
    text = "Date,A / 01/02/2024,1 / 01/03/2024,2"
    assert "`dates=" in refusal(text)
    assert read(text, dates="day-first").times.tolist() == [0, 29]
    assert read(text, dates="month-first").times.tolist() == [0, 1]
