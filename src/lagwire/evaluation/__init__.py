"""How close a network comes to a reference, and how well its rules predict."""

from lagwire.evaluation.dynamics import dynamics_accuracy
from lagwire.evaluation.edge_lists import read_reference
from lagwire.evaluation.scoring import Evaluation, evaluate

__all__ = ["Evaluation", "dynamics_accuracy", "evaluate", "read_reference"]
