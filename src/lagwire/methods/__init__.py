"""The inference methods. To add one, write its file and list it here."""

from __future__ import annotations

import importlib
import inspect
from typing import TYPE_CHECKING, Any, cast

from lagwire.errors import InputError, unknown

if TYPE_CHECKING:
    from lagwire.core.network import Network
    from lagwire.engine.method import Method

DEFAULT = "posterior"
_BOOLEAN = ("reveal", "bestfit", "bibn", "relnet", "cst")
_INFORMATION = ("clr", "aracne", "haracne", "mrnet", "tdaracne", "pcacmi", "mi3", "cmc", "emc")
# Each method's module, which is imported when the method is first asked for.
_MODULES = {
    "posterior": "posterior",
    "mibni": "boolean.mibni",
    "mider": "information.mider",
    **{name: f"boolean.{name}" for name in _BOOLEAN},
    **{name: f"information.{name}" for name in _INFORMATION},
    "community": "community",
}
NAMES = tuple(_MODULES)


def get(name: str) -> Method[...]:
    """The method of that name, in any letter case."""
    if not isinstance(name, str):
        raise InputError(f"Give the method's name as text, such as {DEFAULT!r}.")
    if name.lower() not in NAMES:
        raise unknown("method", name, NAMES)
    module = importlib.import_module(f"lagwire.methods.{_MODULES[name.lower()]}")
    return cast("Method[...]", getattr(module, name.lower()))


def infer(data: Any, method: str = DEFAULT, **options: Any) -> Network:
    """Infer a network with the named method.

    Parameters
    ----------
    data
        A `TimeSeries`, or anything that `lagwire.read` takes.
    method
        One of the names that `lagwire methods` lists.
    options
        The method's options, as in its own typed function: see `help(lagwire.posterior)`.
        Those of `lagwire.read` and `lagwire.prepare` may be among them, as in the command.
    """
    from lagwire.engine.method import keeping_named
    from lagwire.preparation import prepare
    from lagwire.reading import read

    chosen = get(method)
    reading, preparing = (
        {name: options.pop(name) for name in inspect.signature(step).parameters if name in options}
        for step in (read, prepare)
    )
    options["inputs"] = reading.get("inputs")
    series = prepare(read(data, **reading), **keeping_named(preparing, options))
    return chosen(series, **options)
