"""A real embedded stack in a home of its own. Benchmarks use it too."""

import contextlib
import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import psutil
import psycopg

from backstay import BackstayError, Client

BACKSTAY = str(Path(sys.executable).with_name("backstay"))


# A developer's own settings, which must reach no test or benchmark.
OWN_SETTINGS = ("BACKSTAY_", "HERMES_", "TDAI_", "OMNI_", "SEARXNG_")


def eventually(probe, seconds=60, explain=str):
    """Return the probe's first true result, for states that no event announces."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(BackstayError, OSError):
            if result := probe():
                return result
        threading.Event().wait(0.05)
    raise AssertionError(f"still not so after {seconds} s {explain()}")


def is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Stack:
    def __init__(self, home, **settings):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.environment = os.environ | {"BACKSTAY_HOME": str(home)} | {k: str(v) for k, v in settings.items()}
        self.log = self.home / "test.log"
        self.port = 0

    def start(self):
        with self.log.open("ab") as log:
            command = [BACKSTAY, "serve", "--port", str(self.port)]
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.greeting = self.process.stdout.readline()
        assert "http://" in self.greeting, self.log.read_text()
        self.url, self.port = re.search(r"(http://127.0.0.1:(\d+))", self.greeting).groups()
        self.token = self.environment.get("BACKSTAY_TOKEN") or (self.home / "token").read_text().strip()
        return self

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    __enter__ = start

    def __exit__(self, *_):
        self.stop()

    def client(self, cwd=None, token=None):
        return Client(self.url, token or self.token, cwd)

    def cli(self, *arguments, cwd=None, given=None, **environment):
        command = [BACKSTAY, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment | environment, cwd=cwd, input=given, capture_output=True, text=True
        )

    def new_token(self, user, *options):
        return self.cli("token", "create", user, *options).stdout.strip()

    def http(self, path, body=None, token=None, headers=None):
        """Return the status and the parsed body. `token=""` sends none."""
        token = self.token if token is None else token
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        sent = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            response = urllib.request.urlopen(urllib.request.Request(self.url + path, data, sent | (headers or {})))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            text = response.read().decode()
            return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else text

    def sql(self, owner, statement):
        """Run a statement on an owner's data, behind the stack's back, and return its rows."""
        if url := self.environment.get("BACKSTAY_DATABASE_URL"):
            with psycopg.connect(url, options=f"-c search_path=backstay_{owner}") as database:
                result = database.execute(statement)
                return result.fetchall() if result.description else []
        with contextlib.closing(sqlite3.connect(self.home / f"data/{owner}.db", timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    def processes(self):
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def service(self, name):
        children = psutil.Process(self.process.pid).children()
        return next(child for child in children if f"backstay_services.{name}" in child.cmdline())

    def wait_until_ready(self):
        eventually(lambda: self.http("/readyz")[0] == 200)
