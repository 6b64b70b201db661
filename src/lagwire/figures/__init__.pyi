from . import style as style
from .curves import precision_recall as precision_recall
from .style import save as save
