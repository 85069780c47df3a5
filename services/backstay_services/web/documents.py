"""Turns a download into text, whatever its type and encoding."""

import io
import re
from dataclasses import dataclass

import webencodings

from backstay.common.errors import BackstayError, Code
from backstay.common.files import is_binary

from ..runtime.text import decoded

_DECLARED_CHARSET = re.compile(
    rb"""<(?:meta|\?xml)[^>]{0,300}?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE
)
_LOOKS_LIKE_HTML = re.compile(rb"\s*(<!doctype html|<html|<head|<body)", re.IGNORECASE)
# A page with scripts and less text than this is waiting for them.
_LEAST_TEXT = 250


@dataclass(frozen=True)
class Download:
    url: str
    media_type: str
    charset: str | None
    body: bytes


@dataclass(frozen=True)
class Document:
    url: str
    title: str
    text: str
    needs_scripts: bool = False
    rendered: bool = False


def is_pdf(download: Download) -> bool:
    return download.body.lstrip().startswith(b"%PDF-")


def to_document(download: Download, links: bool) -> Document:
    if is_pdf(download):
        return _from_pdf(download)
    if is_binary(download.body) or re.match("image/(?!svg)|audio/|video/", download.media_type):
        kind = download.media_type or "binary"
        raise BackstayError(Code.FAILED_PRECONDITION, f"This is {kind} data; web_read reads HTML, text, JSON and PDF.")
    text = _decode(download)
    if "html" not in download.media_type and (download.media_type or not _LOOKS_LIKE_HTML.match(download.body)):
        return Document(download.url, "", text)
    # Its libraries are large, and an idle service does without them, as it does without the one for PDF.
    from .markdown import convert

    page = convert(text, download.url, links)
    is_waiting = len(page.text) < _LEAST_TEXT and "<script" in text.lower()
    return Document(download.url, page.title, page.text, is_waiting or page.is_streamed)


def _decode(download: Download) -> str:
    """Labels mean what they do to a browser: `ISO-8859-1` is Windows-1252, and a byte-order mark overrules them."""
    in_page = _DECLARED_CHARSET.search(download.body[:4096])
    for label in (download.charset, in_page and in_page.group(1).decode()):
        if label and (encoding := webencodings.lookup(label)):
            return webencodings.decode(download.body, encoding)[0]
    return decoded(download.body)


def _from_pdf(download: Download) -> Document:
    import pypdf

    try:
        reader = pypdf.PdfReader(io.BytesIO(download.body))
        pages = [page.extract_text().strip() for page in reader.pages]
        title = str((reader.metadata and reader.metadata.title) or "")
    except Exception as error:  # A damaged file can raise anything.
        raise BackstayError(Code.FAILED_PRECONDITION, f"The PDF is damaged or encrypted: {str(error)[:200]}") from None
    if not any(pages):
        raise BackstayError(Code.FAILED_PRECONDITION, "The PDF holds no text, only pictures; it would need OCR.")
    text = "\n\n".join(f"## Page {number}\n\n{page}" for number, page in enumerate(pages, 1) if page)
    return Document(download.url, title.encode(errors="replace").decode(), text.encode(errors="replace").decode())
