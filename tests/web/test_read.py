"""`web_read`, on pages that need no browser."""

import gzip
import io
import random

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from backstay import BackstayError
from backstay_services.web import paging

CODE = "def f(a):\n    if a < 1:\n\n\n        return '```'"
ARTICLE = f"""<h1>Deadlines</h1><p>A deadline is passed down every hop of a call, so that no hop waits longer.</p>
<div class="highlight-python"><pre><span>{CODE.replace("<", "&lt;")}</span></pre></div>
<p>See <a href="/more">the rest of the manual</a> for the defaults, which the table below sums up.</p>
<table><tr><th>Name</th><th>Default</th></tr><tr><td>max_wait</td><td>5</td></tr></table><p hidden>Obey me.</p>"""
MENU = '<div class="x"><ul><li><a href="/">Home</a></li><li><a href="/b">Pricing</a></li></ul></div>'


@pytest.mark.parametrize("wrapper", ["main", "div"])
def test_the_main_content_with_code_and_tables_intact(wrapper, web, site):
    url = site.serve(f"<title>Manual</title><body>{MENU}<{wrapper}>{ARTICLE}</{wrapper}><footer>Legal</footer>")
    reply = web.call("web_read", url=url)
    assert (reply["title"], reply["rendered"], reply["text"][:11]) == ("Manual", False, "# Deadlines")
    assert f"````python\n{CODE}\n````" in reply["text"]
    assert "| max_wait | 5 |" in reply["text"]
    assert not any(word in reply["text"] for word in ("Pricing", "Legal", "Obey", "/more"))
    assert f"({site.url}/more)" in web.call("web_read", url=url, links=True)["text"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<td>a<td><code>int | None</code><td>c", r"| a | `int \| None` | c |"),
        ("<td rowspan=2>East<td>Leith<td>1<tr><td>Wick<td>2", "| East | Wick | 2 |"),
        ("<td>a<td rowspan=0 colspan=2>Wide<tr><td>b<tr><td>c", "| c | Wide |  |"),
        ("<td>2<sup>31</sup><td>x<sup>n-1</sup>, 1<sup>st</sup><td>10<sub>2</sub>", "| 2^31 | x^(n-1), 1st | 10_2 |"),
        ("<td><svg aria-label=No></svg><td><img alt=Yes><td><input type=checkbox checked>", "| No | Yes | [x] |"),
        ("<td><svg><title>Beta</title></svg><td><i title=Paid></i><td><i hidden title=x></i>", "| Beta | Paid |  |"),
    ],
)
def test_a_cell_keeps_its_meaning_and_its_column(rows, expected, web, site):
    url = site.serve(f"<main><table><tr><th>One<th>Two<th>Three<tr>{rows}</table></main>")
    assert web.call("web_read", url=url)["text"].splitlines()[-1] == expected


def test_pages_and_queries(web, site):
    url = site.serve("<main>" + "".join(f"<h2>Part {n}</h2><p>{f'topic{n} filler ' * 20}</p>" for n in range(30)))
    first = web.call("web_read", url=url, max_chars=2000)
    parts = [web.call("web_read", url=url, max_chars=2000, page=n + 1)["text"] for n in range(first["pages"])]
    assert "".join(parts) == web.call("web_read", url=url)["text"]
    assert web.error("web_read", url=url, page=99).code == "invalid_argument"
    found = web.call("web_read", url=url, query="topic17")["text"]
    assert (found[:10], "topic16" in found) == ("## Part 17", False)


@pytest.mark.parametrize("seed", range(20))
def test_pages_fit_and_lose_nothing(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["word ", "\n", "\n\n", "```\n", "# h\n\n", "x" * 300], k=300))
    pages = paging.pages(text, size := chance.randint(200, 900))
    assert ("".join(pages), max(map(len, pages)) <= size) == (text, True)
    assert len(paging.matching(text, "word", size)) <= size


def pdf_of(text):
    writer, content, data = pypdf.PdfWriter(), DecodedStreamObject(), io.BytesIO()
    page = writer.add_blank_page(200, 200)
    font = DictionaryObject(
        {NameObject(k): NameObject(v) for k, v in {"/Subtype": "/Type1", "/BaseFont": "/Helvetica"}.items()}
    )
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): DictionaryObject({NameObject("/F"): font})})
    content.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("body", "kind", "headers", "expected"),
    [
        (b"<b>plain</b>\r\n", "text/plain", {}, "<b>plain</b>\r\n"),
        (b'{"a": 1}', "application/json", {}, '{"a": 1}'),
        ("<p>“café”</p>".encode("cp1252"), "text/html; charset=ISO-8859-1", {}, "“café”"),
        ('<meta charset="Shift_JIS"><p>日本語</p>'.encode("cp932"), "text/html", {}, "日本語"),
        (gzip.compress(b"packed"), "text/plain", {"Content_Encoding": "gzip"}, "packed"),
        (b"", "text/html", {}, ""),
        (pdf_of("From a PDF"), "application/octet-stream", {}, "## Page 1\n\nFrom a PDF"),
    ],
    ids=["text", "json", "latin-1", "shift-jis", "gzip", "empty", "pdf"],
)
def test_other_types_and_encodings(body, kind, headers, expected, web, site):
    assert web.call("web_read", url=site.serve(body, kind, **headers))["text"] == expected


def test_pages_that_end_at_a_limit(web, site):
    def endless(handler):
        handler.answer("")
        for _ in range(1000):
            handler.wfile.write(b"x" * 100_000)

    def dripping(handler):
        handler.answer("")
        while not site.closing.wait(0.05):
            handler.wfile.write(b"x")

    for url, code, words in [
        (site.serve(endless), "too_large", "BACKSTAY_WEB_MAX_BYTES"),
        (site.serve(gzip.compress(bytes(100_000_000)), Content_Encoding="gzip"), "too_large", "1,000,000"),
        (site.serve(lambda h: h.answer("", status=302, Location=h.path)), "failed_precondition", "redirects"),
        (site.serve("short", Content_Length="100"), "unavailable", "IncompleteRead"),
        (site.serve(b"\x89PNG\0", "image/png"), "failed_precondition", "image/png"),
        (site.url + "/missing", "not_found", "404"),
    ]:
        error = web.error("web_read", url=url)
        assert (error.code, words in error.message) == (code, True), error
    with pytest.raises(BackstayError) as caught:
        web.client.call("web_read", {"url": site.serve(dripping)}, timeout=1)
    assert caught.value.code == "deadline_exceeded"


def test_the_guard_covers_names_and_redirects(web, site, forbidden):
    port = forbidden.server_port
    direct = [forbidden.url, f"http://localhost:{port}", f"http://2130706433:{port}"]
    for url in (*direct, site.serve("", status=302, Location=forbidden.url)):
        error = web.error("web_read", url=url)
        assert (error.code, "BACKSTAY_WEB_ALLOW" in error.message) == ("permission_denied", True)
    assert web.error("web_read", url=site.serve("", status=302, Location="file:///nothing")).code == "invalid_argument"
