"""Tables that read well at a terminal and paste into Markdown."""

from collections.abc import Iterator, Sequence


def table(header: Sequence[str], rows: Sequence[Sequence[str]], *, n_labels: int) -> Iterator[str]:
    """The first `n_labels` columns are set to the left, and the others to the right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (w - 1) + ("-" if i < n_labels else ":") for i, w in enumerate(widths)]
    for row in (header, rule, *rows):
        cells = (
            c.ljust(widths[i]) if i < n_labels else c.rjust(widths[i]) for i, c in enumerate(row)
        )
        yield f"| {' | '.join(cells)} |"
