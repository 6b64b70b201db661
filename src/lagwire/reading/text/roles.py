"""What a column is for, going by its name."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from lagwire.reading.text.times import UNIT


class Role(Enum):
    TIME = "time"
    PSEUDOTIME = "pseudotime"
    SERIES = "series"
    REPLICATE = "replicate"
    SAMPLE = "sample"
    VARIABLE = "variable"
    NAME = "name"
    VALUE = "value"


# What follows a name to make it an error bar or an average.
ERROR = (
    r"sd|sem?|stde?v|std(?:\W*(?:dev|err|error))?\.?|err|error|cv|ci\W?(?:95|low|high|lower|upper)?"
)
AVERAGE = "mean|avg|average|median"
# The name of whole numbers that identify something. Not every `id` does: think of `lipid`.
IDENTIFIER = re.compile(
    r".*([ _.](?i:id)|[a-z]I[Dd])|(?i:subject|patient|cage|flask"
    r"|(study|subj(ect)?|patient|participant|pt?|case|person|child|host|mouse|animal|run)id)"
)

_SUFFIX = "(id|ids|name|names|no|nr|number|label)?"
_SPAN = "(second|minute|hour|day|week)s?"
_OF = "(elapsed|sampling|sample|incubation|collection|harvest|visit|study|experiment)?"
_SURE = {
    Role.TIME: (
        rf"{_OF}((time|zeit|temps|tiempo|tempo)(in)?({UNIT})?|{_SPAN}|date(time)?)|times|stamp"
        rf"|{_OF}time(point|stamp|step)s?({UNIT})?|zeitpunkt|datum|(zeitgeber|circadian|clock)time"
        rf"|(time|{_SPAN}|months?)(since|post|after|of(life|study|day)|relative).*"
    ),
    Role.PSEUDOTIME: r".*pseudotime.*|latenttime",
    Role.SERIES: rf"(condition|series|trajectory){_SUFFIX}",
    Role.REPLICATE: rf"(bio|biological|tech|technical)?replicate{_SUFFIX}",
    Role.SAMPLE: rf"(sample|array|cell|library){_SUFFIX}|geoaccession|barcode|cycle(nr|no|number)",
    Role.VARIABLE: (
        "(ensembl|entrez)?(gene|orf|probe|probeset|protein|metabolite|transcript|feature|variable"
        "|observable|analyte|compound|locus|locustag|symbol|genesymbol|tracking|yorf|entrez|ensembl"
        rf"|uniprot|otu|asv|taxon)s?{_SUFFIX}|idref"
    ),
    Role.NAME: r"id|name|identifier|rownames|index|",
    Role.VALUE: r"(value|measurement|expression)s?",
}
# These also name genes (runt is `run`, a helicase is `rep`, brachyury is `T`) or measurements.
_POSSIBLE = {
    Role.TIME: (
        "t|t?(ms|secs?|mins?|h|hrs?)|tp|step|elapsed|years?|months?|[hd]p[ifct]|zt|generation"
        f"|age((in)?({UNIT}))?|.+(hour|day|week)s?|(hours|days|weeks).+|(development)?stage"
    ),
    Role.SERIES: (
        "(host)?(cond|run|experiment|strain|treatment|genotype|group|subject|patient|individual"
        "|donor|participant|dose|agent|tissue|cellline|branch|lineage|protocol|mouse|animal|culture"
        rf"|well){_SUFFIX}"
    ),
    Role.REPLICATE: rf"((bio|tech)?rep|repl|repeat|batch){_SUFFIX}",
    Role.VARIABLE: rf"(species|target|marker|node|var|detector){_SUFFIX}",
    Role.VALUE: r"counts?|level|abundance|intensity|concentration|signal|tpm|fpkm|cpm|expr|y|c[tq]",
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


def symbol_column(header: Sequence[str]) -> int | None:
    """The column that is named like one of gene symbols, or failing that of names."""
    words = [_DECORATION.sub("", name.lower()) for name in header]
    for pattern in (".*symbols?|displayname", "(external)?(gene|feature|common)?names?|identifier"):
        for column, word in enumerate(words):
            if re.fullmatch(pattern, word):
                return column
    return None
