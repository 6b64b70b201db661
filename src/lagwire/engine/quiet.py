"""Run methods inside a larger job without their notes reaching the user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quiet_notes() -> Iterator[None]:
    """Keep notes out of the log. Each network still holds its own."""
    logger = logging.getLogger("lagwire.notes")

    def refuse(record: logging.LogRecord) -> bool:
        return False

    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)
