"""Data that come as a bare matrix: arrays, MIDER's .mat files and AnnData."""

import math
import warnings
from typing import Any

import numpy as np

from lagwire.errors import InputError, import_extra, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labelling import labelled
from lagwire.reading.samples.labels import Labels, Samples, Side
from lagwire.reading.samples.variables import display_names, distinct_names
from lagwire.reading.tables import limits
from lagwire.reading.tables.files import File, damaged
from lagwire.reading.tables.table import Table, from_frame
from lagwire.reading.text import cells
from lagwire.reading.text.words import Words, groups, occurrence


def from_array(name: str, array: Any, options: Options) -> Samples:
    """Rows are time points, unless the layout says otherwise."""
    try:
        values = np.array(np.ma.filled(np.ma.asarray(array, dtype=np.float64), np.nan), order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read {name}: {error}. Give a file, a DataFrame, AnnData, or arrays of numbers."
        ) from None
    if values.ndim != 2:
        raise InputError(
            f"The shape of {name} is {values.shape}. Give time points in rows and variables in "
            "columns, and a list of such arrays for several series."
        )
    for row, column in np.argwhere(np.isinf(values))[:1] + 1:
        raise InputError(f"{name}, row {row}, column {column} is infinite. Give a number, or NaN.")
    values = values.T.copy() if options.layout == "rows" else values
    names = [f"X{column + 1}" for column in range(values.shape[1])]
    notes = []
    if options.layout is None and len(values) < len(names):
        notes.append(
            f"The {len(values):,} rows of {name} are taken as time points, and its "
            f'{len(names):,} columns as variables. If it is transposed, give layout="rows".'
        )
    layout = {"variables_in": "rows" if options.layout == "rows" else "columns"}
    return Samples(name, values, names, Labels(), layout, notes, is_bare=True)


def read_matlab(file: File, options: Options) -> Table:
    """The matrix `x` and the names `variables`, as MIDER's toolbox stores them."""
    from scipy.io import loadmat, whosmat

    if file.starts_with(b"MATLAB 7.3"):
        raise InputError(f"{file.name} is in MATLAB's format 7.3. Save it with the flag -v7.")
    stream: Any = file.rewound()
    with damaged(file.name, "a MATLAB file"):
        shapes = {name: shape for name, shape, _ in whosmat(stream)}
        matrices = [
            name for name, shape in shapes.items() if name != "variables" and min(shape) > 1
        ]
        if "x" not in shapes and len(matrices) != 1:
            raise InputError(
                f"{file.name} holds {listing(shapes) or 'nothing'}. Save the data as `x`, with a "
                "row for each time point, and the names as `variables`."
            )
        key = "x" if "x" in shapes else matrices[0]
        limits.check_cells(file.name, math.prod(shapes[key]))
        saved = loadmat(stream, variable_names=[key, "variables"])
    samples = from_array(file.name, saved[key], options)
    names = samples.variables
    if "variables" in saved:
        names = ["".join(map(str, np.ravel(own))) for own in saved["variables"].ravel()]
    if len(names) != len(samples.variables):
        raise InputError(
            f"{file.name} has {len(names)} names for {len(samples.variables)} variables. "
            "Give one name each, or `layout='rows'` if the matrix is transposed."
        )
    rows = np.arange(len(samples.values)) + 1
    return Table(file.name, list(map(cells.text, names)), list(samples.values.T), rows, "row")


def load_anndata(file: File, layer: str | None) -> Any:
    """One matrix and its labels, without the other layers and graphs that may dwarf them."""
    anndata, h5py = import_extra("anndata", "anndata"), import_extra("h5py", "anndata")
    with (
        damaged(file.name, "AnnData"),
        h5py.File(file.rewound()) as store,
        warnings.catch_warnings(action="ignore"),
    ):
        layers = [*store.get("layers", ()), *["raw"] * ("raw/X" in store or "raw.X" in store)]
        is_raw = _checked_layer(layer, layers) == "raw" and "layers/raw" not in store
        matrix = store.get("raw/X" if is_raw else f"layers/{layer}" if layer else "X")
        if matrix is not None:
            stored = matrix["data"] if hasattr(matrix, "keys") else matrix
            limits.check_cells(file.name, stored.size)
        if "encoding-type" not in store.attrs:  # Files from before anndata 0.8 are read whole.
            return anndata.read_h5ad(file.rewound())
        values = None if matrix is None else anndata.io.read_elem(matrix)
        obs, var = (anndata.io.read_elem(store[k]) for k in ("obs", "raw/var" if is_raw else "var"))
        parts = {"layers": {layer: values}} if layer else {"X": values}
        return anndata.AnnData(obs=obs, var=var, **parts)


def _checked_layer(layer: str | None, layers: list[str]) -> str | None:
    if layer and layer not in layers:
        raise InputError(
            f"There is no layer {layer!r}. Give `layer=` one of those in the data "
            f"({listing(layers) or 'none'}), or leave it out to read X."
        )
    return layer


def from_anndata(name: str, data: Any, options: Options, sheet: Table | None) -> Samples:
    """Cells or samples in rows, labelled by `obs`. A sparse matrix stays sparse until pooled."""
    layer = _checked_layer(options.layer, [*data.layers, *["raw"] * (data.raw is not None)])
    holder = data.raw if layer and layer not in data.layers else data
    if (values := data.layers[layer] if layer and holder is data else holder.X) is None:
        raise InputError(f"{name} has no matrix X. Name the layer to read with `layer=`.")
    obs = from_frame(name, data.obs)
    rows, labels = labelled(Side(obs, "cells"), options, sheet)
    if not labels.time_from:
        raise InputError(
            f"{name} has no pseudotime or time among its columns ({listing(obs.header[1:])}). "
            "Name one with `pseudotime=` or `time_column=`."
        )
    values = values.to_memory() if hasattr(values, "to_memory") else values
    values = values.tocsr() if hasattr(values, "tocsr") else np.asarray(values).view()
    if labels.times is not None and not labels.replicates:
        # Cells of one time are replicates, in whatever order they come.
        labels.replicates["equal times"] = Words.of(occurrence(groups(*labels.keys)) + 1)
    var, notes = from_frame(name, holder.var), list[str]()
    given = var.words(var.find(options.name_column) if options.name_column else 0).tolist()
    names = distinct_names(given, notes)
    values, shown = (
        values if isinstance(rows, slice) else values[rows],
        display_names(var, names, options),
    )
    return Samples(name, values, names, labels, {"variables_in": "columns"}, notes, shown)
