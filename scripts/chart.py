"""Draws the first table of docs/reference/benchmarks.md, so that the chart cannot differ from the page."""

import re
from html import escape

_ROW = re.compile(r"^\| (.+) \| ([\d.]+ m?s) \| (.+) \| ([\d.]+ m?s) \|", re.MULTILINE)
_WIDTH, _LEFT, _LONGEST_BAR, _ROW_HEIGHT, _BAR_HEIGHT, _TOP = 820, 250, 400, 50, 17, 48


def _seconds(figure: str) -> float:
    number, unit = figure.split()
    return float(number) / (1000 if unit == "ms" else 1)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words.replace("`", ""))}</text>'


def draw(page: str) -> str:
    rows = _ROW.findall(page.split("\n## ")[1])
    height = _TOP + _ROW_HEIGHT * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" font-family="sans-serif"'
        ' font-size="13" fill="#1f2328">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        _text(12, 24, "Shorter is quicker. Each pair has a scale of its own.", ' font-weight="bold"'),
    ]
    for number, (measure, ours, peer, theirs) in enumerate(rows):
        top, longest = _TOP + _ROW_HEIGHT * number, max(_seconds(ours), _seconds(theirs))
        parts.append(_text(_LEFT - 12, top + _BAR_HEIGHT + 5, measure, ' text-anchor="end"'))
        for y, name, figure, colour in ((top, "Backstay", ours, "#0969da"), (top + 19, peer, theirs, "#afb8c1")):
            length = _LONGEST_BAR * _seconds(figure) / longest
            parts.append(f'<rect x="{_LEFT}" y="{y}" width="{length:.0f}" height="{_BAR_HEIGHT}" fill="{colour}"/>')
            parts.append(_text(_LEFT + length + 8, y + 13, f"{name}: {figure}"))
    return "\n".join([*parts, "</svg>\n"])
