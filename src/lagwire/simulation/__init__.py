"""Data simulated from known networks. Each simulator returns the data and the truth."""

from lagwire.simulation.boolean import and_or, barabasi_albert, boolean
from lagwire.simulation.common import Simulation
from lagwire.simulation.cultures import cultures
from lagwire.simulation.genes import kinetics
from lagwire.simulation.processes import linear, lorenz96, reactions

# Each is a kind of `lagwire simulate`.
SIMULATORS = (barabasi_albert, and_or, boolean, kinetics, cultures, reactions, linear, lorenz96)

__all__ = [
    "SIMULATORS",
    "Simulation",
    "and_or",
    "barabasi_albert",
    "boolean",
    "cultures",
    "kinetics",
    "linear",
    "lorenz96",
    "reactions",
]
