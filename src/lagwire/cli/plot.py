"""`lagwire plot`."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter
from matplotlib.figure import Figure

import lagwire
from lagwire import figures
from lagwire.cli.output import refuse_overwriting, say
from lagwire.errors import InputError, flag

# The name of each kind's function in `lagwire.figures`.
KINDS = {
    "network": "network",
    "map": "distance_map",
    "surface": "information_surface",
    "heatmap": "information_heatmap",
    "series": "series",
    "evidence": "evidence",
    "courses": "predicted_courses",
    "states": "predicted_states",
    "attractors": "attractors",
    "reference": "against_reference",
    "precision-recall": "precision_recall",
}


def command(
    results: list[Path],
    /,
    *,
    output: Annotated[list[Path], Parameter(name=["--output", "-o"])],
    kind: Literal[*KINDS] = "network",  # type: ignore[valid-type]
    reference: str | None = None,
    variable: str | None = None,
    variables: str | None = None,
    most_variables: int | None = None,
    course: str | None = None,
    knock_out: str | None = None,
    source: str | None = None,
    target: str | None = None,
) -> None:
    """Draw a figure of a saved result.

    Parameters
    ----------
    results
        A .json from `lagwire infer`. For precision-recall, several give a curve each.
    output
        A .png, .svg or .pdf to write. May repeat.
    kind
        `map`, `surface` and `heatmap` are MIDER's figures. `states` and `attractors` need rules.
    reference
        For reference and precision-recall: the true network, in any form that `evaluate` reads.
    variable
        For surface and heatmap: whose information to draw. By default, the best edge's source.
    variables
        For series, courses and states: names with commas between them, or a file with one a line.
    most_variables
        For network, map and reference: how many variables to draw at most. By default, 120.
    course
        For courses: the series to predict from its start. By default, the first.
    knock_out
        For courses: also draw the course with these variables knocked out.
    source
        For evidence: the edge's source. By default, the strongest edge that was not assumed.
    target
        For evidence: the edge's target.
    """
    for path in output:
        figures.style.check_name(path)
    refuse_overwriting(output, [*results, reference, variables])
    options: dict[str, Any] = {
        "reference": reference,
        "variable": variable,
        "variables": variables,
        "most_variables": most_variables,
        "course": course,
        "knock_out": knock_out,
        "source": source,
        "target": target,
    }
    options = {name: value for name, value in options.items() if value is not None}
    draw: Any = _curves if kind == "precision-recall" else getattr(figures, KINDS[kind])
    takes = inspect.signature(draw).parameters
    for name in options.keys() - takes.keys():
        raise InputError(f"--kind {kind} has no use for {flag(name)}. Leave that option out.")
    if "reference" in takes and reference is None:
        raise InputError(f"--kind {kind} needs the true network. Give it with --reference FILE.")
    if draw is _curves:
        figure = _curves(results, **options)
    elif len(results) > 1:
        raise InputError(f"--kind {kind} draws one result, not {len(results)}. Give one.")
    else:
        if reference is not None:
            from lagwire.evaluation import read_reference

            options["reference"] = read_reference(reference)
        for name in options.keys() & {"variables", "knock_out"}:
            from lagwire.reading import read_names

            options[name] = read_names(options[name])
        figure = draw(lagwire.load(results[0]), **options)
    for path in output:
        figures.save(figure, path)
        say(f"Wrote {path}")


def _curves(results: Sequence[Path], reference: str) -> Figure:
    networks = [lagwire.load(path) for path in results]
    # Curves can be compared only if all are scored alike.
    directed = all(network.directed for network in networks)
    for names in ([n.provenance.method for n in networks], [p.stem for p in results], results):
        if len(set(names)) == len(results):
            break
    scores = {
        str(name): lagwire.evaluate(network, reference, directed)
        for name, network in zip(names, networks, strict=True)
    }
    for note in dict.fromkeys(note for score in scores.values() for note in score.notes):
        say(note)
    chances = {score.measures["aupr"].chance for score in scores.values()}
    return figures.precision_recall(
        {name: score.curve for name, score in scores.items()},
        {name: (score["recall"], score["precision"]) for name, score in scores.items()},
        chance=chances.pop() if len(chances) == 1 else None,
        title="Edges with their direction" if directed else "Edges without their direction",
    )
