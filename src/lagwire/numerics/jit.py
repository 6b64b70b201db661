"""The one way that lagwire compiles a function."""

import hashlib
import inspect
import logging
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.core import caching, event
from numba.core.runtime import rtsys

# Enough freedom for sums to vectorise. NaN and infinity keep their meaning.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code for later runs."""
    return _compile(function, fastmath=False)


def vector_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` whose floating-point sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath=_REORDER)


def lean_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` that neither makes nor returns arrays, and so counts no references.

    Counting is atomic, and costs a small kernel that is given many arrays as much as its work.
    """
    return _compile(function, _nrt=False)


def lean_vector_kernel[F: Callable[..., Any]](function: F) -> F:
    """Both a `lean_kernel` and a `vector_kernel`."""
    return _compile(function, fastmath=_REORDER, _nrt=False)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A piece of other kernels. It may take a kernel as an argument, and they still cache."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))


def _compile[F: Callable[..., Any]](function: F, **options: Any) -> F:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if numba.config.DISABLE_JIT:
        return function
    shared = numba.config.CACHE_DIR
    root = shared or platformdirs.user_cache_dir("lagwire")
    numba.config.CACHE_DIR = os.fspath(Path(root, _stamp(function.__module__)))
    try:
        # Without any writable folder, each run compiles afresh.
        with suppress(RuntimeError):
            compiled._cache = _Cache(function)
    finally:
        numba.config.CACHE_DIR = shared
    return cast(F, compiled)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged or unwritable one costs only a compilation."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own would first import its whole compiler: a fifth of a small run.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()  # An empty index, so that the new code replaces the damaged.
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):  # Saving reads the index too, which may be beyond repair.
            super().save_overload(*arguments)


def _stamp(module_name: str) -> str:
    """Digest a module and all of this package that it imports: Numba misses edits to those."""
    package = __name__.partition(".")[0]
    reached, waiting = set(), {module_name}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= _imports(name, package) - reached
    return hashlib.sha256(b"".join(map(_source, sorted(reached)))).hexdigest()[:16]


@cache
def _source(module_name: str) -> bytes:
    return Path(inspect.getfile(sys.modules[module_name])).read_bytes()


@cache
def _imports(module_name: str, package: str) -> set[str]:
    """Read from the source, since an imported constant does not say where it came from."""
    pattern = rf"^from ({package}[\w.]*) import (\([^)]*\)|.*)"
    found = set()
    for module, names in re.findall(pattern, _source(module_name).decode(), re.MULTILINE):
        found |= {module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))}
    return {name for name in found if name in sys.modules}


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].__module__.startswith("lagwire"):
            self.announced = True
            logging.getLogger("lagwire").info("Compiling for this computer; later runs skip this.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
