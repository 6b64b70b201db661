"""The one error that users are meant to see, and helpers that word it."""

import difflib
import importlib
import re
from collections.abc import Iterable
from types import ModuleType


class InputError(ValueError):
    """A mistake in the data or the options. The message names the cause and the remedy."""


def listing(names: Iterable[object], most: int = 8) -> str:
    """Join names for a message, and count those past the first few."""
    words = [str(name) for name in names]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Word a count: `1 edge`, `1,200 edges`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Build the error for a name that is not among the known ones."""
    choices = list(known)
    close = difflib.get_close_matches(str(name), choices, n=1)
    remedy = f"Did you mean {close[0]!r}?" if close else f"Choose from {listing(choices, 24)}."
    return InputError(f"There is no {kind} {name!r}. {remedy}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs the optional package {module}. "
            f'Install it from the lagwire folder with: pip install ".[{extra}]"'
        ) from error


def flag(name: str) -> str:
    """A keyword as the command line spells it."""
    return "--" + name.replace("_", "-")


def keyword(name: str) -> str:
    """An option as a message names it. Its value may follow the `=`."""
    return f"`{name}=`"


def with_flags(message: str) -> str:
    """A message for the command line: `layout='rows'` becomes --layout rows."""

    def respelled(match: re.Match[str]) -> str:
        name, value = match[1], match[2].strip("'")
        if value == "False":
            return "--undirected" if name == "directed" else flag(f"no_{name}")
        return flag(name) if value in ("", "True") else f"{flag(name)} {value}"

    return re.sub(r"`([a-z_]+)=([^`]*)`", respelled, message)
