"""The largest inputs that are read. Anything past them is refused before it fills the memory."""

from lagwire.errors import InputError

MOST_BYTES = 2**31
MOST_SIDE_BYTES = 2**28
MOST_WORKBOOK_BYTES = 2**29
MOST_LINES = 20_000_000
LONGEST_LINE = 2**24
MOST_COLUMNS = 500_000
MOST_CELLS = 250_000_000

_REMEDY = "Keep only the variables and samples that you need, and try again."
# Below this, asking the system about its memory costs more than the table does.
_FEW_BYTES = 2**24


def check(name: str, amount: int, limit: int, unit: str) -> None:
    """Refuse an amount past its limit."""
    if amount > limit:
        raise InputError(f"{name} is past the limit of {limit:,} {unit}. {_REMEDY}")


def check_cells(name: str, cells: int, bytes_each: int = 24) -> None:
    """Refuse a table with too many cells, or with more than the free memory can take."""
    check(name, cells, MOST_CELLS, "cells")
    if (needed := cells * bytes_each) > _FEW_BYTES:
        from lagwire.memory import free_memory

        if needed > (free := free_memory()):
            raise InputError(
                f"{name} has {cells:,} cells, which take about {needed / 2**30:.1f} GiB to read, "
                f"and {free / 2**30:.1f} GiB is free. {_REMEDY}"
            )
