"""GitHub's issues on loopback, with its paging and rate limits."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PAGE = 3
FIRST_PATH = "/repos/team/shop/issues"


class GitHub(ThreadingHTTPServer):
    """`obstacles` maps a request's number, from 1, to the status and headers that it gets instead of an answer."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issues, self.obstacles, self.requests = {}, {}, []
        # Where the issues are now, and the new address of each issue that was transferred.
        self.path, self.transferred = FIRST_PATH, {}
        self.url = self.next_host = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, title, body=None, **more):
        number = len(self.issues) + 1
        issue = {"number": number, "title": title, "body": body, "state": "open", "html_url": f"issues/{number}"}
        return self.issues.setdefault(number, issue | more)


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        github, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        github.requests.append((self.command, self.headers["Authorization"]))
        if obstacle := github.obstacles.get(len(github.requests)):
            return self.reply(obstacle[0], {"message": "No."}, obstacle[1])
        if url.path.startswith(FIRST_PATH) and github.path != FIRST_PATH:
            return self.redirect(self.path.replace(FIRST_PATH, github.path))
        if url.path in github.transferred.values():
            return self.reply(200, github.issues[1] | {"title": "Transferred", "body": None})
        if not url.path.startswith(github.path):
            return self.reply(404, {"message": "Not Found"})
        if self.command == "POST":
            return self.reply(201, github.add(**body))
        if (number := url.path.rpartition("/")[2]).isdigit():
            if int(number) in github.transferred:
                return self.redirect(github.transferred[int(number)])
            github.issues[int(number)].update(body)
            return self.reply(200, github.issues[int(number)])
        page = int(dict(parse_qsl(url.query)).get("page", 1))
        listed = [issue for issue in github.issues.values() if issue["state"] == "open"][PAGE * (page - 1) :]
        link = {"Link": f'<{github.next_host}{url.path}?page={page + 1}>; rel="next"'} if len(listed) > PAGE else {}
        return self.reply(200, listed[:PAGE], link)

    do_GET = do_POST = do_PATCH = answer

    def redirect(self, path):
        status = 301 if self.command == "GET" else 307
        return self.reply(status, {"message": "Moved Permanently"}, {"Location": self.server.url + path})

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
