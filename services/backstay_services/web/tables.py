"""Rewrites an HTML table so that each cell says in Markdown what it shows in a browser."""

import lxml.html
from lxml.html import HtmlElement

_MOST_COLUMNS = 100
# A longer text is given once, and the rows below get an empty cell.
_LONGEST_REPEATED = 80
_ICONS = ".//svg | .//img | .//input[@type='checkbox'] | .//*[self::i or self::span][not(normalize-space())]"


def prepare(table: HtmlElement) -> None:
    for icon in table.xpath(_ICONS):
        if label := _label(icon):
            icon.clear(keep_tail=True)
            icon.tag, icon.text = "span", f" {label} "
    for group in (table, *table.xpath("thead | tbody | tfoot")):
        _fill_spanned_rows(group.xpath("tr"))


def _label(icon: HtmlElement) -> str:
    """What a screen reader would say."""
    if icon.tag == "input":
        return "[x]" if "checked" in icon.attrib else "[ ]"
    return str(icon.get("aria-label") or icon.get("alt") or icon.get("title") or icon.findtext("title") or "").strip()


def _span(cell: HtmlElement, name: str) -> int:
    given = cell.get(name, "").strip()[:5]
    return int(given) if given.isdecimal() else 1


def _fill_spanned_rows(rows: list[HtmlElement]) -> None:
    """Markdown has no `rowspan`, and without these copies the cells below one would move to the left."""
    # By column: the last row that a cell from above covers, and its text.
    covered: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(rows):
        own, column = row.xpath("td | th"), 0
        while column < _MOST_COLUMNS:
            last_row, text = covered.get(column, (-1, ""))
            if last_row >= number:
                copy = lxml.html.Element("td")
                copy.text = text
                row.insert(row.index(own[0]) if own else len(row), copy)
                column += 1
                continue
            if not own:
                break
            cell = own.pop(0)
            # A span of 0 reaches to the end.
            last_row = number + (_span(cell, "rowspan") or len(rows)) - 1
            text = " ".join(cell.text_content().split()) if last_row > number else ""
            for offset in range(min(_span(cell, "colspan") or 1, _MOST_COLUMNS)):
                covered[column] = (last_row, text if not offset and len(text) <= _LONGEST_REPEATED else "")
                column += 1
