"""What suites share: inputs, a stack, peers, clocks and the table of results."""

import os
import statistics
import subprocess
import sys
import time

from backstay_cli.resident import server
from tests.support.stack import OWN_SETTINGS, Stack


class CannotRun(Exception):
    pass


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_time(work, times):
    """`work` is given the number of its round."""
    return statistics.median(timed(lambda n=n: work(n)) for n in range(times))


def duration(seconds):
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def end_residents():
    for address in server.addresses():
        server.end(address)


class Bench:
    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        for name in [name for name in os.environ if name.startswith(OWN_SETTINGS)]:
            del os.environ[name]
        os.environ |= {"BACKSTAY_HOME": str(scratch / "client"), "HERMES_HOME": str(scratch / "hermes")}
        # The suite's resident clients are its own, and end with it.
        os.environ["XDG_RUNTIME_DIR"] = str(scratch)
        if options.model:
            os.environ["SEMBLE_MODEL_NAME"] = options.model

    def __enter__(self):
        return self

    def __exit__(self, *_):
        end_residents()

    def _input(self, option, name):
        folder = getattr(self.options, option)
        if folder is None or not (folder / name).exists():
            raise CannotRun(f"--{option} must name a folder that holds {name}")
        return (folder / name).resolve()

    def data(self, name):
        return self._input("data", name)

    def checkout(self, name, copy=""):
        """A clone that the suite may edit."""
        clone = self.scratch / (name + copy)
        subprocess.run(
            ["git", "-c", "advice.detachedHead=false", "clone", "-q", self._input("repos", name), clone], check=True
        )
        return clone

    def stack(self, name="stack", **settings):
        return Stack(self.scratch / name, **settings)

    def peer(self, name, *requirements):
        """Install a Python peer in an environment of its own, once. Returns its `bin` folder."""
        folder = self.options.peers / name
        if not (folder / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            subprocess.run([folder / "bin/pip", "install", "-q", *requirements], check=True, capture_output=True)
            (folder / "installed").touch()
        return folder / "bin"

    def report(self, measure, ours, peer="", target="", met=None):
        print(f"| {measure} | {ours} | {peer} | {target} | {({True: 'yes', False: 'no', None: ''})[met]} |", flush=True)

    def compare(self, measure, ours, peer, theirs, most):
        """Report a time whose target is at most `most` times the peer's."""
        figure = f"{duration(ours)} (ratio {ours / theirs:.2f})"
        self.report(measure, figure, f"{peer} {duration(theirs)}", f"ratio {most:.2f}", ours <= most * theirs)
