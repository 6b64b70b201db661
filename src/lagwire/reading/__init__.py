"""Read time series as people have them.

`sources` leads each kind of source through the stages `tables`, `declared`, `samples` and
`series`. Each stage imports only from those before it, and from `text`.
"""

import logging
from typing import Any

from lagwire.core.series import TimeSeries
from lagwire.reading.options import Options, recorded, with_keywords
from lagwire.reading.series.additions import with_additions
from lagwire.reading.sources import read_source
from lagwire.reading.tables import limits
from lagwire.reading.tables.files import read_text
from lagwire.reading.tables.side import read_names, read_table
from lagwire.reading.text import cells

__all__ = ["cells", "limits", "read", "read_names", "read_table", "read_text"]


@with_keywords(Options)
def read(source: Any, options: Options) -> TimeSeries:
    """Read time series. Most tables need no options, and a message names any that is needed.

    Parameters
    ----------
    source
        A path, `-` for standard input, `example:NAME`, a DataFrame, an array (time in rows) or
        AnnData. A list or a dict of these gives several series.
    """
    data = with_additions(read_source(source, options), options)
    is_new = not isinstance(source, TimeSeries)
    for note in data.notes[0 if is_new else len(source.notes) :]:
        logging.getLogger("lagwire.notes").warning("%s", note)
    layout = {**data.layout, "read_options": recorded(vars(options))}
    return data.replace(layout=layout) if is_new else data
