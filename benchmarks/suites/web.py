"""`web_read` against raw HTML on real documentation, and the time of a cached search."""

import functools
import random
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lxml.html

from benchmarks.harness import CannotRun, duration, median_time
from tests.support.outside import Searxng

DOCS = Path("/usr/share/doc")
# Debian's package, its pages, and where their main content is.
MANUALS = {
    "python3.11-doc": ("python3.11/html/library/*.html", "//*[@role='main']"),
    "python-django-doc": ("python-django-doc/html/topics/**/*.html", "//*[@id='yui-main']"),
    "postgresql-doc-15": ("postgresql-doc-15/html/sql-*.html", "//body"),
    "git-doc": ("git-doc/git-*.html", "//*[@id='content']"),
}
PAGES_EACH = 5


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def run(bench):
    if missing := [package for package, (pattern, _) in MANUALS.items() if not any(DOCS.glob(pattern))]:
        raise CannotRun(f"apt install {' '.join(missing)}")
    site = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=DOCS))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    address, totals = f"127.0.0.1:{site.server_port}", []
    with Searxng(None) as searxng, bench.stack(BACKSTAY_WEB_ALLOW=address, SEARXNG_URL=searxng.url) as stack:
        client = stack.client()
        for package, (pattern, main) in MANUALS.items():
            pages = random.Random(0).sample(sorted(DOCS.glob(pattern)), PAGES_EACH)
            totals.append(
                [sum(column) for column in zip(*(measure(client, address, p, main) for p in pages), strict=True)]
            )
            report(bench, package, *totals[-1])
        report(bench, f"All {PAGES_EACH * len(MANUALS)} pages", *map(sum, zip(*totals, strict=True)), is_total=True)
        cached = median_time(lambda _: client.call("searxng_query", {"query": "grpc deadline"}), 101)
        bench.report("A cached search", duration(cached), "", "10 ms", cached < 0.01)
    site.shutdown()


def measure(client, address, page, main):
    """Characters of the Markdown, the HTML and its bare text; code blocks kept, and in all."""
    arguments = {"url": f"http://{address}/{page.relative_to(DOCS)}", "max_chars": 200_000}
    first = client.call("web_read", arguments)
    text = first["text"] + "".join(
        client.call("web_read", arguments | {"page": n + 1})["text"] for n in range(1, first["pages"])
    )
    content = lxml.html.parse(page).xpath(main)[0]
    blocks, words = [" ".join(pre.text_content().split()) for pre in content.iter("pre")], " ".join(text.split())
    bare = len(" ".join(content.text_content().split()))
    return len(text), len(page.read_text(errors="replace")), bare, sum(block in words for block in blocks), len(blocks)


def report(bench, name, ours, html, bare, kept, blocks, is_total=False):
    figure = f"{ours / html:.2f} of the HTML; {kept} of {blocks} code blocks"
    target = ("0.20; every block", ours <= html / 5 and kept == blocks) if is_total else ()
    bench.report(name, figure, f"bare text {bare / html:.2f}", *target)
