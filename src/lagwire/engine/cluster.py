"""The runner's Dask back end."""

import logging
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from typing import Any

from threadpoolctl import threadpool_limits

from lagwire.errors import InputError, import_extra

_MOST_SENDINGS = 10


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A client for the address given. A client, or None, passes through."""
    with _client(scheduler) if isinstance(scheduler, str) else nullcontext(scheduler) as client:
        try:
            yield client
        except Exception as error:
            if client is None or not _is_lost(client, error):
                raise
            raise InputError(
                "The connection to the Dask scheduler was lost. Start it again, and add "
                "`checkpoint=` so that finished work is kept."
            ) from error


def _is_lost(client: Any, error: Exception) -> bool:
    """Dask's error depends on the call that was under way, and may precede the client's notice."""
    from distributed.comm import CommClosedError

    return client.status != "running" or isinstance(error, CommClosedError)


def _client(address: str) -> Any:
    distributed = import_extra("distributed", "dask")
    try:
        return distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, or leave out "
            "`scheduler=` to run on this computer."
        ) from error


def completed(
    client: Any, task: Callable[[Any, Any], Any], shared: Any, chunks: Mapping[int, Any]
) -> Iterator[tuple[int, Any]]:
    """Yield each chunk's number and result as the workers finish it."""
    from distributed import KilledWorker, as_completed

    left = dict(chunks)
    for _ in range(_MOST_SENDINGS):
        if not left:
            return
        if not client.nthreads():
            logging.getLogger("lagwire").info("Waiting for a worker to join the scheduler.")
            client.wait_for_workers(1)
        # Wrapped so that Dask sends the data whole, once to each worker, without looking inside.
        sent = client.scatter(_Parcel(shared), broadcast=True, hash=False)
        futures = client.map(_run, list(left.values()), task=task, parcel=sent, pure=False)
        numbers = dict(zip(futures, left, strict=True))
        try:
            for future in as_completed(futures, loop=client.loop):
                result = future.result()
                del left[numbers[future]]
                yield numbers[future], result
        except CancelledError:
            pass  # Every worker that held the data has died, so they must be sent again.
        except KilledWorker:
            break  # Dask has given up on a chunk that took one worker after another with it.
        finally:
            client.cancel([*futures, sent])
    if left:
        raise InputError(
            "The cluster's workers keep dying. Give them more memory and time, and add "
            "`checkpoint=` so that finished work is kept."
        )


class _Parcel:
    def __init__(self, contents: Any) -> None:
        self.contents = contents


def _run(chunk: Any, *, task: Callable[[Any, Any], Any], parcel: _Parcel) -> Any:
    with threadpool_limits(1, user_api="blas"):
        return task(parcel.contents, chunk)
