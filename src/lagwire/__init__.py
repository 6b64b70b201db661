"""Work out from time series which variables drive which."""

import lazy_loader

from lagwire.version import VERSION

# The names are listed in __init__.pyi, and imported on first use to keep start-up short.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = VERSION
