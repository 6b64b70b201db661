"""BoolNet's exhaustive search, for the tests and the benchmark."""

from tests.dynamics.plain import canonical


def script(path, setup=""):
    """R code that prints the search's time, the genes, and each attractor's basin and states."""
    loader = "loadSBML" if path.suffix == ".sbml" else "loadNetwork"
    return f"""net <- suppressWarnings(BoolNet::{loader}("{path}"))
        {setup}
        time <- system.time(found <- BoolNet::getAttractors(net, returnTable = FALSE))
        cat(time[["elapsed"]], net$genes, "\\n")
        for (a in found$attractors) cat(sprintf("%.0f", c(a$basinSize, a$involvedStates)), "\\n")"""


def basins(printed, variables):
    """From what the script printed: each cycle with the size of its basin, and the seconds."""
    (seconds, *genes), *lines = (line.split() for line in printed.splitlines())
    bits = [genes.index(name) for name in variables]
    return {
        canonical([tuple(int(code) >> bit & 1 for bit in bits) for code in codes]): int(size)
        for size, *codes in lines
    }, float(seconds)
