"""What a perturbation would do, and which one to try next."""

from lagwire.prediction.experiments import next_experiments
from lagwire.prediction.table import predict

__all__ = ["next_experiments", "predict"]
