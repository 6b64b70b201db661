"""The command and the Python calls that repeat a run. They name files, but never folders."""

import re
import shlex
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from lagwire import methods
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.errors import flag

# The folders of an absolute path in running text. They may hold spaces; a file's name ends them.
_FOLDERS = re.compile(
    r"(?<![^\s(])(?:[A-Za-z]:)?[/\\]+(?:(?! )(?:(?!\.\w+[ ,:])[^/\\])+[/\\])*(?=\S)"
)
_NOT_FILES = ("", "the DataFrame", "the array", "the AnnData", "standard input")
_ENDING = r"\.[A-Za-z][A-Za-z0-9]{1,6}"


class Recipe(NamedTuple):
    command: str
    python: str
    remarks: list[str]


def without_folders(text: str, data: TimeSeries) -> str:
    """A note, with bare names for the data's own files and for any absolute path."""
    given = [*(data.layout.read_options or {}).items(), *data.layout.prepare_options.items()]
    files = [value for name, value in given if _is_path(name, value)]
    for path in sorted({*(data.origins or _unrecorded(data)), *files}, key=len, reverse=True):
        text = text.replace(path, _name(path))
    return _FOLDERS.sub("", text)


def _is_path(option: str, value: object) -> bool:
    """A column's name may hold a slash too, and a pattern may end as a file's name does."""
    is_text = isinstance(value, str) and option != "pattern"
    return is_text and bool(re.search(rf"{_ENDING}$|^([A-Za-z]:)?[/\\]", str(value)))


def file_names(data: TimeSeries) -> list[str]:
    """The names of the files that the data came from; none if any part came from elsewhere."""
    paths = data.origins or _unrecorded(data)
    is_known = bool(data.origins) or len(paths) == 1
    return list(map(_name, paths)) if is_known and set(paths).isdisjoint(_NOT_FILES) else []


def _unrecorded(data: TimeSeries) -> list[str]:
    """All that may be a path, in data that have only a source, as older results do."""
    source = data.source or ""
    return list(dict.fromkeys([source, *source.split(", ")]))


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # This class takes both kinds of slash.


def recipe(network: Network) -> Recipe:
    """The run in both forms, and what its reader must supply."""
    provenance, layout = network.provenance, network.data.layout
    method = methods.get(provenance.method)
    defaults = method.checked({})
    options = {
        name: given
        for name, given in provenance.options.items()
        if not _is_plain(given) or given != defaults.get(name)
    }
    options["seed"] = provenance.seed
    files, remarks = file_names(network.data), []
    reading, preparing = layout.read_options or {}, layout.prepare_options
    if not files:
        files, reading, preparing = ["data.tsv"], {}, {}
        remarks.append(
            "No file is on record for these data. Save them first, with "
            'lagwire.preparation.write_series(network.data, "data.tsv").'
        )
    elif not files[0].startswith("example:"):
        remarks.append("Run it in the folder that holds the data.")
    if file_names(network.data) and layout.read_options is None:
        remarks.append("Add any options that read or prepared the data.")
    if len(set(files)) < len(files):
        remarks.append("Some of the files share a name, so put their folders before them.")
    reading, preparing, options = (_portable(own, remarks) for own in (reading, preparing, options))

    words = ["lagwire", "infer", *(f"./{name}" if name[0] == "-" else name for name in files)]
    words += _flags({**reading, **preparing, "method": method.name, **options}, remarks)
    calls = [f"data = lagwire.read({files[0] if len(files) == 1 else files!r}{_keywords(reading)})"]
    calls += [f"data = lagwire.prepare(data{_keywords(preparing)})"] * bool(preparing)
    calls += [f"network = lagwire.{method.name}(data{_keywords(options)})"]
    if resampling := network.details.stability:
        words += ["--stability", str(resampling["resamples"])]
        calls.append(f"network = lagwire.stability(network{_keywords(resampling)})")
    if network.details.rules_fitted_afterwards:
        words.append("--rules")
        calls.append("network = lagwire.fit_rules(network)")
    return Recipe(
        shlex.join([*words, "-o", "report.html"]),
        "\n".join(["import lagwire", "", *calls, "network.save('report.html')"]),
        remarks,
    )


class _Table(str):
    """The file that stands for a table, which no command line can hold."""

    def __repr__(self) -> str:
        return f"lagwire.reading.read_table({str(self)!r})"


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, bool | int | float | str | list | tuple)


def _portable(options: Mapping[str, Any], remarks: list[str]) -> dict[str, Any]:
    """The options with bare file names for paths and for tables."""
    portable = dict(options)
    for name, value in options.items():
        if _is_path(name, value):
            portable[name] = _name(value)
        elif not _is_plain(value):
            portable[name] = _Table(f"{name}.tsv")
            remarks.append(f"{name}.tsv stands for the table that was given as {flag(name)}.")
    return portable


def _flags(options: Mapping[str, Any], remarks: list[str]) -> list[str]:
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
            continue
        text = str(value)
        if isinstance(value, list | tuple):
            text = ",".join(map(str, value))
            if text.count(",") >= len(value) > 0:
                text = f"{name}.txt"
                remarks.append(f"{text} stands for the list of {name}, a quoted name to a line.")
        words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words


def _keywords(options: Mapping[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items())
