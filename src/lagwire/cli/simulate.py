"""`lagwire simulate KIND`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

import lagwire
from lagwire import formats, simulation
from lagwire.atomic import check_writable, whole_file
from lagwire.cli.output import refuse_overwriting, say
from lagwire.cli.signatures import Options, with_options
from lagwire.errors import InputError, counted
from lagwire.formats.edge_lists import MODEL_ENDINGS, read_reference
from lagwire.preparation import write_series
from lagwire.simulation import Simulation

Data = Annotated[
    Path, Parameter(name=["--output", "-o"], help="The table of readings to write, a .tsv.")
]
Truth = Annotated[
    Path | None,
    Parameter(
        help="The true edges to write, a .tsv, or for Boolean data the rules, a .bnet. "
        "By default the table's name with `_truth` added."
    ),
]

command = App(name="simulate", help="Write simulated data and the network behind them.")


def _write(
    simulate: Callable[[], Simulation], output: Path, truth: Path | None, inputs: list[object]
) -> None:
    check_writable(output)
    truth = truth or output.with_name(f"{output.stem}_truth.tsv")
    check_writable(truth)
    as_rules = truth.suffix.lower() in MODEL_ENDINGS
    for path in [output] if as_rules else [output, truth]:
        if path.suffix.lower() != ".tsv":
            raise InputError(f"{path} would hold tab-separated text. End its name in .tsv.")
    if truth.resolve() == output.resolve():
        raise InputError(f"The data and the truth are both named {output}. Rename one.")
    refuse_overwriting([output, truth], inputs)
    result = simulate()
    if not as_rules:
        with whole_file(truth) as draft:
            result.truth.to_csv(draft, sep="\t", index=False, lineterminator="\n")
    elif result.model is None:
        raise InputError(f"{truth} needs Boolean rules, and these data have none. End it in .tsv.")
    else:
        formats.save_model(result.model, truth)
    write_series(result.data, output)
    say(f"Wrote {output}: {counted(len(result.data.variables), 'variable')}.")
    say(f"Wrote {truth}: {counted(len(result.truth), 'edge')}.")


def _add(simulator: Callable[..., Simulation]) -> None:
    """Add a kind, with its simulator's options."""
    own = Options(simulator, "Options")

    def from_options(*, output: Data, truth: Truth = None, **options: Any) -> None:
        _write(lambda: simulator(**own.values(options)), output, truth, [*options.values()])

    def from_model(
        model: Annotated[str, Parameter(help="A .bnet, SBML-qual or saved .json file.")],
        /,
        *,
        output: Data,
        truth: Truth = None,
        **options: Any,
    ) -> None:
        rules, inputs = lagwire.read_model(model), [model, *options.values()]
        _write(lambda: simulator(rules, **own.values(options)), output, truth, inputs)

    def from_wiring(
        wiring: Annotated[
            str | None, Parameter(help="A reference network. By default, random.")
        ] = None,
        /,
        *,
        output: Data,
        truth: Truth = None,
        **options: Any,
    ) -> None:
        edges, inputs = read_reference(wiring) if wiring else None, [wiring, *options.values()]
        _write(lambda: simulator(edges, **own.values(options)), output, truth, inputs)

    from_file: dict[str, Callable[..., None]] = {"boolean": from_model, "kinetics": from_wiring}
    kind = from_file.get(simulator.__name__, from_options)
    kind.__doc__ = (simulator.__doc__ or "").partition("\n")[0]
    command.command(with_options(kind, own), name=simulator.__name__.replace("_", "-"))


for _simulator in simulation.SIMULATORS:
    _add(_simulator)
