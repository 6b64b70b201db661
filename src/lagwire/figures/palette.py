"""The colours of the figures and the report: Okabe and Ito's colour-blind-safe set, and greys."""

BLUE = "#0072b2"
VERMILION = "#d55e00"
GREEN = "#009e73"
PURPLE = "#cc79a7"
ORANGE = "#e69f00"
SKY = "#56b4e9"
INK = "#1c2430"
GREY = "#667080"
RULE = "#c5ccd6"
PALE = "#f1f4f8"
# Tints of the green and the orange.
MINT = "#a6ddce"
CREAM = "#fae9c2"

SERIES = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
OF_SIGN = {1: BLUE, -1: VERMILION, 0: GREY}
