"""Option types, and the check of a call against its function's annotations."""

import math
import numbers
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAliasType, Union, get_args, get_origin

import numpy as np

from lagwire.errors import InputError, keyword, listing


@dataclass(frozen=True)
class Range:
    """The values that a numeric option may take, both ends included."""

    low: float = -math.inf
    high: float = math.inf

    def __str__(self) -> str:
        if self.high == math.inf:
            return f"{self.low:g} or more"
        return f"from {self.low:g} to {self.high:g}"


# On the command line: a file with one name a line, or names with commas between them.
type Names = Sequence[str]
type Count = Annotated[int, Range(1)]
type Whole = Annotated[int, Range(0)]
type Share = Annotated[float, Range(0, 1)]


def as_path(path: str | os.PathLike[str]) -> Path:
    """The path, or a refusal of anything else that was given in its place."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Give a path, as text or a Path, in place of the {type(path).__name__}.")
    return Path(path)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """The members of a union, or the lone type. Each alias but `Names` is spelled out."""
    if isinstance(annotation, TypeAliasType) and annotation is not Names:
        return alternatives(annotation.__value__)
    if get_origin(annotation) is Union:
        return tuple(kind for member in get_args(annotation) for kind in alternatives(member))
    return (annotation,)


def checked(name: str, value: Any, annotation: Any) -> Any:
    """Return the value in plain Python types, or refuse it if the annotation rules it out."""
    value = value.item() if isinstance(value, np.generic) else value
    kinds = alternatives(annotation)
    if value is None and type(None) in kinds:
        return None
    if Names in kinds:
        if not isinstance(value, Iterable):
            raise InputError(f"{keyword(name)} must be a name or a list of names, not {value!r}.")
        return [value] if isinstance(value, str) else [str(item) for item in value]
    wanted = [_unmet(value, kind) for kind in kinds if kind is not type(None)]
    if all(wanted):
        raise InputError(f"{keyword(name)} must be {' or '.join(wanted)}, not {value!r}.")
    return value


def _unmet(value: Any, kind: Any) -> str:
    """What the value should have been; empty if it fits, or if the type is not a simple one."""
    if get_origin(kind) is Literal:
        return "" if value in get_args(kind) else f"one of {listing(get_args(kind), 24)}"
    base, *marks = get_args(kind) if get_origin(kind) is Annotated else (kind,)
    if base is bool:
        return "" if isinstance(value, bool) else "True or False"
    if base not in (int, float):
        return ""
    limits = next((mark for mark in marks if isinstance(mark, Range)), None)
    fits = isinstance(value, numbers.Integral if base is int else numbers.Real)
    if fits and math.isfinite(value) and (limits is None or limits.low <= value <= limits.high):
        return ""
    return ("a whole number" if base is int else "a number") + (f", {limits}" if limits else "")
