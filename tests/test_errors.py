import re
from pathlib import Path

import pytest

import lagwire
from lagwire.errors import with_flags


@pytest.mark.parametrize(
    ("python", "command"),
    [
        ("Raise `max_lag=`, or add `force=True`.", "Raise --max-lag, or add --force."),
        ("`layout='rows'`, `alpha=1`, `swap=False`", "--layout rows, --alpha 1, --no-swap"),
        ("Use `directed=False`.", "Use --undirected."),
        ("Write `SERIES=VARIABLE` or `required`.", "Write `SERIES=VARIABLE` or `required`."),
    ],
)
def test_the_command_respells_keywords_as_flags(python, command):
    assert with_flags(python) == command


def test_outside_the_command_a_flag_stands_only_in_a_whole_command_line():
    package = Path(lagwire.__file__).parent
    for path in package.rglob("*.py"):
        if path.parent.name != "cli" and path.name not in ("errors.py", "reproduce.py"):
            source = re.sub(r"`(lagwire|biom) [^`]*`", "", path.read_text("utf-8"))
            assert not re.findall(r"(?<![-\w])--[a-z]+", source), path
