"""What a column is for, going by its name."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from lagwire.reading.units import UNITS


class Role(Enum):
    TIME = "time"
    PSEUDOTIME = "pseudotime"
    SERIES = "series"
    REPLICATE = "replicate"
    SAMPLE = "sample"
    VARIABLE = "variable"
    NAME = "name"
    VALUE = "value"


_UNIT = "|".join(UNITS)
_SUFFIX = "(id|ids|name|names|no|nr|number|label)?"
_TIME = rf"(elapsed|sampling|sample|incubation)?(time|zeit|temps|tiempo|tempo)(in)?({_UNIT})?"
_SURE = {
    Role.TIME: (
        rf"{_TIME}|times|time(point|stamp|step)s?({_UNIT})?|stamp|zeitpunkt|date(time)?|datum"
        "|(second|minute|hour|day|week)s?"
    ),
    Role.PSEUDOTIME: r".*pseudotime.*|latenttime",
    Role.SERIES: rf"((pre)?(simulation|equilibration)?condition|series|trajectory){_SUFFIX}",
    Role.REPLICATE: rf"(bio|biological|tech|technical)?replicate{_SUFFIX}",
    Role.SAMPLE: rf"(sample|array|cell|library){_SUFFIX}|geoaccession|barcode|cycle(nr|no|number)",
    Role.VARIABLE: (
        "(ensembl|entrez)?(gene|orf|probe|probeset|protein|metabolite|transcript|feature|variable"
        "|observable|analyte|compound|locus|locustag|symbol|genesymbol|tracking|yorf|entrez|ensembl"
        rf"|uniprot)s?{_SUFFIX}|idref"
    ),
    Role.NAME: r"id|name|identifier|rownames|index|",
    Role.VALUE: r"(value|measurement|expression)s?",
}
# These also name genes (runt is `run`, a helicase is `rep`, brachyury is `T`) or measurements.
_POSSIBLE = {
    Role.TIME: "t|t?(ms|secs?|mins?|h|hrs?)|tp|step|elapsed|year|month|[hd]p[if]|zt|generation|age",
    Role.SERIES: (
        "(cond|run|experiment|strain|treatment|genotype|group|subject|patient|individual|donor|dose"
        rf"|agent|tissue|cellline|branch|lineage|protocol|mouse|animal|culture|well){_SUFFIX}"
    ),
    Role.REPLICATE: rf"((bio|tech)?rep|repl|repeat|batch){_SUFFIX}",
    Role.VARIABLE: r"species|target|marker|node|var",
    Role.VALUE: r"count|counts|level|abundance|intensity|concentration|signal|tpm|fpkm|cpm|expr|y",
}


def _finder(patterns: dict[Role, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{role.value}>{words})" for role, words in patterns.items()))


_SURE_FINDER, _POSSIBLE_FINDER = _finder(_SURE), _finder(_POSSIBLE)
_DECORATION = re.compile(r"(?<=.)[(\[].*[)\]]|[\W_]")


def _role(name: str, *finders: re.Pattern[str]) -> Role | None:
    """Case, punctuation and a unit in brackets make no difference."""
    word = _DECORATION.sub("", unicodedata.normalize("NFKC", name).lower())
    if word[-1:].isdigit() and "pseudotime" not in word:  # Most genes end here.
        return Role.NAME if word == "unnamed0" else None
    match = next(filter(None, (finder.fullmatch(word) for finder in finders)), None)
    return Role(match.lastgroup) if match else None


@lru_cache(maxsize=2**16)
def sure_role(name: str) -> Role | None:
    """The role of a name that can mean nothing else."""
    return _role(name, _SURE_FINDER)


@lru_cache(maxsize=2**16)
def role(name: str) -> Role | None:
    """The role that a name suggests, which the column's cells must bear out."""
    return _role(name, _SURE_FINDER, _POSSIBLE_FINDER)
