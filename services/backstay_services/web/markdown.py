"""Finds a page's main content and writes it as Markdown."""

import re
import warnings
from typing import Any, NamedTuple

import lxml.html
from lxml.html import HtmlElement
from markdownify import MarkdownConverter

from . import tables

_NOT_TEXT = "//script | //style | //template | //svg | //noscript | //iframe | //button | //select | //dialog | //title"
# Code under a closed tab is still wanted.
_HIDDEN = "//*[@hidden or @aria-hidden='true' or contains(translate(@style, ' ', ''), 'display:none')][not(.//pre)]"
_LANDMARKS = ("//main | //*[@role='main']", "//article", "//*[@id='content' or @id='main' or @id='main-content']")
_FURNITURE = ".//nav | .//footer | .//*[@role='navigation' or @role='search' or @role='contentinfo' or @role='banner']"
_FURNITURE_NAME = re.compile(
    r"(^|[\s_-])(toc|nav|navbar|navheader|navfooter|sidebar|breadcrumbs?|headerlink|cookies?|share)($|\s)"
)
_LANGUAGE = re.compile(r"(?:^|\s)(?:language|lang|highlight|sourceCode)[- ](?!default|none|text\b)([\w+#]+)")
# A landmark with less of the page's text than this is a teaser or a widget.
_LEAST_SHARE = 0.25
# Hidden text of this length, which the page's own script names, is content that a server sent late.
_LEAST_STREAMED = 200
_NOT_A_POWER = re.compile(r"st|nd|rd|th|\[.*|[®™*†‡]")


class Page(NamedTuple):
    title: str
    text: str
    # Its scripts move hidden text into place, so `text` lacks that.
    is_streamed: bool


class _Converter(MarkdownConverter):
    def convert_td(self, el: Any, text: str, parent_tags: Any) -> str:
        """A bar would end the cell, even in code."""
        return str(super().convert_td(el, text.replace("|", r"\|"), parent_tags))  # type: ignore[misc]

    convert_th = convert_td

    def convert_sup(self, el: Any, text: str, parent_tags: Any) -> str:
        """Without a mark, 2 to the 31st would read as 231."""
        if not (raised := text.strip()) or _NOT_A_POWER.fullmatch(raised):
            return text
        return f"^{raised}" if raised.isalnum() else f"^({raised})"

    def convert_sub(self, el: Any, text: str, parent_tags: Any) -> str:
        follows_digit = str(el.previous_sibling or "")[-1:].isdigit()
        return f"_{text}" if follows_digit and text else text

    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> str:
        """Verbatim, in a fence longer than any inside it."""
        for line_break in el.find_all("br"):
            line_break.replace_with("\n")
        code = el.get_text().strip("\n").rstrip()
        holders = [*el.find_all("code", limit=1), el, *list(el.parents)[:2]]
        language = _LANGUAGE.search(" ".join(name for holder in holders for name in holder.get("class") or ()))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"\n\n{fence}{language.group(1) if language else ''}\n{code}\n{fence}\n\n" if code else ""


def _size(element: HtmlElement) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _select(root: HtmlElement, path: str) -> list[HtmlElement]:
    found: list[HtmlElement] = root.xpath(path)
    return found


def _drop(elements: list[HtmlElement]) -> None:
    for element in elements:
        if element.getparent() is not None:
            element.drop_tree()


def _main_content(root: HtmlElement) -> HtmlElement:
    """The page's own landmark where it has one; else the part in which trafilatura finds the article."""
    body, total = next(iter(_select(root, "//body")), root), _size(root)
    for path in _LANDMARKS:
        best = max(_select(root, path), key=_size, default=None)
        if best is not None and _size(best) >= _LEAST_SHARE * total:
            return best
    with warnings.catch_warnings():
        # It asks urllib3 for SOCKS, for downloads of its own that we never make.
        warnings.filterwarnings("ignore", "SOCKS support")
        import trafilatura

    # Its own Markdown loses code blocks and their indentation, so it only says where to look.
    article = " ".join((trafilatura.extract(lxml.html.tostring(root, encoding="unicode"), fast=True) or "").split())
    paragraphs = [(p, " ".join(p.text_content().split())) for p in _select(body, ".//p | .//li | .//h1 | .//h2")]
    kept = [p for p, text in paragraphs if len(text) > 20 and text in article] + _select(body, ".//pre")
    shared = [*reversed(list(kept[0].iterancestors()))] if kept else []
    for element in kept:
        ancestors = set(element.iterancestors())
        shared = [ancestor for ancestor in shared if ancestor in ancestors]
    return shared[-1] if shared and _size(shared[-1]) >= len(article) / 2 else body


def _furniture(main: HtmlElement) -> list[HtmlElement]:
    """Menus and the like within the content. Nothing that holds code or most of the text is one."""
    found, most = _select(main, _FURNITURE), _size(main) / 2
    # A section about, say, cookies has that word as its id, and highlighted code has any word as a class.
    for element in _select(main, ".//*[@class or @id][not(self::section or ancestor::pre)]"):
        if _FURNITURE_NAME.search(f"{element.get('class', '')} {element.get('id', '')}"):
            found.append(element)
    line_numbers = _select(main, ".//*[self::td or self::span][starts-with(@class, 'lineno')]")
    return line_numbers + [
        element for element in found if _size(element) < most and not _select(element, "descendant-or-self::pre")
    ]


def _is_streamed(root: HtmlElement) -> bool:
    scripts = "".join(script.text or "" for script in _select(root, "//script"))
    late = [part.get("id") for part in _select(root, "//body/*[@hidden][@id]") if _size(part) >= _LEAST_STREAMED]
    return any(f'"{name}"' in scripts or f"'{name}'" in scripts for name in late)


def convert(html: str, url: str, links: bool) -> Page:
    # The text is already decoded, whatever encoding it declares.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = lxml.html.document_fromstring(html.encode(errors="replace") + b"<p></p>", parser)
    title, is_streamed = " ".join((root.findtext(".//title") or "").split()), _is_streamed(root)
    # A hidden row takes no place in a table.
    _drop(_select(root, _HIDDEN))
    for table in _select(root, "//table"):
        tables.prepare(table)
    _drop(_select(root, _NOT_TEXT))
    if links:
        root.make_links_absolute(url, handle_failures="discard")
    main = _main_content(root)
    _drop(_furniture(main))
    for table in _select(main, ".//table[.//pre]"):  # A Markdown table cannot hold a code block.
        for part in table.iter("table", "thead", "tbody", "tr", "td", "th"):
            part.tag = "div"
    converter = _Converter(
        heading_style="ATX",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
        strip=["em", "i"] + ([] if links else ["a", "img"]),
        bs4_options="lxml",
    )
    try:
        text = converter.convert(lxml.html.tostring(main, encoding="unicode", with_tail=False))
    except RecursionError:
        text = main.text_content()
    return Page(title, text.strip(), is_streamed)
