"""A model on loopback that makes a fixed list of tool calls, in the dialect of each host."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def chat_events(step, number):
    call = step and {"name": step[0], "arguments": json.dumps(step[1])}
    calls = [{"index": 0, "id": f"call_{number}", "type": "function", "function": call}]
    delta = {"role": "assistant", **({"tool_calls": calls} if step else {"content": "Done."})}
    base = {"id": "chat", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    yield base | {"choices": [{"index": 0, "delta": delta}]}
    yield base | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}]}
    yield base | {"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20}}


def messages_events(step, number):
    usage = {"input_tokens": 10, "output_tokens": 10}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if step:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def responses_events(step, number):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    if step:
        namespace, _, name = step[0].rpartition("__")
        item = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": json.dumps(step[1])}
        item |= {"namespace": namespace} if namespace else {}
    yield {"type": "response.created", "response": {"id": f"response_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"response_{number}"}}


def gemini_events(step, number):
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "Done."}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    yield {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 20}}


DIALECTS = {"completions": chat_events, "messages": messages_events, "responses": responses_events}
DIALECTS["streamGenerateContent"] = gemini_events


def as_offered(step, tools):
    """As a real model would call it: by Hermes's `tool_call` if it is hidden, and with each required default."""
    schemas = {tool["function"]["name"]: tool["function"].get("parameters", {}) for tool in tools}
    name, arguments = step
    if name not in schemas:
        return ("tool_call", {"name": name, "arguments": arguments}) if "tool_call" in schemas else step
    required = {key: schemas[name]["properties"][key] for key in schemas[name].get("required", ())}
    return name, {key: field["default"] for key, field in required.items() if "default" in field} | arguments


def text_of(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


class ScriptedModel(ThreadingHTTPServer):
    """Each step is a tool's name and arguments, or None to end the turn. Requests without tools use up no step."""

    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps = list(steps)
        self.requests = []
        # Those that do not stream, such as an advisor's. `answer_aside` gives a text, or None to refuse.
        self.side_requests = []
        self.answer_aside = lambda request: "Done."
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def tool_results(self):
        """What the host had shown the model of each tool call by its last request."""
        results = []
        for item in self.requests[-1].get("messages") or self.requests[-1]["input"]:
            if item.get("role") == "tool" or item.get("type") == "function_call_output":
                results.append(text_of(item.get("content") or item["output"]))
            elif isinstance(item.get("content"), list):
                results += [text_of(part["content"]) for part in item["content"] if part["type"] == "tool_result"]
        return results

    def replies(self):
        """The same, parsed from the first `{` on."""
        return [
            json.JSONDecoder().raw_decode(text, text.find("{"))[0] if '{"' in text else text
            for text in self.tool_results()
        ]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        found = self.path == "/v1/models"
        self.answer(200 if found else 404, "application/json", json.dumps({"data": [{"id": "mock"}]} if found else {}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        dialect, model, step = DIALECTS.get(re.split("[/:]", self.path.partition("?")[0])[-1]), self.server, None
        if dialect is None:
            return self.answer(404, "application/json", "{}")
        if not request.get("stream") and dialect is not gemini_events:
            model.side_requests.append(request)
            if (text := model.answer_aside(request)) is None:
                return self.answer(400, "application/json", '{"error": {"message": "Refused."}}')
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
            return self.answer(
                200, "application/json", json.dumps({"id": "chat", "model": "mock", "choices": [choice]})
            )
        if request.get("tools"):
            model.requests.append(request)
            step = model.steps.pop(0) if model.steps else None
        if step and dialect is chat_events:
            step = as_offered(step, request["tools"])
        events = dialect(step, len(model.requests))
        frames = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
        return self.answer(200, "text/event-stream", "".join(frames) + "data: [DONE]\n\n" * (dialect is chat_events))

    def answer(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
