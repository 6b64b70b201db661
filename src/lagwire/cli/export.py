"""`lagwire export`."""

from pathlib import Path

from lagwire.cli.output import Outputs, check_outputs, say, write_outputs
from lagwire.core.model import BooleanModel
from lagwire.errors import InputError
from lagwire.export import output_format
from lagwire.formats import load_any, save_model


def command(result: Path, /, *, output: Outputs = None) -> None:
    """Write a saved result in other formats.

    Parameters
    ----------
    result
        A .json that `lagwire infer` wrote. A .bnet or SBML-qual model converts to the other.
    output
        A file to write. May repeat. The end of its name picks the format: .tsv, .csv, .xlsx,
        .graphml, .sif, .dot, .dream.txt, rankedEdges.csv, .bnet, .sbml, .mat, .json, .html, .png,
        .svg or .pdf.
    """
    if not output:
        raise InputError("Name the file to write, as in: -o network.graphml")
    check_outputs(output, [result])
    saved = load_any(result)
    if isinstance(saved, BooleanModel):
        for path in output:
            save_model(saved, path)
            say(f"Wrote {path}")
        return
    for path in output:
        output_format(path, saved.provenance.method)
    write_outputs(saved, output)
