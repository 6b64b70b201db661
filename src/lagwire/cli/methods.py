"""`lagwire methods`."""

import textwrap

from lagwire import methods
from lagwire.errors import flag


def command(name: str | None = None, /) -> None:
    """List the methods: what each needs, gives and costs.

    Parameters
    ----------
    name
        Show only this method.
    """
    for method in map(methods.get, [name] if name else methods.NAMES):
        record = method.record
        summary = (method.__doc__ or "").partition("\n")[0]
        print(f"{method.name}{' (default)' * (method.name == methods.DEFAULT)}: {summary}")
        facts = {
            "choose": record.choose_when,
            "needs": record.needs,
            "gives": record.gives,
            "cost": record.cost,
            "options": " ".join(map(flag, method.options)) or "none of its own",
            "source": record.citation,
        }
        for label, fact in facts.items():
            indents = {"initial_indent": f"  {label:9}", "subsequent_indent": " " * 11}
            print(textwrap.fill(fact, 96, break_on_hyphens=False, **indents))  # type: ignore[arg-type]
        print()
