import re
from dataclasses import replace

import numpy as np
import pandas as pd

import lagwire
from lagwire.report import summary
from lagwire.report.attractors import settling
from tests.figures.looking import wording
from tests.figures.networks import on_request, planted, with_prior


def test_the_summary_counts_signs_and_expected_errors():
    edges = pd.DataFrame(
        {
            "source": list("AAABC"),
            "target": list("BCDCD"),
            "score": [0.95, 0.6, 0.6, 0.55, 0.4],
            "selected": [True] * 4 + [False],
            "sign": [1, 1, -1, 0, 1],
        }
    )
    assert summary.findings(replace(planted(list("ABCD")), edges=edges)) == [
        "The method posterior finds 4 edges among 4 variables: "
        "2 activating, 1 inhibiting, 1 of unknown sign.",
        "The probability is over 0.9 for 1 of them. "
        "If the probabilities hold, expect about 1 false edge.",
    ]


def test_the_notes_the_gaps_and_the_rules_worth_are_told():
    network = planted(4)
    values = network.data.values.copy()
    values[:21, :2] = np.nan
    data = network.data.replace(values=values, notes=["Replicates are averaged."])
    rules = pd.DataFrame({"held_out_accuracy": [0.9, 0.7], "unchanged_accuracy": [0.5, 0.7]})
    network = replace(network, data=data, notes=("Too few.",), details={"rules": rules})
    assert summary.about_data(network) == [
        "The data are measurements at 42 time points in 2 series, 10 min apart.",
        "Replicates are averaged.",
        "Of the values, 25% are missing.",
    ]
    assert summary.limits(network)[:-1] == ["Too few."]
    assert summary.limits(on_request(network))[1] == (
        "The on/off rules predict 80% of the steps that they were not fitted to. "
        "Guessing that nothing changes predicts 60%."
    )


def test_the_page_leads_with_what_recurs():
    def standing(**checks):
        return summary.standing(replace(planted(4), details={"validation": checks}))

    assert standing(delayed_found=40, delayed_recur=10).startswith("25% of the delayed effects")
    assert "too little to cross-check" in standing(delayed_found=1, delayed_recur=1)
    assert "same-time" not in standing(same_time_found=500, same_time_recur=400)
    assert "not been cross-checked" in standing()


def test_assumed_edges_are_no_findings():
    network = with_prior()
    said = " ".join(summary.findings(network))
    assert "finds 2 edges" in said
    assert "The prior lists 1 of them" in said
    assert summary.standing(replace(network, edges=network.edges[:1])).endswith("no edge.")


def test_an_empty_result_advises_only_what_was_not_tried():
    network = planted(4, rules=False)
    assert not summary.next_steps(network)
    network = replace(network, edges=network.edges.assign(selected=False))
    assert "--regulators" in " ".join(summary.next_steps(network))
    network.provenance.options["regulators"] = ["G1"]
    assert "--regulators" not in " ".join(summary.next_steps(network))


def test_an_example_is_called_simulated():
    network = lagwire.clr("example:irma")
    assert summary.title(network, ["example:irma"]) == "Network from the simulated example irma"
    assert "measurements" not in " ".join(summary.about_data(network))
    assert "(simulated example)" in wording(lagwire.figures.network(network))


def test_the_attractors_advise_no_option_that_infer_lacks():
    network = planted(14, method="mibni")
    frozen = lagwire.BooleanModel({name: name for name in network.variables})
    advice = " ".join(settling(replace(network, model=frozen, details={}))["notes"])
    assert "lagwire attractors" in advice
    assert not re.search("--|`", advice)


def test_a_long_series_stays_small(tmp_path):
    planted(50, lengths=[100_000], rules=False).save(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 1e6
