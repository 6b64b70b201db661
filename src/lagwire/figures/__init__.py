"""Figures of a result. Each function returns a Matplotlib figure, and leaves pyplot alone."""

import lazy_loader

# The names are listed in __init__.pyi. The report shares the layout, without loading Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
