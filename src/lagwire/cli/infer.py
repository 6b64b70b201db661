"""`lagwire infer`."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import lagwire
from lagwire import methods
from lagwire.cli.data import DATA_OPTIONS, load_data
from lagwire.cli.output import Outputs, check_outputs, print_table, say, write_outputs
from lagwire.cli.signatures import Options, with_options
from lagwire.engine import budget
from lagwire.errors import InputError, counted, listing
from lagwire.methods.stability import Resamples
from lagwire.options import checked


def _method_named(arguments: Sequence[str]) -> str:
    words = [word for argument in arguments for word in argument.split("=", 1)]
    return dict(pairwise(words)).get("--method", methods.DEFAULT)


def refuse_other_methods_option(arguments: Sequence[str], word: str) -> None:
    """Say which methods have an option that the chosen one lacks, if any do."""
    option = word.partition("=")[0]
    keyword = option.removeprefix("--").removeprefix("no-").replace("-", "_")
    if owners := [name for name in methods.NAMES if keyword in methods.get(name).options]:
        raise InputError(
            f"{_method_named(arguments)} has no option {option}. "
            f"It belongs to --method {listing(owners, len(owners))}."
        )


def command_for(arguments: Sequence[str]) -> Callable[..., None]:
    """The command, with the options of the method that the arguments name."""
    chosen = methods.get(_method_named(arguments))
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
        check_outputs(output or [], [*data, *options.values()], chosen.name)
        checked("stability", stability, Resamples | None)
        given = own.values(options)
        # Too many reruns are refused before the first run, whose result would be lost.
        with budget.counted_as(1 + (stability or 0)):
            network = chosen(load_data(data, options, given), **given)
        if stability is not None:
            shared = {name: given[name] for name in ("jobs", "force") if name in given}
            network = lagwire.stability(network, resamples=stability, **shared)
        if rules:
            network = lagwire.fit_rules(network)
        pairs = len(network.undirected)
        besides = f", and finds {counted(pairs, 'pair')} with no direction" if pairs else ""
        say(f"{chosen.name} selects {counted(len(network.selected), 'edge')}{besides}.")
        if output:
            write_outputs(network, output)
        else:
            print_table(network.findings if pairs else network.selected)

    return with_options(infer, own, *DATA_OPTIONS)
