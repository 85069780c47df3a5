"""An OpenAI-compatible endpoint on loopback, whose replies a test gives as a function of the request."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def tool_call(name, **arguments):
    call = {"id": "call", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"content": None, "tool_calls": [call]}


class ChatModel(ThreadingHTTPServer):
    """`reply` returns a text, a message, or an HTTP status."""

    def __init__(self, reply=lambda request: 500):
        super().__init__(("127.0.0.1", 0), Handler)
        self.reply = reply
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A test may kill the caller."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = 404
        if self.path == "/v1/chat/completions":
            self.server.requests.append(request | {"authorization": self.headers["Authorization"]})
            reply = self.server.reply(request)
        message = {"role": "assistant"} | (reply if isinstance(reply, dict) else {"content": reply})
        ending = message.pop("finish_reason", "stop")
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"index": 0, "finish_reason": ending, "message": message}]}).encode())

    def log_message(self, *_):
        pass
