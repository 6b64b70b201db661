"""The report: one HTML file that works offline. Its template, styles and scripts are in page/."""

from importlib import resources
from pathlib import Path

import jinja2
import pandas as pd

from lagwire import methods
from lagwire.core.network import Network
from lagwire.figures import marks, palette
from lagwire.report import embedded, summary
from lagwire.report.attractors import settling
from lagwire.report.drawing import drawing
from lagwire.report.reproduce import file_names, recipe

COLOURS = ("blue", "vermilion", "ink", "grey", "rule", "pale")
# They run as one module, in this order.
SCRIPTS = (
    "common",
    "downloads",
    "table",
    "drawing",
    "neighbourhood",
    "series",
    "plots",
    "evidence",
    "regulators",
    "main",
)


def write(network: Network, path: Path, predictions: pd.DataFrame | None = None) -> None:
    """Write the report of a network, with any table from `lagwire.predict`."""
    templates = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Jinja's tojson escapes <, so that no name can end the script that holds the data.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    edges, ranked = embedded.listed_edges(network)
    has_rules = summary.shows_rules(network)
    page = templates.from_string(_source("report.html")).render(
        styles=_source("report.css"),
        scripts="\n".join(_source(f"{script}.js") for script in SCRIPTS),
        title=summary.title(network, file_names(network.data)),
        colours={name: getattr(palette, name.upper()) for name in COLOURS},
        marks=marks,
        standing=summary.standing(network),
        findings=summary.findings(network),
        limits=summary.limits(network),
        next_steps=summary.next_steps(network),
        about_data=summary.about_data(network),
        drawing=(picture := drawing(network, edges)),
        data=embedded.data(network, edges, ranked, predictions) | picture["for_scripts"],
        rule_columns=summary.rule_columns(network) if has_rules else [],
        attractors=settling(network) if has_rules else None,
        recipe=recipe(network),
        provenance=network.provenance,
        citation=methods.get(network.provenance.method).record.citation,
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _source(name: str) -> str:
    return (resources.files(__name__) / "page" / name).read_text(encoding="utf-8")
