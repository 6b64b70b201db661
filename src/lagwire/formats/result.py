"""A whole `Network` as one strict JSON file."""

import json
import math
import os
import zlib
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.design import Design, Perturbation
from lagwire.core.fit import Basis, BasisScaling, ContinuousModel, Terms
from lagwire.core.model import BooleanModel
from lagwire.core.network import EDGE_COLUMNS, Deferred, Network, Provenance, designed
from lagwire.core.rules import And, Not, Or
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError
from lagwire.formats.packing import packed, unpacked

FORMAT = "lagwire-result"
FORMAT_VERSION = 3
# Shorter ones stay readable. Other programs read the tables, so those do for longer.
_FEWEST_PACKED = {"array": 10_000, "column": 100_000}

# What JSON lacks is written as an object whose "$" key names the type.
_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kinds in (
        (Network, Provenance, TimeSeries, Design, Perturbation),
        (BooleanModel, Deferred, Not, And, Or),
        (ContinuousModel, Basis, BasisScaling, Terms),
    )
    for kind in kinds
}
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    zlib.error,
)


def write(network: Network, path: Path) -> None:
    document = {"format": FORMAT, "format_version": FORMAT_VERSION, "network": _encode(network)}
    text = json.dumps(document, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text + "\n", encoding="utf-8")


def read(path: Path) -> Network:
    remedy = "Give a file that `lagwire infer -o result.json` wrote."
    try:
        document = json.loads(path.read_bytes())
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise ValueError("it is another kind of JSON")
        if document["format_version"] <= FORMAT_VERSION:
            network = _checked(_decode(document["network"]))
            return _from_version_1(network) if document["format_version"] == 1 else network
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {remedy}") from error
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(f"{path} is not a whole lagwire result ({cause}). {remedy}") from error
    raise InputError(
        f"{path} has format version {document['format_version']}, and this lagwire reads up to "
        f"{FORMAT_VERSION}. Upgrade lagwire."
    )


def _from_version_1(network: Network) -> Network:
    """Version 1 kept knock-outs and inputs only among the options, and had no fitted model."""
    return replace(network, data=designed(network.data, network.provenance.options))


def _checked(network: Any) -> Network:
    """Refuse parts that do not fit together, before they fail somewhere else."""
    if not isinstance(network, Network) or tuple(network.edges.columns)[:6] != EDGE_COLUMNS:
        raise ValueError("it holds no edge table")
    edges, provenance = network.edges, network.provenance
    if "".join(edges[name].dtype.kind for name in EDGE_COLUMNS[2:]) != "fbif":
        raise ValueError("a column of the edge table has the wrong type")
    if not all(edges[end].isin(network.variables).all() for end in EDGE_COLUMNS[:2]):
        raise ValueError("an edge names a variable that the data lack")
    model = vars(network)["model"]
    if not isinstance(model, Deferred | None) and set(model.variables) != set(network.variables):
        raise ValueError("the rules and the data have different variables")
    if network.fit is not None and set(network.fit.variables) != set(network.variables):
        raise ValueError("the fitted model and the data have different variables")
    kinds = (
        (network.data, TimeSeries),
        (provenance.method, str),
        (provenance.options, dict),
        (network.notes, tuple),
        (network.directed, bool),
    )
    for part, kind in kinds:
        if not isinstance(part, kind):
            raise ValueError(f"a {type(part).__name__} stands in place of a {kind.__name__}")
    return network


