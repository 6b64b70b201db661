"""The report as a reader meets it, in a real browser."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries
from tests.figures.networks import AWKWARD, planted
from tests.report.browser import chromium, find_chromium

EDGE_ROWS, SHOWN = "#edges tbody tr", ".edge:not(.off)"


@pytest.fixture(scope="module")
def browser():
    pytest.importorskip("playwright", reason="needs playwright")
    if not find_chromium():
        pytest.skip("needs chromium on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def tab(browser):
    page, mishaps = browser.new_page(viewport={"width": 1280, "height": 1000}), []
    page.on("console", lambda message: mishaps.append(message.text))
    page.on("pageerror", lambda error: mishaps.append(error))
    page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda sent: sent.is_navigation_request() or mishaps.append(sent.url))
    return page, mishaps


@pytest.fixture
def opened(tab, tmp_path):
    """Opens a network's report. The test fails on any console message, dialog or request."""
    page, mishaps = tab
    mishaps.clear()

    def open_report(network):
        network.save(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert not mishaps


def column(page, number, rows=EDGE_ROWS):
    return page.locator(f"{rows} td:nth-child({number})").all_text_contents()


def view(page):
    return [float(number) for number in page.get_attribute("#drawing", "viewBox").split()]


def test_the_slider_moves_the_threshold_and_the_button_restores_the_selection(opened):
    network = planted(20, rules=False)
    page = opened(network)
    assert page.locator(SHOWN).count() == len(network.selected)
    for percent in (90, 5):
        page.fill("#threshold", str(percent))
        passing = (network.edges["score"] >= percent / 100).sum()
        assert passing != len(network.selected)
        assert page.locator(SHOWN).count() == passing
        assert page.inner_text("#status").startswith(f"{passing} edges with a probability of")
    page.click("#reset")
    assert page.locator(SHOWN).count() == len(network.selected)


def test_search_narrows_the_drawing_and_the_tables(opened):
    network = planted(20)
    page = opened(network)
    page.fill("#search", "g2")
    touching = network.selected.query("source == 'G2' or target == 'G2'")
    assert page.locator(".found text").all_text_contents() == ["G2"]
    assert (column(page, 1), column(page, 2)) == (list(touching.source), list(touching.target))
    assert page.locator(f"{SHOWN}:not(.faint)").count() == len(touching)
    assert column(page, 1, "#rules") == ["G2"]
    page.fill("#search", "0")
    assert page.locator(".found text").all_text_contents() == ["G10", "G20"]
    page.fill("#search", "absent")
    assert page.inner_text("#status") == "No variable has that name."
    page.locator(".node", has_text="G17").first.click()
    assert page.input_value("#search") == "G17"


def test_tables_sort_and_turn_pages(opened):
    network = planted(20, rules=False)
    page = opened(network)
    targets = sorted(network.selected["target"], key=lambda name: int(name[1:]))
    page.click("#edges th >> text=Target")
    assert column(page, 2) == targets[:15]
    page.click("#edges >> text=Next")
    assert column(page, 2) == targets[15:30]
    page.click("#edges th >> text=Probability")
    page.click("#edges th >> text=Probability")
    assert column(page, 4)[0] == f"{network.selected['score'].min():.2f}"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(column(page, 2)) == len(targets)


def test_a_click_on_an_edge_shows_its_evidence(opened):
    network = planted(5)
    page, edge = opened(network), network.selected.iloc[-1]
    middle = page.locator(f'[data-edge="{edge.name}"] .line').evaluate(
        """line => DOMPoint.fromPoint(line.getPointAtLength(line.getTotalLength() / 2))
            .matrixTransform(line.getScreenCTM()).toJSON()"""
    )
    page.mouse.click(middle["x"], middle["y"])
    verb = "activates" if edge["sign"] > 0 else "inhibits"
    assert page.inner_text("#evidence h3") == f"{edge.source} {verb} {edge.target}"
    assert page.locator("#evidence dd").all_inner_texts()[:2] == [f"{edge.score:.2f}", "10 min"]

    # The scatter holds the target against the source one step earlier, within each series.
    dots = page.locator(".cloud circle").evaluate_all(
        "dots => dots.map(dot => [dot.cx.baseVal.value, -dot.cy.baseVal.value])"
    )
    earlier, later = network.data.pairs(1)
    source, target = network.data.select([edge.source, edge.target]).values.T
    for drawn, values in zip(np.transpose(dots), (source[earlier], target[later]), strict=True):
        assert np.corrcoef(drawn, values)[0, 1] > 0.999


def test_on_off_data_are_tallied_without_their_gaps(opened):
    network = planted(["A", "B"], rules=False)
    states = TimeSeries([[1, 0], [1, 1], [0, 1], [np.nan, 0], [1, 1]], ["A", "B"])
    edges = network.edges[:1].assign(source="A", target="B", lag=1.0)
    page = opened(replace(network, data=states, edges=edges))
    tallies = page.locator(".cloud text").all_text_contents()
    assert tallies == ["1 time", "0 times", "0 times", "2 times"]


def test_the_keyboard_zooms_moves_and_picks(opened):
    page = opened(planted(20, rules=False))
    home = view(page)
    page.press("#drawing", "+")
    left, _, width, _ = view(page)
    assert width == pytest.approx(home[2] / 1.5)
    page.press("#drawing", "ArrowRight")
    assert view(page)[0] > left
    page.press("#zoom-fit", "Enter")
    assert view(page) == home
    page.press(f"{EDGE_ROWS}:nth-child(3) button", "Enter")
    assert page.inner_text("#evidence h3").split()[::2] == [column(page, 1)[2], column(page, 2)[2]]
    page.drag_and_drop("#drawing", "#drawing", target_position={"x": 90, "y": 90})
    assert view(page)[0] > home[0]


def test_awkward_text_stays_text(opened):
    network = planted(AWKWARD)
    markup = AWKWARD[0]
    data = network.data.replace(series=AWKWARD[:2], time_unit=markup, source=markup, notes=AWKWARD)
    details = {**network.details, "groups": [AWKWARD[:2]]}
    edges = network.edges.assign(**{markup: markup})
    page = opened(replace(network, data=data, edges=edges, details=details, notes=AWKWARD))
    assert page.locator(".node title").all_text_contents() == list(AWKWARD)
    assert column(page, 1, "#rules") == list(AWKWARD)
    assert page.locator(".states tbody th").all_text_contents() == list(AWKWARD)
    for name in AWKWARD:
        page.fill("#search", name.replace("\n", ""))
        assert page.locator(".found title").all_text_contents() == [name]
        assert name in page.text_content("#evidence h3")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_twins_are_named_in_the_summary_and_in_the_evidence(opened):
    values = np.random.default_rng(0).normal(size=(80, 3))
    values[:, 1] = values[:, 0]
    values[1:, 2] += 3 * values[:-1, 0]
    page = opened(lagwire.posterior(TimeSeries(values, ["A", "twin", "B"])))
    assert "A, twin" in page.inner_text("#support")
    assert re.search("cannot tell (A from twin|twin from A)", page.inner_text("#evidence"))


def test_scores_that_are_no_probabilities_and_pairs_without_direction(opened):
    network = planted(12, method="relnet", directed=False, rules=False)
    network = replace(network, edges=network.edges.assign(score=network.edges["score"] * 40 - 3))
    page = opened(network)
    assert page.locator(SHOWN).count() == len(network.selected) // 2
    assert re.fullmatch(r"G\d+ and G\d+ vary \w+", page.inner_text("#evidence h3"))
    assert "robability" not in page.inner_text("main")
    page.press("#threshold", "End")
    assert page.locator(SHOWN).count() == 1
    page.press("#threshold", "Home")
    assert page.locator(SHOWN).count() == len(network.edges) // 2


@pytest.mark.parametrize("rows", [0, 9])
def test_a_network_without_edges_says_why(opened, rows):
    network = planted(5, rules=False)
    edges = network.edges[:rows].assign(selected=False, score=0.1, lag=np.nan, own=pd.NA)
    page = opened(replace(network, edges=edges, notes=("Too few points.",)))
    assert "finds no edge" in page.inner_text("#summary")
    assert "Too few points." in page.inner_text("#support")
    page.press("#threshold", "Home")
    assert page.locator(SHOWN).count() == rows


def test_5000_variables_show_their_strongest_part_and_all_can_be_found(opened, tmp_path):
    network = planted(5000, lengths=[700], rules=False)
    page = opened(network)
    assert (tmp_path / "report.html").stat().st_size < 10e6
    assert "The strongest part is drawn" in page.inner_text("#network")
    weakest = network.selected.iloc[-1]
    page.fill("#search", weakest.target)
    assert weakest.source in column(page, 1)
    assert "only in the table" in page.inner_text("#status")
    assert "the first 600 of 700 time points" in page.inner_text("#evidence")
