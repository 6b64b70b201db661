"""An experiment's tables and figures, and the folder that they are written to."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lagwire.atomic import whole_file
from lagwire.figures import style


@dataclass(frozen=True)
class Findings:
    """What an experiment found.

    Attributes
    ----------
    name
        The experiment, which starts the name of each file.
    summary
        What was run, on what, and at what size.
    runs
        Every measurement, unaveraged.
    tables
        Summaries, by caption.
    figures
        Figures, by the end of their file's name.
    """

    name: str
    summary: str
    runs: pd.DataFrame
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)

    def markdown(self) -> str:
        """The summary and the tables."""
        tables = [f"## {caption}\n\n{_markdown(table)}" for caption, table in self.tables.items()]
        return "\n\n".join([f"# {self.name}", self.summary, *tables]) + "\n"

    def write(self, folder: Path) -> None:
        """Write `NAME.md`, the runs as `NAME.tsv`, and each figure as a .png."""
        with whole_file(folder / f"{self.name}.tsv") as draft:
            self.runs.to_csv(draft, sep="\t", index=False, float_format="%.6g", lineterminator="\n")
        pictures = {f"{self.name}_{ending}.png": sheet for ending, sheet in self.figures.items()}
        for file, sheet in pictures.items():
            style.save(sheet, folder / file)
        with whole_file(folder / f"{self.name}.md") as draft:
            links = "".join(f"\n![{file}]({file})\n" for file in pictures)
            draft.write_text(self.markdown() + links, encoding="utf-8")


def _markdown(table: pd.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "n/a" if pd.isna(value) else f"{value:.3f}"
        return str(value)

    table = table.reset_index()
    rows: list[list[Any]] = [
        list(table),
        ["---"] * table.shape[1],
        *table.astype(object).to_numpy().tolist(),
    ]
    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in rows)
