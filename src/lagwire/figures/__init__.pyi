from . import style as style
from .curves import precision_recall as precision_recall
from .style import save as save
from .wiring import network as network
from .wiring import write as write
