"""How close a network comes to a reference, and how well its rules predict."""

from lagwire.evaluation.dynamics import dynamics_accuracy
from lagwire.evaluation.scoring import Evaluation, evaluate
from lagwire.formats.edge_lists import read_reference

__all__ = ["Evaluation", "dynamics_accuracy", "evaluate", "read_reference"]
