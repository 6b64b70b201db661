from dataclasses import replace

import pytest
from matplotlib.text import Text

import lagwire
from lagwire import figures
from tests.figures.networks import planted

PLAIN = planted(["L1", "L2", "L3"], lengths=(6,))
NAMED = replace(PLAIN, data=PLAIN.data.replace(display_names={"L1": "Pho4", "L2": "<b>"}))


@pytest.mark.parametrize(
    "draw",
    [
        figures.network,
        figures.series,
        figures.predicted_states,
        lambda network: figures.against_reference(network, network.edges),
    ],
)
def test_figures_show_display_names(draw):
    texts = {text.get_text() for text in draw(NAMED).findobj(Text)}
    assert {"Pho4", "<b>", "L3"} <= texts
    assert "L1" not in texts


def test_a_saved_result_keeps_them_for_its_report(tmp_path):
    replace(NAMED, model=None).save(tmp_path / "result.json")
    network = lagwire.load(tmp_path / "result.json")
    assert network.variables == ("L1", "L2", "L3")
    network.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert '"names":["Pho4","\\u003cb\\u003e","L3"]' in page
    assert ">Pho4</text>" in page
