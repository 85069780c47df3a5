"""A user's repository: a few inline files, and a client that works in it."""

import subprocess
import textwrap
from pathlib import Path

import pytest

from backstay import BackstayError


class Repo:
    def __init__(self, root, client):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.client = client.at(self.root)

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return self

    def append(self, name, text):
        return self.write({name: (self.root / name).read_bytes() + text.encode()})

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def git(self, *arguments, given=None):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        command = ["git", "-C", self.root, *identity, "-c", "protocol.file.allow=always", *map(str, arguments)]
        result = subprocess.run(command, input=given, capture_output=True)
        assert result.returncode == 0, result.stderr
        return result.stdout.decode().strip()

    def commit(self, files=None):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.write(files or {}).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "commit")
        return self

    def apply(self, patch):
        self.git("apply", given=patch.encode())

    def call(self, tool, /, **arguments):
        return self.client.call(tool, arguments)

    def error(self, tool, /, **arguments):
        with pytest.raises(BackstayError) as caught:
            self.call(tool, **arguments)
        return caught.value

    def verify(self, path, **arguments):
        return self.call("lsp_verify", filepath=str(path), **arguments)

    def search(self, query, **arguments):
        """The files of the results, best first."""
        return [hit["file_path"] for hit in self.call("semble_search", query=query, **arguments)["results"]]
