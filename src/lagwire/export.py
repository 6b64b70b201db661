"""Every format that a result can be written in. To add one, write its file and list it here."""

import os
import pkgutil
from pathlib import Path
from typing import NamedTuple

from lagwire import methods
from lagwire.atomic import check_writable, whole_file
from lagwire.core.network import Network, model_of
from lagwire.errors import InputError
from lagwire.formats import MODEL_WRITERS, by_ending
from lagwire.options import as_path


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
    **{ending: Format(writer, needs_rules=True) for ending, writer in MODEL_WRITERS.items()},
    ".mat": Format("lagwire.formats.toolbox:write", derives="toolbox"),
    ".html": Format("lagwire.report:write"),
    ".png": Format("lagwire.figures:write"),
    ".svg": Format("lagwire.figures:write"),
    ".pdf": Format("lagwire.figures:write"),
}


def output_format(path: Path, method: str | None = None) -> Format:
    """The format that a path asks for. Refuses one that could not be written from the method."""
    check_writable(path)
    found = by_ending(path, FORMATS, "format")
    if found.derives and method and found.derives not in methods.get(method).record.derived:
        raise InputError(
            f"{path} would hold the MIDER toolbox's matrices, which {method} does not compute. "
            "Infer with `method='mider'`, or choose another format."
        )
    return found


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Write a network, whole or not at all, in the format that the extension names."""
    wanted = output_format(as_path(path), network.provenance.method)
    content = model_of(network) if wanted.needs_rules else network
    with whole_file(Path(path)) as draft:
        pkgutil.resolve_name(wanted.writer)(content, draft)
