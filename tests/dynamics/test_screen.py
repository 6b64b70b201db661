import pytest

from lagwire import InputError, knockout_screen
from lagwire.formats.bnet import parse
from tests.dynamics import plain

# A signal turns on an oscillator, which a reporter follows.
CLOCK = parse("Signal, Signal\nClock, Signal & !Clock\nReporter, Clock\nRest, !Signal")


def test_effects_of_knock_outs():
    table = knockout_screen(CLOCK)
    assert list(table["shift"]) == sorted(table["shift"], reverse=True)
    rows = {row.variable: tuple(row)[1:] for row in table.itertuples(index=False)}
    assert rows == {
        "Signal": ("off", 1, 1, 1, 0, 0.5, ("Rest",), ("Clock", "Reporter"), True),
        "Clock": ("off", 2, 2, 1, 1, 0.5, (), ("Reporter",), True),
        "Reporter": ("off", 2, 1, 0, 0, 0, (), (), True),
        "Rest": ("off", 2, 1, 0, 0, 0, (), (), True),
    }


def test_over_expression_in_a_mutant_background():
    table = knockout_screen(CLOCK, hold="on", knock_out="Signal").set_index("variable")
    assert table["rises"].to_dict() == {"Clock": ("Reporter",), "Reporter": (), "Rest": ()}


def test_an_asynchronous_screen_has_no_basins():
    pytest.importorskip("biodivine_aeon")
    table = knockout_screen(CLOCK, variables=["Signal"], hold="both", update="asynchronous")
    assert table["shift"].isna().all()
    assert table.set_index("held")["rises"].to_dict() == {
        "off": ("Rest",),
        "on": ("Clock", "Reporter"),
    }


def test_a_screen_that_is_cut_short_says_so():
    table = knockout_screen(plain.random_model(300, regulators=4), time_limit=0.2)
    assert len(table) < 300
    assert not table["complete"].any()
    assert f"{len(table)} of 300 rows" in table.attrs["notes"][0]


def test_an_unknown_variable_is_refused():
    with pytest.raises(InputError, match="Did you mean 'Clock'"):
        knockout_screen(CLOCK, variables=["clock"])
