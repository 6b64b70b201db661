"""Data that come as a bare matrix: arrays, MIDER's .mat files and AnnData."""

import math
import warnings
from typing import Any

import numpy as np

from lagwire.errors import InputError, import_extra, listing
from lagwire.reading import cells, limits
from lagwire.reading.files import File, damaged
from lagwire.reading.in_rows import distinct_names
from lagwire.reading.label_columns import label_rows
from lagwire.reading.labels import Labels, Samples
from lagwire.reading.sample_sheet import from_sheet, refuse_unreadable
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table, from_frame
from lagwire.reading.words import Words, groups, occurrence


def from_array(name: str, array: Any, settings: Settings) -> Samples:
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
    values = values.T.copy() if settings.layout == "rows" else values
    names = [f"X{column + 1}" for column in range(values.shape[1])]
    notes = []
    if settings.layout is None and len(values) < len(names):
        notes.append(
            f"The {len(values):,} rows of {name} are taken as time points, and its "
            f'{len(names):,} columns as variables. If it is transposed, give layout="rows".'
        )
    layout = {"variables_in": "rows" if settings.layout == "rows" else "columns"}
    return Samples(name, values, names, Labels(), layout, notes, is_bare=True)


def read_matlab(file: File, settings: Settings) -> Table:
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
    samples = from_array(file.name, saved[key], settings)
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


def load_anndata(file: File) -> Any:
    """The matrix and its labels alone, without the layers and graphs that may dwarf them."""
    anndata, h5py = import_extra("anndata", "anndata"), import_extra("h5py", "anndata")
    with damaged(file.name, "AnnData"), h5py.File(file.rewound()) as store:
        matrix = store["X"]
        limits.check_cells(file.name, (matrix["data"] if "keys" in dir(matrix) else matrix).size)
        with warnings.catch_warnings(action="ignore"):
            return anndata.AnnData(
                **{k: anndata.io.read_elem(store[k]) for k in ("X", "obs", "var")}
            )


def from_anndata(name: str, data: Any, settings: Settings, sheet: Table | None) -> Samples:
    """Cells or samples in rows, labelled by `obs`. A sparse matrix stays sparse until pooled."""
    if data.X is None:
        raise InputError(f"{name} has no matrix X. Put the expression values there.")
    obs = from_frame(name, data.obs)
    if sheet is not None:
        labels = from_sheet(sheet, obs.words(0).tolist(), settings)
    else:
        # Clusters, counts and the like say nothing of series, so only named roles count.
        labels = label_rows(obs, settings, only_labels=True, known_only=True)
        refuse_unreadable(obs, labels)
    if not labels.is_timed:
        raise InputError(
            f"{name} has no pseudotime or time among its columns ({listing(obs.header[1:])}). "
            "Name one with `pseudotime=` or `time_column=`."
        )
    values = data.X.to_memory() if hasattr(data.X, "to_memory") else data.X
    values = values.tocsr() if hasattr(values, "tocsr") else np.asarray(values).view()
    notes: list[str] = []
    if labels.times is not None and (untimed := np.isnan(labels.times)).any():
        notes.append(f"Left out {untimed.sum():,} of the samples, as they have no time.")
        values, labels = values[~untimed], labels.take(~untimed)
    if labels.times is not None and not labels.replicates:
        # Cells of one time are replicates, in whatever order they come.
        labels.replicates["equal times"] = Words.of(occurrence(groups(*labels.keys)) + 1)
    var = from_frame(name, data.var)
    given = var.words(var.find(settings.name_column) if settings.name_column else 0).tolist()
    names = distinct_names(given, notes)
    return Samples(name, values, names, labels, {"variables_in": "columns"}, notes)
