"""The web on loopback: a site, and a SearXNG."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Server(ThreadingHTTPServer):
    """`pages` maps a path to a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.pages, self.requests, self.closing = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve(self, page, kind="text/html", status=200, **headers):
        path = f"/page{len(self.pages)}"
        self.pages[path] = page if callable(page) else lambda handler: handler.answer(page, kind, status, **headers)
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.params = dict(parse_qsl(urlsplit(self.path).query))
        self.server.requests.append(self)
        with contextlib.suppress(OSError):
            self.server.pages.get(urlsplit(self.path).path, lambda handler: handler.answer("", status=404))(self)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.do_GET()

    def do_CONNECT(self):
        """As a proxy, it answers the tunnelled request itself."""
        self.server.requests.append(self)
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while self.rfile.readline().strip():
            pass
        self.answer("through the proxy")

    def answer(self, body, kind="text/html", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Type": kind, **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


class Searxng(Server):
    """Answers as SearXNG does: 200 even with every engine down, HTML in snippets, and a redirect for `!!`."""

    def __init__(self, elsewhere):
        super().__init__()
        self.engines = {"alpha": ["general"], "beta": ["general"], "gamma": ["news"]}
        self.down, self.json_on, self.elsewhere = set(), True, elsewhere
        rows = [{"name": name, "categories": categories, "enabled": True} for name, categories in self.engines.items()]
        rows = [row | dict.fromkeys(("paging", "time_range_support"), row["name"] == "alpha") for row in rows]
        self.pages = {
            "/search": self.search,
            "/config": lambda h: h.answer(json.dumps({"engines": rows}), "application/json"),
        }

    def search(self, handler):
        params = handler.params
        if not self.json_on:
            return handler.answer("Forbidden", status=403)
        if any(word.startswith("!!") for word in params["q"].split()):
            return handler.answer("", status=302, Location=self.elsewhere.url)
        categories = set(params.get("categories", "" if "engines" in params else "general").split(","))
        named = params.get("engines", "").split(",")
        self.asked = [name for name, own in self.engines.items() if name in named or categories & set(own)]
        if params["pageno"] != "1" or "time_range" in params:
            self.asked = [name for name in self.asked if name == "alpha"]
        answering = [name for name in self.asked if name not in self.down]
        urls = ["https://example.org/a", "http://www.example.org/a/?utm_source=x", "https://example.org/b"]
        results = [
            {"url": url, "title": f"Title {n}", "content": "A <b>bold</b> caf&eacute; Vec<T>", "engines": answering}
            for n, url in enumerate(urls if answering and params["q"] != "nothing" else [])
        ]
        failed = [[name, "Suspended: too many requests"] for name in self.asked if name in self.down]
        return handler.answer(json.dumps({"results": results, "unresponsive_engines": failed}), "application/json")
