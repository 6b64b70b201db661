"""The papers' experiments and the leaderboard. Each is a function from `Settings` to `Findings`."""

from lagwire.experiments import leaderboard, mibni, mider
from lagwire.experiments.findings import Findings
from lagwire.experiments.trials import Settings

__all__ = ["EXPERIMENTS", "Findings", "Settings"]

EXPERIMENTS = {"mibni": mibni.run, "mider": mider.run, "leaderboard": leaderboard.run}
