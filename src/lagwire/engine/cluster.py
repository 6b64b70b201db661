"""The runner's Dask back end."""

import hashlib
import logging
import pickle
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lagwire.engine.blas import one_blas_thread
from lagwire.errors import InputError, import_extra

_MOST_SENDINGS = 10
_LARGE_BYTES = 100_000


@contextmanager
def connected(scheduler: Any) -> Iterator[Cluster | None]:
    """The cluster at an address or behind a client, for one run. None passes through."""
    with _client(scheduler) if isinstance(scheduler, str) else nullcontext(scheduler) as client:
        cluster = None if client is None else Cluster(client)
        try:
            yield cluster
        except Exception as error:
            if client is None or not _is_lost(client, error):
                raise
            raise InputError(
                "The connection to the Dask scheduler was lost. Start it again, and add "
                "`checkpoint=` so that finished work is kept."
            ) from error
        finally:
            if cluster is not None:
                cluster.release()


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


class Cluster:
    """A Dask client, and the arrays that its workers already hold."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self._held: dict[bytes, Any] = {}
        self._pins: list[Any] = []

    def release(self) -> None:
        """Let the workers drop the data."""
        self._held, self._pins = {}, []

    @property
    def threads(self) -> int:
        return max(1, sum(self.client.nthreads().values()))

    def completed(
        self, task: Callable[[Any, Any], Any], shared: Any, chunks: Mapping[int, Any]
    ) -> Iterator[tuple[int, Any]]:
        """Yield each chunk's number and result as the workers finish it."""
        from distributed import KilledWorker, as_completed

        client, left = self.client, dict(chunks)
        for _ in range(_MOST_SENDINGS):
            if not left:
                return
            if not client.nthreads():
                logging.getLogger("lagwire").info("Waiting for a worker to join the scheduler.")
                client.wait_for_workers(1)
            sent, numbers = self._send(shared), {}
            try:
                for number, chunk in left.items():
                    numbers[client.submit(_run, task, chunk, *sent, pure=False)] = number
                for future in as_completed(numbers, loop=client.loop):
                    result = future.result()
                    del left[numbers[future]]
                    yield numbers[future], result
            except CancelledError:
                self.release()  # Every worker that held the data has died: they must go again.
            except KilledWorker:
                break  # Dask has given up on a chunk that took one worker after another with it.
            finally:
                client.cancel([*numbers, sent[0]])
        if left:
            raise InputError(
                "The cluster's workers keep dying. Give them more memory and time, and add "
                "`checkpoint=` so that finished work is kept."
            )

    def _send(self, shared: Any) -> list[Any]:
        """The futures of a parcel and of its large arrays. Those of the last pass are not resent.

        An array is known by its contents. The workers drop it once a pass has no use for it.
        """
        arrays: list[NDArray[np.uint8]] = []

        def stays_in_parcel(buffer: pickle.PickleBuffer) -> bool:
            is_small = buffer.raw().nbytes < _LARGE_BYTES
            if not is_small:
                arrays.append(np.frombuffer(buffer.raw(), np.uint8))
            return is_small

        parcel = _Parcel(pickle.dumps(shared, 5, buffer_callback=stays_in_parcel))
        digests = [hashlib.sha256(array.data).digest() for array in arrays]
        new = {
            key: each for key, each in zip(digests, arrays, strict=True) if key not in self._held
        }
        first, *rest = self.client.scatter([parcel, *new.values()], broadcast=True, hash=False)
        held = self._held | dict(zip(new, rest, strict=True))
        self._held = {digest: held[digest] for digest in digests}
        # Apart, because the parcel and its pins are cancelled when the pass ends.
        self._pins = self._pinned([first]) + self._pinned(list(self._held.values()))
        return [first, *(held[digest] for digest in digests)]

    def _pinned(self, futures: list[Any]) -> list[Any]:
        """Dask keeps only a copy per waiting task. So one waits for each worker, and never runs."""
        return [
            self.client.submit(len, futures, resources={"lagwire-pin": 1}, pure=False)
            for _ in self.client.nthreads()
        ]


class _Parcel:
    """What a pass shares, pickled without its large arrays. Each worker opens it once."""

    _opening = threading.Lock()

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled
        self._contents: list[Any] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._pickled,)

    def opened(self, arrays: Sequence[NDArray[np.uint8]]) -> Any:
        with self._opening:
            if not self._contents:
                # Copies are aligned and writable, as the compiled kernels expect.
                buffers = [array.copy().data for array in arrays]
                self._contents.append(pickle.loads(self._pickled, buffers=buffers))
        return self._contents[0]


def _run(
    task: Callable[[Any, Any], Any], chunk: Any, parcel: _Parcel, *arrays: NDArray[np.uint8]
) -> Any:
    with one_blas_thread():
        return task(parcel.opened(arrays), chunk)
