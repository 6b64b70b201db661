"""The families of terms. To add one, write its class and list it here."""

from lagwire.methods.posterior.continuous.families.base import Family
from lagwire.methods.posterior.continuous.families.own import Intercept, OwnChanges, OwnLevel
from lagwire.methods.posterior.continuous.families.regulators import (
    Contemporaneous,
    Products,
    Regulators,
)
from lagwire.methods.posterior.continuous.families.shared import Programmes, SharedCourse
from lagwire.methods.posterior.continuous.families.unrecorded import HiddenInputs, Trends

# Those that are in every model come first.
FIXED: tuple[type[Family], ...] = (Intercept, OwnLevel)
_EDGES = (Regulators, Products, Contemporaneous)
_RIVALS = (OwnChanges, Trends, HiddenInputs, SharedCourse, Programmes)
FAMILIES: tuple[type[Family], ...] = (*FIXED, *_EDGES, *_RIVALS)
