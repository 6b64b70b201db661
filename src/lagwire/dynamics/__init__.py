"""What a Boolean model does: its trajectories, attractors and response to knock-outs."""

from lagwire.dynamics.found import Attractor, Attractors
from lagwire.dynamics.screen import knockout_screen
from lagwire.dynamics.search import attractors
from lagwire.dynamics.trajectories import trajectory

__all__ = ["Attractor", "Attractors", "attractors", "knockout_screen", "trajectory"]
