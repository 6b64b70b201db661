"""Published wiring. `A -> B` activates, `A -| B` represses, and `A -- B` has no known sign."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from lagwire.core.minimise import from_table
from lagwire.core.model import BooleanModel

_SIGNS = {"->": 1, "-|": -1, "--": 0}

# Davidich and Bornholdt 2008, PLoS ONE 3: e1672.
FISSION_YEAST = """
    Start -> SK
    SK -| Ste9, Rum1
    Cdc2_Cdc13 -> Cdc25
    Cdc2_Cdc13 -| Ste9, Rum1, Wee1_Mik1
    Ste9 -| Cdc2_Cdc13, Cdc2_Cdc13_active
    Rum1 -| Cdc2_Cdc13, Cdc2_Cdc13_active
    Slp1 -> PP
    Slp1 -| Cdc2_Cdc13, Cdc2_Cdc13_active
    Cdc2_Cdc13_active -> Slp1
    Cdc2_Cdc13_active -| Ste9, Rum1
    Wee1_Mik1 -| Cdc2_Cdc13_active
    Cdc25 -> Cdc2_Cdc13_active
    PP -> Ste9, Rum1, Wee1_Mik1
    PP -| Cdc25
"""

# Li, Long, Lu, Ouyang and Tang 2004, PNAS 101: 4781.
BUDDING_YEAST = """
    Cln3 -> MBF, SBF
    MBF -> Clb5_6
    SBF -> Cln1_2
    Cln1_2 -| Cdh1, Sic1
    Cdh1 -| Clb1_2
    Swi5 -> Sic1
    Cdc20_Cdc14 -> Cdh1, Swi5, Sic1
    Cdc20_Cdc14 -| Clb5_6, Clb1_2
    Clb5_6 -> Clb1_2, Mcm1_SFF
    Clb5_6 -| Cdh1, Sic1
    Sic1 -| Clb5_6, Clb1_2
    Clb1_2 -> Cdc20_Cdc14, Mcm1_SFF
    Clb1_2 -| MBF, SBF, Cdh1, Swi5, Sic1
    Mcm1_SFF -> Swi5, Cdc20_Cdc14, Clb1_2
"""

# Elowitz and Leibler 2000, Nature 403: 335.
REPRESSILATOR = """
    lacI -| tetR
    tetR -| cI
    cI -| lacI
"""

# Cantone et al. 2009, Cell 137: 172. Gal4 and Gal80 act on each other as proteins.
IRMA = """
    CBF1 -> GAL4
    GAL4 -> SWI5
    GAL4 -| GAL80
    SWI5 -> CBF1, GAL80, ASH1
    GAL80 -| GAL4
    ASH1 -| CBF1
"""

# Ronen et al. 2002, PNAS 99: 10555. RecA has the LexA protein cleaved.
SOS = """
    lexA -| uvrD, umuDC, recA, uvrA, uvrY, ruvA, polB
    recA -- lexA
"""

# The MIDER paper's own lists are not public, so the four below are model-reconstructed: B1 to B3
# from its text, and B5 from BioModels entry 9. They have no direction. B1's is the least sure.
GLYCOLYSIS = """
    Citr-I -- Citr-M
    AMP-I -- AMP-M
    F6P -- G6P, F26BP
    F16BP -- F6P, DHAP, Citr-M, AMP-M, F26BP
    Pi -- F16BP, F26BP
"""
ENZYME_CHAIN = """
    X1 -- X8, X2
    X3 -- X2, X4
    X5 -- X4, X6
    X6 -- X7
"""
SMALL_CHAIN = """
    Y -- W, X
    X -- Z
"""
MAPK = """
    MAPKKK activator -- MAPKKK, P-MAPKKK
    MAPKKK inactivator -- MAPKKK, P-MAPKKK
    P-MAPKKK -- MAPKKK, MAPKK, P-MAPKK, PP-MAPKK
    MAPKK-Pase -- MAPKK, P-MAPKK, PP-MAPKK
    P-MAPKK -- MAPKK, PP-MAPKK
    PP-MAPKK -- MAPK, P-MAPK, PP-MAPK
    MAPK-Pase -- MAPK, P-MAPK, PP-MAPK
    P-MAPK -- MAPK, PP-MAPK
"""


def edges(wiring: str) -> pd.DataFrame:
    """One of the wirings above as `source`, `target` and `sign`."""
    rows = [
        (source, target, _SIGNS[arrow])
        for source, arrow, targets in re.findall(r"(\S.*) (-[>|-]) (.*)", wiring)
        for target in targets.split(", ")
    ]
    return pd.DataFrame(rows, columns=["source", "target", "sign"])


def threshold_model(
    wiring: str, decaying: Collection[str], thresholds: Mapping[str, float]
) -> BooleanModel:
    """The rules of both yeast papers.

    A variable turns on if its active activators outnumber its active repressors by more than its
    threshold, and off if by less. At the threshold it keeps its value, unless it is `decaying`.
    """
    table = edges(wiring)
    rules = {}
    for name in table["source"].unique():
        incoming = table[table["target"] == name]
        inputs = [*incoming["source"], name]
        patterns = np.arange(2 ** len(inputs))[:, None] >> np.arange(len(inputs)) & 1
        excess = patterns[:, :-1] @ incoming["sign"].to_numpy() - thresholds.get(name, 0)
        kept = (excess == 0) & (patterns[:, -1] == 1) & (name not in decaying)
        rules[name] = from_table(inputs, ((excess > 0) | kept).astype(np.int64))
    return BooleanModel(rules)
