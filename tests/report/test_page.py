"""The report as a reader meets it, in a real browser."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import Design, TimeSeries, report
from tests.figures.networks import AWKWARD, on_request, planted, with_prior
from tests.report.browser import NAME, find_browser, launched

EDGE_ROWS, SHOWN = "#edges tbody tr", "#drawing .edge:not(.off)"
AROUND = "#neighbourhood .edge"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    pytest.importorskip("playwright", reason="needs playwright")
    if not find_browser():
        pytest.skip(f"needs {NAME} on the PATH")
    with launched(downloads) as running:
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

    def open_report(network, width=1280, **more):
        report.write(network, tmp_path / "report.html", **more)
        page.set_viewport_size({"width": width, "height": 1000})
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert not mishaps


def column(page, number, rows=EDGE_ROWS):
    return page.locator(f"{rows} td:nth-child({number})").all_text_contents()


def view(page):
    return [float(number) for number in page.get_attribute("#drawing", "viewBox").split()]


def downloaded(page, button, folder):
    """The file that a click saves. Firefox tells Playwright of none, so the folder is watched."""
    before = set(folder.iterdir())
    page.click(button)
    for _ in range(500):
        page.wait_for_timeout(20)
        new = list(set(folder.iterdir()) - before)
        is_done = len(new) == 1 and new[0].suffix not in (".part", ".crdownload")
        if is_done and new[0].stat().st_size:
            return new[0]
    pytest.fail("Nothing was downloaded.")


def label_pixels(page, selector):
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    return page.locator(f"{selector} .node text").first.evaluate(size)


def explained(page):
    return [int(n) for n in re.findall(r"(\d+)% explained", page.text_content("#evidence"))]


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
    network = on_request(planted(20))
    page = opened(network)
    page.fill("#search", "g2")
    touching = network.selected.query("source == 'G2' or target == 'G2'")
    assert page.locator(".found text").all_text_contents() == ["G2"]
    assert (column(page, 1), column(page, 2)) == (list(touching.source), list(touching.target))
    assert page.locator(AROUND).count() == len(touching)
    assert column(page, 1, "#rules") == ["G2"]
    page.fill("#search", "0")
    assert page.locator(".found text").all_text_contents() == ["G10", "G20"]
    page.fill("#search", "absent")
    assert page.inner_text("#status") == "No variable has that name."
    assert not page.locator("#evidence h3").count()
    page.click("#zoom-fit")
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


def test_a_click_beside_a_crossing_opens_the_nearest_edge(opened):
    network = planted(12, rules=False)
    page = opened(network)
    page.fill("#threshold", "1")
    page.click("#zoom-fit")
    page.locator("#drawing").scroll_into_view_if_needed()
    # Whole pixels on one line, at least 2 from any other, that lie under another edge's grip.
    spots = page.evaluate(
        """shown => {
          const along = edge => {
            const line = edge.querySelector(".grip"), matrix = line.getScreenCTM();
            return Array.from({ length: line.getTotalLength() }, (_, at) =>
              DOMPoint.fromPoint(line.getPointAtLength(at)).matrixTransform(matrix));
          };
          const lines = [...document.querySelectorAll(shown)].map(edge => [edge, along(edge)]);
          return lines.slice(0, 12).flatMap(([edge, points]) => points
            .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y), row: +edge.dataset.edge }))
            .filter(({ x, y }) => {
              const top = document.elementFromPoint(x, y)?.closest(".edge");
              return top && top !== edge && lines.every(([other, own]) =>
                other === edge || own.every(at => Math.hypot(at.x - x, at.y - y) > 2));
            }).slice(0, 1));
        }""",
        SHOWN,
    )
    assert len(spots) > 2
    for spot in spots[:4]:
        page.mouse.click(spot["x"], spot["y"])
        assert page.get_attribute(".edge.picked", "data-edge") == str(spot["row"])


@pytest.mark.parametrize("steps", [0, 2])
def test_the_evidence_shows_the_fit_with_and_without_the_source(opened, steps):
    network = planted(["A", "B", "C"], lengths=[30] * 3, rules=False)
    values = np.random.default_rng(0).normal(size=(3, 30, 3))
    earlier = np.maximum(np.arange(30) - steps, 0)
    values[..., 2] = 5 - 2 * values[:, earlier, 0] + values[:, earlier, 1]
    design = Design(conditions={"1": "wild", "2": "wild", "3": "mutant"})
    data = network.data.replace(values=values.reshape(-1, 3), design=design)
    edges = pd.DataFrame({"source": ["A", "B"], "target": "C", "score": [0.9, 0.8]})
    edges = edges.assign(selected=True, sign=[-1, 1], lag=10.0 * steps)
    page = opened(replace(network, data=data, edges=edges))
    assert page.inner_text("#evidence h3") == "A inhibits C"
    assert page.locator("#evidence dd").all_inner_texts() == ["0.90", "20 min" if steps else "none"]
    assert page.locator("#evidence .legend span").all_inner_texts() == ["wild", "mutant"]
    assert "Time (min)" in page.text_content("#evidence .plot")
    other, target = values[:, earlier[1:], 1].ravel(), values[:, 1:, 2].ravel()
    alone = 100 * np.corrcoef(other, target)[0, 1] ** 2
    assert explained(page) == [100, pytest.approx(alone, abs=1.5)]
    dots = page.locator("#evidence .course").nth(1).locator("circle")
    heights = dots.evaluate_all("dots => dots.map(dot => -dot.cy.baseVal.value)")
    assert np.corrcoef(heights, values[..., 2].ravel())[0, 1] > 0.999


def test_replicates_that_were_averaged_are_points(opened):
    network = planted(["A", "B"], lengths=[10], rules=False)
    readings = network.data.values[..., None] + [-3, 1, 2]
    design = Design(spread=readings.std(axis=2, ddof=1), readings=readings)
    edges = network.edges[:1].assign(source="A", target="B", selected=True)
    page = opened(replace(network, data=network.data.replace(design=design), edges=edges))
    for panel, column in enumerate([0, 1, 1]):
        dots = page.locator("#evidence .course").nth(panel).locator("circle")
        heights = dots.evaluate_all("dots => dots.map(dot => -dot.cy.baseVal.value)")
        assert np.corrcoef(heights, readings[:, column].ravel())[0, 1] > 0.999
    assert not page.locator("#evidence .bar").count()


def test_an_edge_whose_fit_the_page_has_no_room_for_says_where_to_get_it(opened, monkeypatch):
    monkeypatch.setattr("lagwire.report.fits.MOST_FITTED", 1)
    page = opened(planted(20, rules=False))
    assert len(explained(page)) == 2
    page.click(f"{EDGE_ROWS}:nth-child(2)")
    assert not explained(page)
    assert "--kind evidence" in page.inner_text("#evidence figcaption")


def test_the_fit_allows_for_the_inputs_that_the_method_found(opened):
    network = planted(["A", "B"], lengths=[20, 20], rules=False)
    source = np.random.default_rng(0).normal(size=40)
    values = np.column_stack([source, source + 4 * np.isin(np.arange(40), range(1, 9))])
    edges = network.edges[:1].assign(source="A", target="B", lag=0.0, selected=True)
    network = replace(network, data=network.data.replace(values=values), edges=edges)
    assert explained(opened(network))[0] < 60
    found = pd.DataFrame({"target": ["B"], "hidden_inputs": [0.9]})
    assert explained(opened(replace(network, details={"targets": found})))[0] == 100


def test_with_a_prior_the_evidence_uses_the_activity_where_the_level_says_nothing(opened):
    network = with_prior()
    values = np.random.default_rng(0).normal(size=network.data.values.shape)
    values[:, 3] = -values[:, 2]
    page = opened(replace(network, data=network.data.replace(values=values)))
    assert "TF: activity of its other targets" in page.text_content("#evidence")
    assert explained(page)[0] == 100


def test_what_was_assumed_looks_different_and_never_opens_the_page(opened):
    network = with_prior()
    page = opened(network)
    assert page.inner_text("#evidence h3") == "TF activates A"
    looks = page.locator(SHOWN).evaluate_all(
        """edges => edges.map(edge => getComputedStyle(edge.querySelector(".line")).strokeDasharray
            + getComputedStyle(edge.querySelector(".band")).stroke)"""
    )
    assert len(set(looks)) == 4
    fills = "boxes => boxes.map(box => getComputedStyle(box).fill)"
    assert len(set(page.locator("#drawing rect").evaluate_all(fills))) == 3
    # The activity that stands in for TF comes from B alone, so A does not explain itself.
    assert explained(page)[0] < 100 * network.data.to_frame().corr().loc["A", "B"] ** 2 + 10
    page.fill("#threshold", "95")
    assert column(page, 4) == ["assumed"]
    assert not page.locator("#evidence h3").count()


def test_regulators_lead_to_their_activity_and_their_edges(opened):
    network = planted(20, rules=False)
    network = replace(network, edges=network.edges.assign(selected=False))
    page, ranking = opened(network), lagwire.regulators(network)
    assert column(page, 1, "#ranking") == list(ranking["regulator"][:8])
    page.click("#ranking tbody tr:nth-child(2)")
    name = ranking["regulator"][1]
    dots = page.locator("#activity .course").first.locator("circle")
    heights = dots.evaluate_all("dots => dots.map(dot => -dot.cy.baseVal.value)")
    assert np.corrcoef(heights, lagwire.activities(network)[name])[0, 1] > 0.999
    page.click("text=Show its edges")
    assert column(page, 1).count(name) == ranking["activity_from"][1]


def test_predictions_show_when_given_and_rules_only_on_request(opened):
    network = planted(3)
    assert not opened(network).locator("#predictions, #rules, #attractors").count()
    table = pd.DataFrame({"perturbation": "G1", "variable": ["G1", "G2", "G3"], "baseline": 0.0})
    table = table.assign(predicted=[-9.0, 0.1, 5.0], low=-10.0, high=10.0)
    page = opened(network, predictions=table)
    assert column(page, 2, "#predictions") == ["G3", "G2"]
    page.fill("#search", "G2")
    assert column(page, 4, "#predictions") == ["0.1"]


def test_the_edges_the_drawing_and_the_command_can_be_taken_away(opened, downloads):
    network = planted([*AWKWARD, "=1+1", "007", "a,b", "bell\a"], rules=False)
    page = opened(network)
    page.press("#threshold", "Home")
    table = pd.read_csv(downloaded(page, "#edges >> text=Download CSV", downloads))
    expected = pd.concat([network.selected, network.edges[~network.edges["selected"]]])
    expected = expected.replace({"=1+1": "'=1+1"}).reset_index(drop=True)
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)

    page.click("#reset")
    for query in ("", "bell"):
        page.fill("#search", query)
        picture = ElementTree.parse(downloaded(page, "#save-drawing", downloads))
        lines = picture.findall("./{*}g/{*}path[@class='line']")
        assert len(lines) == page.locator(AROUND if query else SHOWN).count() > 0
        assert all(line.get("stroke").startswith("rgb") for line in lines)

    page.click("text=Copy the command")
    page.wait_for_selector("text=Copied")
    page.fill("#search", "")
    page.press("#search", "ControlOrMeta+v")
    assert page.input_value("#search") == page.inner_text("#command")


def test_on_off_data_are_tallied_without_their_gaps(opened):
    network = planted(["A", "B"], rules=False)
    states = TimeSeries([[1, 0], [1, 1], [0, 1], [np.nan, 0], [1, 1]], ["A", "B"])
    edges = network.edges[:1].assign(source="A", target="B", lag=1.0, selected=True)
    page = opened(replace(network, data=states, edges=edges))
    tallies = page.locator(".cloud text").all_text_contents()
    assert tallies == ["1 time", "0 times", "0 times", "2 times"]


def test_the_keyboard_zooms_moves_and_picks(opened):
    page = opened(planted(20, rules=False))
    page.press("#drawing", "0")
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
    assert page.evaluate("document.activeElement.id") == "evidence"
    assert 0 <= page.locator("#evidence h3").bounding_box()["y"] < 1000
    page.keyboard.press("Escape")
    assert page.locator(f"{EDGE_ROWS}:nth-child(3) button:focus").count()
    page.drag_and_drop("#drawing", "#drawing", target_position={"x": 90, "y": 90})
    assert view(page)[0] > home[0]


def test_awkward_text_stays_text(opened):
    network = on_request(planted(AWKWARD))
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
    page.fill("#threshold", "40")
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
    assert "What to try next" in page.text_content("#summary")
    assert "Too few points." in page.inner_text("#support")
    page.press("#threshold", "Home")
    assert page.locator(SHOWN).count() == rows


def test_5000_variables_show_their_strongest_part_and_all_can_be_found(opened, tmp_path):
    network = planted(5000, lengths=[700], rules=False)
    page = opened(network)
    assert (tmp_path / "report.html").stat().st_size < 10e6
    assert "The strongest part is drawn" in page.inner_text("#network")
    assert label_pixels(page, "#drawing") > 10.9
    hub = network.selected["source"].mode()[0]
    page.fill("#search", hub)
    touching = network.selected[["source", "target"]].eq(hub).any(axis=1).sum()
    assert page.locator(AROUND).count() == touching > 100
    assert label_pixels(page, "#neighbourhood") > 10.9
    weakest = network.selected.iloc[-1]
    page.fill("#search", weakest.target)
    assert weakest.source in column(page, 1)
    assert weakest.source in page.locator("#neighbourhood .node text").all_text_contents()
    assert "the first 588 of 700 time points" in page.inner_text("#evidence")


def test_a_phone_gets_legible_names_and_no_sideways_scrolling(opened):
    page = opened(planted(11, rules=False), width=390)
    assert label_pixels(page, "#drawing") > 10.9
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
