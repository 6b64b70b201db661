"""`lagwire inspect`."""

from collections.abc import Iterator
from json import dumps
from typing import Any

from lagwire.cli.data import DATA_OPTIONS, load_data
from lagwire.cli.signatures import with_options
from lagwire.errors import counted, listing, with_flags
from lagwire.normalisation import sequencing_kind
from lagwire.reading.summary import describe, some_times, span

_LAYOUTS = {
    "columns": "variables in columns",
    "rows": "variables in rows",
    "long": "a long table, with a row for each value",
}
_MOST_SERIES = 20
_MOST_TIMES = 12


def inspect(data: list[str], /, *, json: bool = False, **options: Any) -> None:
    """Show how a data file is understood.

    Parameters
    ----------
    data
        The data file, or `-` for standard input. Several files are several series.
    json
        Print everything, unabridged, as JSON.
    """
    # The table is shown as it was read, unless the user asks for more.
    as_read = not any(options.get(name) for name in ("normalise", "log", "most_variable"))
    series = load_data(data, options | {"normalise": "none"} if as_read else options)
    facts = describe(series)
    if as_read and (kind := sequencing_kind(series)):
        facts["supports"].append(f"These look like sequencing {kind}. See `normalise=`.")
    if json:
        print(dumps(facts))
    else:
        for title, text in _lines(facts):
            print(f"{title:<11}{with_flags(text)}")


def _lines(facts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    layout, series = facts["layout"], facts["series"]
    origins = [
        f"{part} from {layout[f'{part}_from']}"
        for part in ("names", "values", "time")
        if layout.get(f"{part}_from")
    ]
    yield "Layout", "; ".join([_LAYOUTS[layout.get("variables_in", "columns")], *origins])
    kind = ", all 0 or 1" if facts["binary"] else ""
    yield "Variables", f"{facts['variables']:,}{kind}: {listing(facts['variable_names'])}"
    if shown := facts["display_names"]:
        yield "Shown as", listing((f"{own} for {name}" for name, own in shown.items()), 3)
    if inputs := facts["inputs"]:
        yield "Inputs", f"{len(inputs):,}: {listing(inputs)}"
    split_by = layout.get("series_from")
    yield "Series", f"{len(series):,}" + (f", from {listing(split_by)}" if split_by else "")
    for own in series[:_MOST_SERIES]:
        yield "", _series_line(own, facts["time_unit"])
    if len(series) > _MOST_SERIES:
        yield "", f"and {len(series) - _MOST_SERIES:,} more"
    gaps = f"{counted(facts['missing'], 'value')}, in {listing(facts['with_gaps'])}"
    yield "Gaps", gaps if facts["missing"] else "none"
    yield "Constant", listing(facts["constant"]) or "none"
    for place, verdict in enumerate(facts["supports"]):
        yield "" if place else "Supports", verdict


def _series_line(series: dict[str, Any], unit: str | None) -> str:
    times = series["times"]
    parts = [f"{counted(len(times), 'point')} at {some_times(times, unit, _MOST_TIMES)}"]
    if max(series["replicates"]) > 1:
        parts.append(f"each the mean of {span(series['replicates'])} samples")
    if series["missing"]:
        parts.append(f"{series['missing']:,} missing")
    return f"{series['name']}: {'; '.join(parts)}"


command = with_options(inspect, *DATA_OPTIONS)
