"""A named table, with what is known of the network behind it."""

from dataclasses import dataclass

import pandas as pd

from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries


@dataclass(frozen=True, eq=False)
class Dataset:
    """Data, their reference network and their origin.

    Attributes
    ----------
    data
        The series.
    truth
        The reference: `source`, `target` and `sign`. Empty where none is known.
    credit
        Whose data or model these are, and what was done to them.
    model
        The true rules, for Boolean data.
    """

    data: TimeSeries
    truth: pd.DataFrame
    credit: str
    model: BooleanModel | None = None
