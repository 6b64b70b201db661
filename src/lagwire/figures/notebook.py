"""A network in a notebook: its figure, its best edges and its notes."""

import base64
from html import escape

from lagwire.core.network import Network
from lagwire.errors import counted
from lagwire.figures import style, wiring
from lagwire.figures.marks import findings

MOST_VARIABLES = 40
MOST_ROWS = 10


def network_html(network: Network) -> str:
    picture = style.as_png(wiring.network(network, most_variables=MOST_VARIABLES))
    source = f"data:image/png;base64,{base64.b64encode(picture).decode()}"
    edges = findings(network).drop(columns="selected")
    parts = [f'<img src="{source}" alt="{escape(repr(network))}" style="max-width: 100%">']
    if len(edges):
        parts.append(edges[:MOST_ROWS].to_html(index=False, float_format="{:.3g}".format, border=0))
        more = [f"<code>.findings</code> has all {counted(len(edges), 'edge')}."]
        lines = more * (len(edges) > MOST_ROWS) + [escape(note) for note in network.notes]
        parts += [f"<p>{line}</p>" for line in lines]
    # These classes keep Jupyter's MathJax from reading dollar signs in names.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
