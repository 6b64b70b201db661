"""Print Markdown tables as their rows become ready."""


def row(*cells, digits=2):
    texts = (f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
