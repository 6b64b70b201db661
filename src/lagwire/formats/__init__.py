"""The file formats of results. To add one, write its file and list it here."""

from __future__ import annotations

import os
import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lagwire.atomic import check_writable, whole_file
from lagwire.errors import InputError

if TYPE_CHECKING:
    from lagwire.core.network import Network


class Format(NamedTuple):
    # A function of a network and a path, imported only when it is needed.
    writer: str
    needs_rules: bool = False


# By the end of the file's name, in lower case. The first match wins.
FORMATS = {
    ".tsv": Format("lagwire.formats.tables:write_tsv"),
    ".json": Format("lagwire.formats.result:write"),
    ".bnet": Format("lagwire.formats.bnet:write", needs_rules=True),
    ".html": Format("lagwire.report:write"),
    ".png": Format("lagwire.figures:write"),
    ".svg": Format("lagwire.figures:write"),
    ".pdf": Format("lagwire.figures:write"),
}


def output_format(path: Path) -> Format:
    """The format that a path asks for. Refuses a path that could not be written."""
    check_writable(path)
    for ending, found in FORMATS.items():
        if path.name.lower().endswith(ending):
            return found
    raise InputError(f"The name {path} asks for no known format. End it in {', '.join(FORMATS)}.")


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network, whole or not at all, in the format that the extension names."""
    wanted = output_format(Path(path))
    if wanted.needs_rules and network.model is None:
        raise InputError(
            f"{path} needs Boolean rules, and {network.provenance.method} gives none. "
            "Add them with lagwire.fit_rules(network)."
        )
    with whole_file(Path(path)) as draft:
        pkgutil.resolve_name(wanted.writer)(network, draft)


def load(path: str | os.PathLike[str]) -> Network:
    """Open a result that was saved as `.json`."""
    from lagwire.formats.result import read

    return read(Path(path))
