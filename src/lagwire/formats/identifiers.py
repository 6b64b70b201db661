"""Identifiers that every reader of Boolean models accepts, for names of any kind."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count

# BoolNet's operators, other readers' constants, and the words of the .bnet header.
_RESERVED = re.compile(r"(?i)maj|all|any|sum(is|gt|lt)|true|false|targets|factors")


def identifiers(names: Sequence[str]) -> dict[str, str]:
    """A different identifier for each name. A name that already is one stays as it is."""
    wishes = {name: _safe(name) for name in names}
    chosen = {name: name for name, wish in wishes.items() if name == wish}
    taken = set(chosen)
    for name, wish in wishes.items():
        if name not in chosen:
            spellings = (wish if number == 1 else f"{wish}_{number}" for number in count(1))
            chosen[name] = next(spelling for spelling in spellings if spelling not in taken)
            taken.add(chosen[name])
    return {name: chosen[name] for name in names}


def _safe(name: str) -> str:
    word = re.sub(r"[^A-Za-z0-9_]+", "_", "".join(map(_in_latin, name)))
    # BoolNet finds its time operators even inside a longer word.
    word = re.sub(r"(?i)(time)(is|lt|gt)", r"\1_\2", word)
    if _RESERVED.fullmatch(word):
        return word + "_"
    return word if re.match(r"[A-Za-z_]", word) else "_" + word


def _in_latin(character: str) -> str:
    """Spell out Greek letters and drop accents, since they often tell two proteins apart."""
    base = unicodedata.normalize("NFKD", character)[0]
    title = unicodedata.name(base, "")
    return title.split()[-1].lower() if re.match(r"GREEK \w+ LETTER", title) else base
