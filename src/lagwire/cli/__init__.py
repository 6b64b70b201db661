"""The `lagwire` command. Each subcommand is a file, imported only when it runs."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cyclopts import App, CycloptsError, Parameter, UnknownCommandError, UnknownOptionError

import lagwire
from lagwire.errors import InputError, unknown, with_flags

COMMANDS = {
    "infer": "Infer a network from time series.",
    "inspect": "Show how a data file is understood.",
    "prepare": "Save data as a clean table: chosen, transformed, resampled or binarised.",
    "evaluate": "Score edges against a reference network.",
    "regulators": "Rank the regulators of a saved result, or give their activity over time.",
    "export": "Write a saved result in other formats.",
    "plot": "Draw a figure of a saved result.",
    "predict": "Predict what a knock-out or another perturbation would do.",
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
        if name == "infer" and name in arguments:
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
    except UnknownCommandError as error:
        # Cyclopts would import every command to word this.
        raise unknown("command", (error.unused_tokens or arguments)[0], COMMANDS) from None
    except UnknownOptionError as error:
        if arguments[0] == "infer":
            from lagwire.cli.infer import refuse_other_methods_option

            refuse_other_methods_option(arguments, error.token.value)
        raise
    finally:
        logger.removeHandler(handler)
    return 0


def _collect_rarely() -> None:
    """Nearly all of a short run's objects belong to its libraries, and are never garbage.

    Searching them, during the imports and again at exit, would take a third of the run.
    """
    gc.set_threshold(500_000)  # A short run makes under half as many.
    atexit.register(gc.freeze)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and turn a user's mistake into one message and status 2."""
    if arguments is None:  # Otherwise the process is somebody else's.
        _collect_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected results are UTF-8, as the files are. A terminal escapes what it cannot show.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        status = run(list(sys.argv[1:] if arguments is None else arguments))
        print(end="", flush=True)  # A full disk or a closed pipe may show only now.
        return status
    except (InputError, CycloptsError) as error:
        print(f"lagwire: {with_flags(str(error))}", file=sys.stderr)
        return 2
    except MemoryError:
        print("lagwire: Out of memory. Keep fewer variables, or free some.", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os._exit(141)
    except OSError as error:
        print(
            f"lagwire: Cannot use {error.filename or 'the output'}: {error.strerror or error}. "
            "Check the disk's free space and your permissions.",
            file=sys.stderr,
        )
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try to write the rest again as it exits.
        return 2
    except KeyboardInterrupt:
        print("lagwire: Stopped.", file=sys.stderr, flush=True)
        os._exit(130)  # A normal exit would wait for the threads that are still in a kernel.
