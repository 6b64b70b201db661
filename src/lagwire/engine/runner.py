"""Spread chunks of work over threads or a cluster, with progress and checkpoints."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import dataclass

import proclimits

from lagwire.engine.blas import one_blas_thread
from lagwire.engine.checkpoint import Checkpoint
from lagwire.engine.cluster import Cluster


def available_cores() -> int:
    """The cores that this process may use, which a batch system or a container may have limited."""
    cores = os.process_cpu_count() or 1
    return min(cores, math.ceil(proclimits.get_cpu_limit() or cores))


@dataclass(frozen=True)
class Runner:
    """Where work runs: on `threads` here, or on a Dask `cluster`."""

    threads: int
    cluster: Cluster | None = None
    checkpoint: Checkpoint | None = None

    @property
    def workers(self) -> int:
        """How many chunks run at once."""
        return self.cluster.threads if self.cluster else self.threads

    def map[Shared, Chunk, Result](
        self,
        task: Callable[[Shared, Chunk], Result],
        shared: Shared,
        chunks: Sequence[Chunk],
        label: str,
    ) -> list[Result]:
        """Return `task(shared, chunk)` for each chunk, in order. One failure fails them all."""
        stage = self.checkpoint.next_stage() if self.checkpoint else None
        results: dict[int, Result] = stage.load() if stage else {}
        left = {number: chunk for number, chunk in enumerate(chunks) if number not in results}
        with (
            _progress(label, len(results), len(chunks)) as advance,
            closing(self._completed(task, shared, left)) as completed,  # type: ignore[type-var]
        ):
            for number, result in completed:
                results[number] = result
                if stage:
                    stage.save(number, result)
                advance()
        return [results[number] for number in range(len(chunks))]

    def _completed[Shared, Chunk, Result](
        self, task: Callable[[Shared, Chunk], Result], shared: Shared, chunks: Mapping[int, Chunk]
    ) -> Iterator[tuple[int, Result]]:
        if self.cluster:
            yield from self.cluster.completed(task, shared, chunks)
            return
        # Even one job runs off the main thread, which stays free to answer Ctrl-C.
        pool = ThreadPoolExecutor(self.threads, thread_name_prefix="lagwire")
        try:
            with one_blas_thread():
                numbers = {pool.submit(task, shared, chunks[n]): n for n in chunks}
                for future in as_completed(numbers):
                    yield numbers[future], future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _progress(label: str, done: int, total: int) -> Iterator[Callable[[], None]]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(label, total=total, completed=done)
        yield lambda: progress.advance(bar)
