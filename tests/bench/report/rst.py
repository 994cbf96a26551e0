# SPDX-License-Identifier: GPL-2.0-only
"""Lay out reStructuredText so that it fits a screen's width."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest

WIDTH = 100
GAP = "  "


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    return textwrap.wrap(text, width, subsequent_indent=indent, break_long_words=False,
                         break_on_hyphens=False)


def paragraph(text: str) -> str:
    return "\n".join(wrap(text, WIDTH))


def bullet(text: str) -> str:
    return "\n".join(wrap(f"* {text}", WIDTH, "  "))


def fit(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the columns' widths, narrowed where that makes the fewest cells wrap."""
    columns = list(zip(*rows))
    widths = [max(map(len, column)) for column in columns]
    words = [max(len(word) for cell in column for word in cell.split()) for column in columns]
    while sum(widths) + len(GAP) * (len(widths) - 1) > WIDTH:
        # Text in the first column begins a new row, so that one cannot wrap.
        loose = [i for i in range(1, len(widths)) if widths[i] > words[i]]
        if not loose:
            raise ValueError(f"this table cannot fit in {WIDTH} columns: {', '.join(rows[0])}")
        widths[min(loose, key=lambda i: sum(len(cell) >= widths[i] for cell in columns[i]))] -= 1
    return widths


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return a simple table, without the columns that are empty in every row."""
    if not rows:
        return ""
    filled = [i for i in range(len(header)) if any(row[i] for row in rows)]
    header, *rows = [[row[i] for i in filled] for row in [header, *rows]]
    widths = fit([header, *rows])

    def lines(row: Sequence[str]) -> list[str]:
        wrapped = zip_longest(*map(wrap, row, widths), fillvalue="")
        return [GAP.join(map(str.ljust, parts, widths)).rstrip() for parts in wrapped]

    rule = GAP.join("=" * width for width in widths)
    body = [line for row in rows for line in lines(row)]
    return "\n".join([rule, *lines(header), rule, *body, rule])
