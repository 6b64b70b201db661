"""What a Boolean model does: its trajectories, attractors and response to knock-outs."""

from lagwire.dynamics.trajectories import trajectory

__all__ = ["trajectory"]
