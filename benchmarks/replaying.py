"""What the benchmarks that replay a clone's commits share: the clone, what its own commands said, and a stack."""

import argparse
import contextlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import end_residents
from tests.support.stack import OWN_SETTINGS, Stack


def parser_for(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--source", nargs="+", required=True, help="git's patterns for the source files")
    parser.add_argument("--head", default="HEAD", help="the last commit")
    parser.add_argument("--commits", type=int, default=40, help="how many of those that change source")
    parser.add_argument("--truth", type=Path, help="a file that keeps what the command said, for later runs")
    parser.add_argument("--home", type=Path, help="a home for the stack, to keep the checkers that it installs")
    return parser


@contextlib.contextmanager
def client_for(options):
    """A client in the clone, with a stack of its own and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith(OWN_SETTINGS)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="replay-") as scratch:
        os.environ |= {"BACKSTAY_HOME": str(Path(scratch, "client")), "XDG_RUNTIME_DIR": scratch}
        with Stack(options.home or Path(scratch, "stack")) as stack, stack.client(options.clone) as client:
            try:
                yield client
            finally:
                end_residents()


class Replayer:
    def __init__(self, options, client):
        self.options, self.client = options, client
        self.known = json.loads(options.truth.read_text()) if options.truth and options.truth.exists() else {}

    def git(self, *words):
        done = subprocess.run(["git", *words], cwd=self.options.clone, check=True, capture_output=True, text=True)
        return done.stdout.splitlines()

    def commit(self, commit):
        raise NotImplementedError

    def all_commits(self):
        (head,) = self.git("rev-parse", self.options.head)
        listing = ("rev-list", "--first-parent", "--min-parents=1", f"--max-count={self.options.commits}", head)
        try:
            for commit in reversed(self.git(*listing, "--", *self.options.source)):
                self.commit(commit)
        finally:
            self.git("checkout", "-qf", head)
            if self.options.truth:
                self.options.truth.write_text(json.dumps(self.known, indent=0))
