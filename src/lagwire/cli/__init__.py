"""The `lagwire` command. Each subcommand is a file, imported only when it runs."""

import logging
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter, UnknownOptionError

import lagwire
from lagwire.errors import InputError, with_flags

COMMANDS = {
    "infer": "Infer a network from time series.",
    "inspect": "Show how a data file is understood.",
    "prepare": "Save data as a clean table: chosen, transformed, resampled or binarised.",
    "evaluate": "Score edges against a reference network.",
    "export": "Write a saved result in other formats.",
    "plot": "Draw a figure of a saved result.",
    "attractors": "Find where a Boolean model settles, and what knock-outs change.",
    "simulate": "Write simulated data and the network behind them.",
    "benchmark": "Repeat the papers' experiments, or rank all methods.",
    "methods": "List the methods: what each needs, gives and costs.",
}


class _Flags(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return with_flags(super().format(record))


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    app = App(
        name="lagwire",
        help="Work out from time series which variables drive which.",
        version=lagwire.__version__,
        default_parameter=Parameter(negative=(), json_list=False),
        help_format="markdown",
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, summary) in enumerate(COMMANDS.items()):
        if name == "infer" and arguments[:1] == [name]:
            # Its options depend on the method that the line names.
            from lagwire.cli.infer import command_for

            app.command(command_for(arguments), name=name)
        else:
            app.command(f"lagwire.cli.{name}:command", name=name, help=summary, sort_key=place)
    logger, handler = logging.getLogger("lagwire"), logging.StreamHandler()
    handler.setFormatter(_Flags())
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except UnknownOptionError as error:
        if arguments[0] == "infer":
            from lagwire.cli.infer import refuse_other_methods_option

            refuse_other_methods_option(arguments, error.token.value)
        raise
    finally:
        logger.removeHandler(handler)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and turn a user's mistake into one message and status 2."""
    try:
        return run(list(sys.argv[1:] if arguments is None else arguments))
    except (InputError, CycloptsError) as error:
        print(f"lagwire: {with_flags(str(error))}", file=sys.stderr)
        return 2
    except MemoryError:
        print("lagwire: Out of memory. Keep fewer variables, or free some.", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os._exit(141)
    except KeyboardInterrupt:
        print("lagwire: Stopped.", file=sys.stderr, flush=True)
        os._exit(130)  # A normal exit would wait for the threads that are still in a kernel.
