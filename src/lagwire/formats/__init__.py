"""The files that hold results and models. `lagwire.export` lists all that can be written."""

import os
import pkgutil
from collections.abc import Mapping
from pathlib import Path

from lagwire.atomic import whole_file
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network, model_of
from lagwire.errors import InputError
from lagwire.options import as_path
from lagwire.reading.tables.files import refuse_foreign

# By the end of the file's name. Each function is imported only when it is needed.
MODEL_WRITERS = {
    ".bnet": "lagwire.formats.bnet:write",
    ".sbml": "lagwire.formats.sbml_writer:write",
}
MODEL_READERS = {
    ".bnet": "lagwire.formats.bnet:read",
    ".bn": "lagwire.formats.bnet:read",
    ".txt": "lagwire.formats.bnet:read",
    ".booleannet": "lagwire.formats.bnet:read",
    ".sbml": "lagwire.formats.sbml_reader:read",
    ".xml": "lagwire.formats.sbml_reader:read",
    ".json": "lagwire.formats.result:read",
}


def by_ending[T](path: Path, choices: Mapping[str, T], kind: str) -> T:
    """The choice that the end of a file's name stands for."""
    for ending, found in choices.items():
        if path.name.lower().endswith(ending.lower()):
            return found
    raise InputError(f"The name {path} stands for no known {kind}. End it in {', '.join(choices)}.")


def save_model(model: BooleanModel | Network, path: str | os.PathLike[str]) -> None:
    """Write a Boolean model as `.bnet` or as SBML-qual (`.sbml`)."""
    writer = by_ending(as_path(path), MODEL_WRITERS, "model format")
    with whole_file(Path(path)) as draft:
        pkgutil.resolve_name(writer)(model_of(model), draft)


def load(path: str | os.PathLike[str]) -> Network:
    """Open a result that was saved as `.json`."""
    from lagwire.formats.result import read

    return read(as_path(path))


def read_model(path: str | os.PathLike[str]) -> BooleanModel:
    """Read a Boolean model from `.bnet`, SBML-qual (`.sbml`, `.xml`) or a saved `.json` result."""
    return model_of(load_any(as_path(path)))


def load_any(path: Path) -> BooleanModel | Network:
    """Open a model's file or a saved result."""
    refuse_foreign(str(path))
    reader = by_ending(path, MODEL_READERS, "format of a saved result or a model")
    content: BooleanModel | Network = pkgutil.resolve_name(reader)(path)
    return content
