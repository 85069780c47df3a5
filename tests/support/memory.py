"""A user of memory, with a token and a project of their own, so that tests can share a stack."""

import json
import os
import socket
import subprocess
import sys
import uuid

import pytest

from backstay_gateway.tokens import Tokens, tool_scopes

from .repo import Repo

# Built from parts, so that no scanner takes this file for a leak.
SECRET = "ghp_" + "a1B2c3D4e5" * 4


def new_token(stack, scopes=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BACKSTAY_HOME", str(stack.home))
        patch.setenv("BACKSTAY_DATABASE_URL", stack.environment.get("BACKSTAY_DATABASE_URL", ""))
        return Tokens().create(f"user-{uuid.uuid4().hex[:8]}", scopes or tool_scopes())[1]


def unused_url():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{unused.getsockname()[1]}"


def stored_bytes(stack):
    """Of PostgreSQL only the rows, as its files keep deleted text until they are vacuumed."""
    files = [*stack.home.glob("data/memory.db*"), *stack.home.glob("*.log")]
    return b"".join(path.read_bytes() for path in files) + repr(stack.sql("memory", "SELECT * FROM entries")).encode()


class Person(Repo):
    def __init__(self, stack, root, token=None):
        self.stack, self.token = stack, token or new_token(stack)
        super().__init__(root, stack.client(token=self.token))

    def at(self, folder):
        return Person(self.stack, folder, self.token)

    def say(self, *texts, session_id="talk", **fields):
        """The user and the assistant take turns. Returns the ids."""
        roles = ("user", "assistant")
        messages = [{"role": roles[number % 2], "content": text} | fields for number, text in enumerate(texts)]
        return self.call("tdai_capture", messages=messages, session_id=session_id)["ids"]

    def remember(self, content, **arguments):
        return self.call("remember", content=content, **arguments)["id"]

    def results(self, query, tool="hermes_codex_search", **arguments):
        return self.call(tool, query=query, **arguments)["results"]

    def find(self, query, tool="hermes_codex_search", **arguments):
        return [result["content"] for result in self.results(query, tool, **arguments)]

    def all(self, kind):
        return [result["content"] for result in reversed(self.call("memory_list", kind=kind, limit=200)["results"])]

    def environment(self):
        machine = {name: os.environ[name] for name in ("BACKSTAY_HOME", "HERMES_HOME", "HOME")}
        return machine | {"BACKSTAY_URL": self.stack.url, "BACKSTAY_TOKEN": self.token}

    def cli(self, *arguments, given=None):
        return self.stack.cli(*arguments, cwd=self.root, given=given, **self.environment())

    def hook(self, event, session_id="now", environment=None, **payload):
        """Run the hook as Claude Code does, and return the context that it adds."""
        given = json.dumps({"hook_event_name": event, "session_id": session_id, "cwd": str(self.root)} | payload)
        patient = {"BACKSTAY_HOOK_TIMEOUT": "30", "BACKSTAY_HOOK_REST": "0", "BACKSTAY_CHECK_TURNS": "0"}
        variables = os.environ | self.environment() | patient | (environment or {})
        command = [sys.executable, "-m", "backstay.hooks", "claude"]
        result = subprocess.run(command, input=given, env=variables, capture_output=True, text=True, check=True)
        assert not result.stderr
        return json.loads(result.stdout or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")
