"""Fixed points of any number of variables, by a SAT solver."""

import numpy as np

from lagwire.arrays import Flags
from lagwire.dynamics.circuit import Circuit
from lagwire.dynamics.limits import Limits
from lagwire.errors import import_extra

_PROPAGATIONS_AT_ONCE = 300_000


def fixed_points(circuit: Circuit, limits: Limits) -> tuple[list[Flags], bool]:
    """The fixed points found within the limits, and whether there are no others."""
    count = len(circuit.outputs)
    found: list[Flags] = []
    solvers = import_extra("pysat.solvers", "sat")
    if not limits.seconds_left:
        return found, False
    with solvers.Minisat22(_clauses(circuit)) as solver:
        while limits.seconds_left:
            solver.prop_budget(_PROPAGATIONS_AT_ONCE)
            # Expecting an interrupt keeps the solver's own handler away from Ctrl-C.
            satisfiable = solver.solve_limited(expect_interrupt=True)
            if satisfiable is False:
                return found, True
            if satisfiable:
                if len(found) == limits.attractors:
                    break
                values = np.array(solver.get_model()[1 : count + 1])
                found.append(values > 0)
                solver.add_clause((-values).tolist())
    return found, False


def _clauses(circuit: Circuit) -> list[list[int]]:
    """Say that each gate is the AND of its wires, and each variable equals its next value."""
    # The solver numbers the nodes from 1, and negates with a minus sign.
    pairs, following = (((wires >> 1) + 1) * (1 - 2 * (wires & 1)) for wires in circuit)
    clauses = [[-1]]
    for variable, value in enumerate(following.tolist(), 2):
        clauses += [[-variable, value], [variable, -value]]
    for gate, (left, right) in enumerate(pairs.tolist(), len(following) + 2):
        clauses += [[-gate, left], [-gate, right], [gate, -left, -right]]
    # The solver reports no value for a variable past the last one that it has met.
    return [*clauses, [circuit.nodes + 1]]
