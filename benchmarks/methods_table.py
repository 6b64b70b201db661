"""Rewrite the table in docs/methods.md from the methods' records."""

import re
from pathlib import Path

from lagwire import methods

PAGE = Path(__file__).parents[1] / "docs" / "methods.md"
TABLE = re.compile(r"(?<=<!-- table of methods -->\n).*(?=<!-- end of table -->)", re.DOTALL)


def updated(page):
    """The page's text, with the table that the records give now."""
    rows = ["| Method | Choose it when | It needs | It gives |", "|---|---|---|---|"]
    for name in methods.NAMES:
        record = methods.get(name).record
        rows.append(f"| `{name}` | {record.choose_when} | {record.needs} | {record.gives} |")
    before, after = TABLE.split(page)
    return "\n".join([before, *rows, "", after])


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
