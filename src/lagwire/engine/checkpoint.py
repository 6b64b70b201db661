"""Finished chunks, kept on disk so that a killed run can resume."""

import io
import itertools
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lagwire.atomic import whole_file
from lagwire.errors import InputError

_IDENTITY = "lagwire-checkpoint.txt"
# All that a pickled array or NumPy scalar refers to.
_NUMPY_PARTS = {
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
}


class Checkpoint:
    """A folder that belongs to one run, identified by a digest of its data and options."""

    def __init__(self, folder: Path, digest: str) -> None:
        self._folder = folder
        self._stages = itertools.count()
        identity = folder / _IDENTITY
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if not identity.exists():
                with whole_file(identity) as draft:
                    draft.write_text(digest)
        except OSError as error:
            raise InputError(
                f"Cannot keep a checkpoint in {folder}: {error.strerror}. Choose another folder."
            ) from error
        if identity.read_text() != digest:
            raise InputError(
                f"The checkpoint in {folder} comes from other data, other options or another "
                "version of lagwire. Choose another folder, or delete that one."
            )

    def next_stage(self) -> Stage:
        """The chunks of the run's next pass over its work."""
        return Stage(self._folder, f"stage{next(self._stages)}")


@dataclass(frozen=True)
class Stage:
    folder: Path
    name: str

    def save(self, number: int, result: Any) -> None:
        with whole_file(self.folder / f"{self.name}-{number}.chunk") as draft:
            draft.write_bytes(pickle.dumps(result, protocol=4))

    def load(self) -> dict[int, Any]:
        files = self.folder.glob(f"{self.name}-*.chunk")
        return {int(file.stem.rpartition("-")[2]): _read(file) for file in files}


class _ArraysOnly(pickle.Unpickler):
    """Loads arrays in plain containers and nothing else, so a checkpoint cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _NUMPY_PARTS:
            raise pickle.UnpicklingError(f"it holds a {name}")
        return super().find_class(module, name)


def _read(file: Path) -> Any:
    try:
        return _ArraysOnly(io.BytesIO(file.read_bytes())).load()
    except (pickle.UnpicklingError, EOFError, ValueError) as error:
        raise InputError(f"{file} is damaged ({error}). Delete it, and run again.") from error
