"""The file formats of results and models. To add one, write its file and list it here."""

from __future__ import annotations

import os
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lagwire import methods
from lagwire.atomic import check_writable, whole_file
from lagwire.errors import InputError
from lagwire.options import as_path

if TYPE_CHECKING:
    from lagwire.core.model import BooleanModel
    from lagwire.core.network import Network

T = TypeVar("T")


class Format(NamedTuple):
    # A function of a network and a path, imported only when it is needed.
    writer: str
    # Whether the writer takes the network's Boolean model in place of the network.
    needs_rules: bool = False
    # What the writer asks of `Network.derive`, which not every method offers.
    derives: str | None = None


# By the end of the file's name, in any letter case. The first match wins.
FORMATS = {
    ".dream.txt": Format("lagwire.formats.rankings:write_dream"),
    "rankedEdges.csv": Format("lagwire.formats.rankings:write_beeline"),
    ".tsv": Format("lagwire.formats.tables:write_edges"),
    ".csv": Format("lagwire.formats.tables:write_edges"),
    ".xlsx": Format("lagwire.formats.tables:write_edges"),
    ".json": Format("lagwire.formats.result:write"),
    ".graphml": Format("lagwire.formats.graphs:write_graphml"),
    ".sif": Format("lagwire.formats.graphs:write_sif"),
    ".dot": Format("lagwire.formats.graphs:write_dot"),
    ".bnet": Format("lagwire.formats.bnet:write", needs_rules=True),
    ".sbml": Format("lagwire.formats.sbml_writer:write", needs_rules=True),
    ".mat": Format("lagwire.formats.toolbox:write", derives="toolbox"),
    ".html": Format("lagwire.report:write"),
    ".png": Format("lagwire.figures:write"),
    ".svg": Format("lagwire.figures:write"),
    ".pdf": Format("lagwire.figures:write"),
}

MODEL_READERS = {
    ".bnet": "lagwire.formats.bnet:read",
    ".bn": "lagwire.formats.bnet:read",
    ".txt": "lagwire.formats.bnet:read",
    ".sbml": "lagwire.formats.sbml_reader:read",
    ".xml": "lagwire.formats.sbml_reader:read",
    ".json": "lagwire.formats.result:read",
}


def by_ending(path: Path, choices: Mapping[str, T], kind: str) -> T:
    """The choice that the end of a file's name stands for."""
    for ending, found in choices.items():
        if path.name.lower().endswith(ending.lower()):
            return found
    raise InputError(f"The name {path} stands for no known {kind}. End it in {', '.join(choices)}.")


def output_format(path: Path, method: str | None = None) -> Format:
    """The format that a path asks for. Refuses one that could not be written from the method."""
    check_writable(path)
    found = by_ending(path, FORMATS, "format")
    if found.derives and method and found.derives not in methods.get(method).record.derived:
        raise InputError(
            f"{path} would hold the MIDER toolbox's matrices, which {method} does not compute. "
            "Infer with --method mider, or choose another format."
        )
    return found


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network, whole or not at all, in the format that the extension names."""
    wanted = output_format(as_path(path), network.provenance.method)
    _write(wanted, model_of(network) if wanted.needs_rules else network, Path(path))


def save_model(model: BooleanModel | Network, path: str | os.PathLike[str]) -> None:
    """Write a Boolean model as `.bnet` or as SBML-qual (`.sbml`)."""
    choices = {ending: found for ending, found in FORMATS.items() if found.needs_rules}
    _write(by_ending(as_path(path), choices, "model format"), model_of(model), Path(path))


def _write(wanted: Format, content: Network | BooleanModel, path: Path) -> None:
    with whole_file(path) as draft:
        pkgutil.resolve_name(wanted.writer)(content, draft)


def load(path: str | os.PathLike[str]) -> Network:
    """Open a result that was saved as `.json`."""
    from lagwire.formats.result import read

    return read(as_path(path))


def read_model(path: str | os.PathLike[str]) -> BooleanModel:
    """Read a Boolean model from `.bnet`, SBML-qual (`.sbml`, `.xml`) or a saved `.json` result."""
    return model_of(load_any(as_path(path)))


def load_any(path: Path) -> BooleanModel | Network:
    """Open a model's file or a saved result."""
    reader = by_ending(path, MODEL_READERS, "format of a saved result or a model")
    content: BooleanModel | Network = pkgutil.resolve_name(reader)(path)
    return content


def model_of(source: BooleanModel | Network) -> BooleanModel:
    """The model itself, or a network's rules."""
    from lagwire.core.model import BooleanModel
    from lagwire.core.network import Network

    if isinstance(source, BooleanModel):
        return source
    if not isinstance(source, Network):
        raise InputError("Give a Network or a BooleanModel. lagwire.read_model(path) opens a file.")
    if source.model is None:
        raise InputError(
            f"This needs Boolean rules, and {source.provenance.method} gives none. "
            "Infer with --rules, or in Python add them with lagwire.fit_rules(network)."
        )
    return source.model
