"""`lagwire benchmark NAME`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import lagwire.methods
from lagwire.atomic import check_writable
from lagwire.cli.output import say
from lagwire.errors import InputError, unknown
from lagwire.experiments import EXPERIMENTS, Settings
from lagwire.experiments.trials import Size
from lagwire.options import Count, Whole, checked
from lagwire.reading import read_names


def command(
    name: str,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])] = Path("benchmark"),
    size: Size = "small",
    methods: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> None:
    """Repeat the papers' experiments, or rank all methods.

    Parameters
    ----------
    name
        `mibni` or `mider` for that paper's experiments, or `leaderboard`.
    output
        The folder for the tables and figures. It is created if need be.
    size
        `tiny` is a quick check, `small` a sample, and `full` all networks.
    methods
        Only these methods, with commas between them.
    seed
        Fixes the random networks and the methods' random choices.
    jobs
        Threads to use. By default, one per core.
    """
    if name not in EXPERIMENTS:
        raise unknown("benchmark", name, EXPERIMENTS)
    chosen = [lagwire.methods.get(each).name for each in read_names(methods)] if methods else []
    settings = Settings(
        size,
        list(dict.fromkeys(chosen)) or None,
        checked("seed", seed, Whole),
        checked("jobs", jobs, Count | None),
    )
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {output}: {error.strerror}.") from error
    check_writable(output / f"{name}.md")
    findings = EXPERIMENTS[name](settings)
    findings.write(output)
    print(findings.markdown(), end="")
    say(f"Wrote the tables and figures to {output}")
