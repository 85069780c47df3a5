"""Replays a clone's commits through `check_change`, and holds each verdict against the project's own checks.

    python -m benchmarks.history CLONE --source '*.py' --check '.venv/bin/mypy && .venv/bin/ruff check'

It moves the clone's working tree, so give it one of its own, with the project's packages installed. A commit that the
command rejects today proves nothing, and is passed over. Every other commit gives these cases, against its parent:

landed     the commit itself, which its maintainers accepted
less one   the commit with one source file left as it was, which the command rejects or accepts

Where the command rejects the parent too, a rejection may be for an old problem, so those cases are counted apart.
"""

import statistics
import subprocess
import time
from collections import Counter

from backstay import BackstayError
from backstay.common.render import for_model
from benchmarks.harness import duration, timed
from benchmarks.replaying import Replayer, client_for, parser_for

FILES_LEFT_OUT_PER_COMMIT = 2
SECONDS_PER_CHECK = 600


class Replay(Replayer):
    def __init__(self, options, client):
        super().__init__(options, client)
        self.verdicts = Counter()
        self.failing_sizes = []
        # For each edit that both were timed on: our seconds, the command's, and those of `git status`.
        self.times = []

    def run_command(self):
        done = subprocess.run(self.options.check, shell=True, cwd=self.options.clone, capture_output=True)
        return done.returncode == 0

    def is_accepted(self, case):
        if case not in self.known:
            self.known[case] = self.run_command()
        return self.known[case]

    def is_parent_accepted(self, commit, left_out):
        (parent,) = self.git("rev-parse", f"{commit}^")
        if parent not in self.known:
            self.git("checkout", "-qf", parent)
            self.is_accepted(parent)
            self.git("checkout", "-qf", commit)
            self.git("restore", "--source", parent, "--", left_out)
        return self.known[parent]

    def judge(self, kind, case, baseline, expected):
        """Returns the seconds that it took."""
        start = time.perf_counter()
        try:
            reply = self.client.call("check_change", {"baseline": baseline}, timeout=SECONDS_PER_CHECK)
        except BackstayError as error:
            reply = {"verdict": "error", "reason": error.message}
        seconds = time.perf_counter() - start
        self.verdicts[kind, reply["verdict"]] += 1
        if reply["verdict"] == "failed":
            self.failing_sizes.append(len(for_model(reply)))
        if reply["verdict"] != expected:
            print(f"{kind}, {case}: {reply['verdict']}. {reply['reason'][:400]}", *reply.get("notes", ()), flush=True)
        return seconds

    def commit(self, commit):
        self.git("checkout", "-qf", commit)
        if not self.is_accepted(commit):
            self.verdicts["passed over", ""] += 1
            return
        parent = f"{commit}^"
        self.judge("landed", commit[:9], parent, "passed")
        differing = ("diff", "--name-only", "--no-renames", parent, commit)
        edited = self.git(*differing, "--diff-filter=M", "--", *self.options.source)
        if len(self.git(*differing, "--", *self.options.source)) < 2:
            return
        # Source before tests, as a test that is left behind seldom breaks anything.
        for path in sorted(edited, key=lambda path: "test" in path)[:FILES_LEFT_OUT_PER_COMMIT]:
            is_timed = len(self.times) < self.options.timed
            if is_timed:
                self.run_command()  # Both are now warm on the commit, and the edit is the same for both.
                self.client.call("check_change", {"baseline": parent}, timeout=SECONDS_PER_CHECK)
            self.git("restore", "--source", parent, "--", path)
            case, start = f"{commit} without {path}", time.perf_counter()
            if is_timed:
                self.known.pop(case, None)
            accepted, theirs = self.is_accepted(case), time.perf_counter() - start
            kind, expected = ("less one, accepted", "passed") if accepted else ("less one, rejected", "failed")
            if not accepted and not self.is_parent_accepted(commit, path):
                kind, expected = "less one, rejected like its parent", "passed"
            ours = self.judge(kind, f"{commit[:9]} without {path}", parent, expected)
            if is_timed:
                self.times.append((ours, theirs, timed(lambda: self.git("status", "--porcelain"))))
            self.git("restore", "--", path)

    def report(self):
        less_one = ("less one, rejected", "less one, rejected like its parent", "less one, accepted")
        for kind in ("passed over", "landed", *less_one):
            counts = [f"{n} {verdict}".strip() for (each, verdict), n in sorted(self.verdicts.items()) if each == kind]
            print(f"{kind}: {', '.join(counts) or 0}")
        if self.failing_sizes:
            print(f"a failing reply, median: {statistics.median(self.failing_sizes):.0f} characters")
        if self.times:
            ours, theirs, status = map(statistics.median, zip(*self.times, strict=True))
            is_met = ours <= max(theirs / 5, 2 * status + 0.2)
            figures = f"{duration(ours)}; the command {duration(theirs)}; git status {duration(status)}"
            print(f"warm, median of {len(self.times)}: {figures}; ratio {ours / theirs:.2f}; met: {is_met}")


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--check", required=True, help="the project's own checks, as one shell command")
    parser.add_argument("--timed", type=int, default=9, help="how many edits to time beside the command")
    options = parser.parse_args()
    with client_for(options) as client:
        replay = Replay(options, client)
        replay.all_commits()
        replay.report()


if __name__ == "__main__":
    main()
