"""What each of `posterior`'s corrections pays, by switching it off. Name parts to run those."""

import sys
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from sklearn.metrics import log_loss

import lagwire
from benchmarks import measured
from benchmarks.posterior import SIMULATED
from benchmarks.tables import header, row
from lagwire.engine.quiet import quiet_notes
from lagwire.methods.posterior import variant
from lagwire.methods.posterior.continuous import edges
from lagwire.methods.posterior.settings import Hyperparameters

CORRECTIONS = {
    "calibration_exponent": 1,
    "misfit": 0,
    "likelihood_power": 1,
    "hub_evidence_weight": 1,
    "hub_discount": 1,
}
ROWS = (
    *("DREAM4 size 100", "DREAM4 size 10", "DREAM3 size 50", "E. coli 32, nine series"),
    *("Kinetics, 40 genes, inputs end at 70%", "Lorenz-96, 20 x 250"),
)
CHOICES = [
    {},
    {"spectrum_cap": (0.0, 1.0)},
    {"spectrum_cap": (0.2, 1.0)},
    {"linked_correlation": (0.3, 6)},
    {"linked_correlation": (0.5, 6)},
    {"regulon_passes": 0},
    {"lead_weight": 0.0},
    {"lead_weight": 0.5},
    {"direction_pseudocount": 0.3},
    {"fast_residual": (0.1, 4)},
    {"widespread_residual": (0.12, 6)},
]


def corrections():
    header("Changed", "AUPR", "MCC", "Log loss", "Precision")
    pairs = [pair for label in ROWS for pair in SIMULATED[label]()[:3]]
    for changes in ({}, *({name: value} for name, value in CORRECTIONS.items())):
        method, scores = variant(Hyperparameters(**changes)), []
        for data, truth in pairs:
            network = method(data)
            found = lagwire.evaluate(network, truth)
            table = network.edges.merge(
                truth[["source", "target"]].drop_duplicates(), "left", indicator=True
            )
            loss = log_loss(table["_merge"] == "both", table["score"].clip(1e-4, 1 - 1e-4))
            scores.append([found["aupr"], found["mcc"], loss, found["precision"]])
        row(changes or "nothing", *np.nanmean(scores, axis=0), digits=4)


def leaving_one_out():
    """Choose among `CHOICES` on seven measured sets, and score the eighth."""
    scores, regress = [{} for _ in CHOICES], edges.regress
    for own in map(measured.study, measured.SETS[:-1]):
        fitted = []

        def once(problem, fitted=fitted):
            """No choice touches the regression, which is most of the work."""
            fitted[:] = fitted or [regress(problem)]
            return replace(
                fitted[0], prepared=replace(fitted[0].prepared, settings=problem.settings)
            )

        with patch.object(edges, "regress", once):
            for changes, found in zip(CHOICES, scores, strict=True):
                network = own.infer(variant(Hyperparameters(**changes)))
                found[own.name] = own.score(own.matrix(network.edges))
    header("Changed", "Lift", "HPN")
    for changes, found in zip(CHOICES, scores, strict=True):
        hpn = np.mean([found[name] for name in measured.WITH_DESCENDANTS])
        row(changes or "nothing", measured.lift(found), hpn)
    held_out = {
        name: max(scores, key=lambda own: measured.lift({n: own[n] for n in own if n != name}))[
            name
        ]
        for name in measured.WITH_EDGES
    }
    print(f"\nLift with each set left out of the choice: {measured.lift(held_out):.2f}")


if __name__ == "__main__":
    with quiet_notes():
        for part in (corrections, leaving_one_out):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
