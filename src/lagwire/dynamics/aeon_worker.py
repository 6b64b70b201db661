"""A script that runs AEON in a process of its own, which can be stopped at any point.

It reads a request as JSON, and prints each attractor as a line of JSON as soon as it is known.
"""

import faulthandler
import json
import sys
from itertools import islice
from typing import Any

import biodivine_aeon as aeon


def main() -> None:
    request = json.load(sys.stdin)
    # Ends this process even if the one that should stop it has been killed.
    faulthandler.dump_traceback_later(request["seconds"] + 1, exit=True)
    aeon.LOG_LEVEL = aeon.LOG_NOTHING
    names = request["names"]
    # Otherwise AEON refuses a rule that names a regulator without effect.
    network = aeon.BooleanNetwork.from_bnet(request["bnet"]).remove_regulation_constraints()
    graph = aeon.AsynchronousGraph(network)

    def report(states: Any, size: int, activity: Any = None) -> None:
        listed = islice(states, request["states"])
        rows = ["".join(["01"[on] for on in state.values()]) for state in listed]
        print(json.dumps({"states": rows, "size": hex(size), "activity": activity}), flush=True)

    # Fixed points are quick to find, so a search that is cut short still has them.
    fixed = aeon.FixedPoints.symbolic(graph)
    for state in islice(fixed.vertices(), request["attractors"]):
        report([state], 1)
    if (wanted := request["attractors"] - fixed.cardinality()) <= 0:
        return
    candidates = aeon.Attractors.transition_guided_reduction(graph)
    candidates = candidates.minus(aeon.Reachability.reach_bwd(graph.restrict(candidates), fixed))
    if not candidates.is_empty():
        for found in aeon.Attractors.xie_beerel(
            {"graph": graph, "solution_count": wanted}, candidates
        ):
            size = found.cardinality()
            on = (found.intersect(graph.mk_subspace({name: True})) for name in names)
            report(found.vertices(), size, [part.cardinality() / size for part in on])


if __name__ == "__main__":
    main()