def _encode(value: Any) -> Any:
    match value:
        case np.generic():
            return _encode(value.item())
        case float() if not math.isfinite(value):
            return {"$": "float", "value": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case os.PathLike():
            return os.fspath(value)
        case list():
            return [_encode(item) for item in value]
        case tuple():
            return {"$": "tuple", "items": _encode(list(value))}
        case Mapping() if "$" in value or not all(isinstance(key, str) for key in value):
            return {"$": "dict", "items": [_encode(list(item)) for item in value.items()]}
        case Mapping():
            return {key: _encode(item) for key, item in value.items()}
        case np.ndarray():
            flat = _cells(value.ravel(), "array")
            return {"$": "array", "dtype": str(value.dtype), "shape": value.shape, "values": flat}
        case pd.RangeIndex() if value.start == 0 and value.step == 1 and value.name is None:
            return {"$": "range", "length": len(value)}
        case pd.MultiIndex():
            levels = [value.get_level_values(level) for level in range(value.nlevels)]
            return {"$": "levels", "levels": _encode(levels)}
        case pd.Index():
            return {"$": "index", **_column(value)}
        case pd.Series():
            return {"$": "series", "index": _encode(value.index), **_column(value)}
        case pd.DataFrame():
            axes = {"index": _encode(value.index), "header": _encode(value.columns)}
            return {"$": "table", **axes, "columns": [_column(cells) for _, cells in value.items()]}
    if type(value) not in _RECORDS.values():
        raise TypeError(f"A result cannot hold a {type(value).__name__}.")
    parts = {field.name: _encode(vars(value)[field.name]) for field in fields(value)}
    return {"$": type(value).__name__, **parts}


def _column(column: Any) -> dict[str, Any]:
    # Among pandas' own types, such as whole numbers with gaps, null stands for any gap.
    is_numpy = isinstance(column.dtype, np.dtype)
    values = column.to_numpy() if is_numpy else column.to_numpy(object, na_value=None)
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype):
        kind = {"$": "categories", "items": _encode(kind.categories), "ordered": kind.ordered}
    else:
        kind = str(kind)
    return {"name": _encode(column.name), "dtype": kind, "values": _cells(values, "column")}


def _cells(array: Any, role: str) -> Any:
    """A flat array as a list, with null for NaN. A long one is packed."""
    is_text = pd.api.types.infer_dtype(array, False) == "string"
    is_long = len(array) >= _FEWEST_PACKED[role]
    if is_long and array.dtype.kind in "biuf":
        return {"$": "packed", **packed(array)}
    if is_long and is_text:
        places: dict[str, int] = {}
        codes = np.array([places.setdefault(word, len(places)) for word in array.tolist()])
        return {"$": "coded", "words": list(places), "codes": _cells(codes, role)}
    if array.dtype.kind == "f" and not np.isinf(array).any():
        return np.where(np.isnan(array), np.array(None), array).tolist()
    return array.tolist() if is_text or array.dtype.kind in "biuU" else _encode(array.tolist())


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        is_plain = {list, dict}.isdisjoint(map(type, value))
        return value if is_plain else [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    parts = {key: _decode(item) for key, item in value.items() if key != "$"}
    match value.get("$"):
        case None:
            return parts
        case "float":
            return float(parts["value"])
        case "tuple":
            return tuple(parts["items"])
        case "dict":
            return dict(parts["items"])
        case "array":
            return np.array(parts["values"], dtype=parts["dtype"]).reshape(parts["shape"])
        case "packed":
            return unpacked(parts)
        case "coded":
            return np.array(parts["words"], dtype=object)[parts["codes"]]
        case "categories":
            return pd.CategoricalDtype(parts["items"], parts["ordered"])
        case "range":
            return pd.RangeIndex(parts["length"])
        case "levels":
            return pd.MultiIndex.from_arrays(parts["levels"])
        case "index":
            return pd.Index(parts.pop("values"), **parts)
        case "series":
            return pd.Series(parts.pop("values"), **parts)
        case "table":
            columns = (
                pd.Series(cells["values"], dtype=cells["dtype"]) for cells in parts["columns"]
            )
            index = parts["index"]
            aligned = {place: column.set_axis(index) for place, column in enumerate(columns)}
            return pd.DataFrame(aligned, index=index).set_axis(parts["header"], axis="columns")
        case kind:
            return _RECORDS[kind](**parts)
