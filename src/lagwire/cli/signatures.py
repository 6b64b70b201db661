"""Turn the keyword options of Python functions into options of a command."""

import inspect
import os
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, get_origin

import docstring_parser
import pandas as pd
from cyclopts import Group, Parameter

import lagwire.reading
from lagwire.errors import flag
from lagwire.options import Names, alternatives


class Options:
    """The keyword-only parameters of a function, with the help from its docstring."""

    def __init__(
        self, function: Callable[..., Any], title: str, without: Collection[str] = ()
    ) -> None:
        parameters = inspect.signature(function, eval_str=True).parameters.values()
        self._keywords = {
            p.name: p for p in parameters if p.kind is p.KEYWORD_ONLY and p.name not in without
        }
        described = docstring_parser.parse(inspect.getdoc(function) or "").params
        self._help = {parameter.arg_name: parameter.description for parameter in described}
        self._group = Group.create_ordered(title)

    def parameters(self) -> list[inspect.Parameter]:
        return [
            keyword.replace(annotation=self._annotation(keyword))
            for keyword in self._keywords.values()
        ]

    def _annotation(self, keyword: inspect.Parameter) -> Any:
        kinds = alternatives(keyword.annotation)
        as_text = any(
            kind in (Any, Names, pd.DataFrame) or get_origin(kind) is os.PathLike for kind in kinds
        )
        negative = flag(f"no_{keyword.name}") if keyword.default is True else ()
        about = Parameter(help=self._help.get(keyword.name), group=self._group, negative=negative)
        return Annotated[(str | None) if as_text else keyword.annotation, about]

    def values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """This function's share of the given options, with lists and tables read from files."""
        return {name: self._value(name, given[name]) for name in self._keywords if name in given}

    def _value(self, name: str, value: Any) -> Any:
        kinds = alternatives(self._keywords[name].annotation)
        if value is not None and Names in kinds:
            return lagwire.reading.read_names(value)
        return value


def with_options(command: Callable[..., None], *groups: Options) -> Callable[..., None]:
    """Let a command's `**options` stand for the options of these groups."""
    own = list(inspect.signature(command, eval_str=True).parameters.values())[:-1]
    # An option that two functions share is listed once, and goes to both.
    added = {each.name: each for group in groups for each in group.parameters()}.values()
    command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in [*own, *added]}
    return command
