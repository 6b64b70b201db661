"""What the XML formats share."""

import re

SBML = "http://www.sbml.org/sbml/level3/version1/core"
QUAL = "http://www.sbml.org/sbml/level3/version1/qual/version1"
MATHML = "http://www.w3.org/1998/Math/MathML"
# The namespace of the annotation that holds a variable's original name.
LAGWIRE = "urn:lagwire:names"

# Characters that XML cannot hold, even escaped.
FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
