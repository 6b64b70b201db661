"""`lagwire infer`."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import lagwire
from lagwire import methods
from lagwire.cli.data import DATA_OPTIONS, load_data
from lagwire.cli.output import Outputs, check_outputs, print_table, say, write_outputs
from lagwire.cli.signatures import Options, with_options
from lagwire.errors import counted


def command_for(arguments: Sequence[str]) -> Callable[..., None]:
    """The command, with the options of the method that the arguments name."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    chosen = methods.get(dict(pairwise(words)).get("--method", methods.DEFAULT))
    own = Options(chosen, f"Options of {chosen.name}")

    def infer(
        data: list[str],
        /,
        *,
        method: str = methods.DEFAULT,
        output: Outputs = None,
        rules: bool = False,
        stability: int | None = None,
        **options: Any,
    ) -> None:
        """Infer a network from time series.

        Parameters
        ----------
        data
            The data file, or `-` for standard input. Several files are several series.
        method
            One of those in `lagwire methods`. Add `--help` to see its options.
        output
            A file to write, in the format that its extension names: .tsv, .json, .html, .bnet,
            .graphml and more. May repeat. Without it, the selected edges are printed.
        rules
            Fit AND/OR rules to the selected edges.
        stability
            Rerun on this many resamples, and report how often each edge is selected.
        """
        check_outputs(output or [], [*data, *options.values()])
        network = chosen(load_data(data, options), **own.values(options))
        if stability is not None:
            network = lagwire.stability(network, resamples=stability, jobs=options.get("jobs"))
        if rules:
            network = lagwire.fit_rules(network)
        say(f"{chosen.name} selects {counted(len(network.selected), 'edge')}.")
        if output:
            write_outputs(network, output)
        else:
            print_table(network.selected)

    return with_options(infer, own, *DATA_OPTIONS)
