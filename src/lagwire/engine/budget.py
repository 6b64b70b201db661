"""Say what a job will cost, and refuse one that cannot finish."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from lagwire.errors import InputError
from lagwire.memory import free_memory

LONGEST_SECONDS = 3600
_WORTH_SAYING_SECONDS = 5
_GIB = 2**30
# What even the smallest run spends on its tables and threads, which no method's estimate counts.
_SECONDS_PER_RUN = 0.02
_runs = ContextVar("runs", default=1)


class TooCostly(InputError):
    """The refusal of a job for its cost."""


@contextmanager
def counted_as(runs: int) -> Iterator[None]:
    """Make the run inside state the cost of so many: all the resamples, or 0 once that is said."""
    token = _runs.set(runs)
    try:
        yield
    finally:
        _runs.reset(token)


def check(seconds: float, memory: float, remedy: str, *, force: bool) -> None:
    """Announce a long job. Unless forced, refuse one that takes hours or outgrows the memory."""
    runs = _runs.get()
    seconds = runs * (seconds + _SECONDS_PER_RUN)
    if runs > 1 and seconds > LONGEST_SECONDS:
        remedy = "Ask for fewer resamples"
    cost = f"about {_duration(seconds)} and {max(memory / _GIB, 0.1):,.1f} GiB of memory"
    free = free_memory()
    if not force and (memory > free or seconds > LONGEST_SECONDS):
        shortage = f", and only {free / _GIB:,.1f} GiB is free" if memory > free else ""
        raise TooCostly(
            f"This would take {cost}{shortage}. {remedy}, or add `force=True` to run it."
        )
    if seconds > _WORTH_SAYING_SECONDS:
        logging.getLogger("lagwire").info("This will take %s.", cost)


def _duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
