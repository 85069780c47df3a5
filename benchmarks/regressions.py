"""Takes a clone's fixes back out, leaves their tests, and sees whether the tests that then fail are chosen first.

    python -m benchmarks.regressions CLONE --source '*.py' --test '.venv/bin/pytest -q {files}'
    python -m benchmarks.regressions CLONE --source '*.go' --test 'go test {folders} -run {go_tests}'

It moves the clone's working tree, so give it one of its own, with the project's packages installed. A commit that
changes both source and tests, and whose tests pass here, gives these cases:

undone     the commit with its source as in the parent, if one of its test files then fails
landed     the commit against its parent; only with --run-tests

HEAD is at the parent in both, so that git's log does not give away which test came with the fix.
With --run-tests, the order also draws on the failures and coverage of earlier cases.
"""

import os
import posixpath
import re
import shlex
import signal
import statistics
import subprocess
import time
from collections import Counter, defaultdict

from backstay import BackstayError
from benchmarks import choosers
from benchmarks.harness import duration, timed
from benchmarks.replaying import Replayer, client_for, parser_for

AMONG_TESTS = re.compile(r"(^|/)(tests?|__tests__|spec)/|(^|/)test_|[._](test|spec)\.\w+$|Tests?\.\w+$")
TARGETS = {1: 75, 3: 95, 10: 99}
SECONDS_PER_CALL = 600


class Regressions(Replayer):
    def __init__(self, options, client):
        super().__init__(options, client)
        self.peers = [peer(options.clone, options) for peer in choosers.asked_for(options)]
        # For each regression, the place of the first failing file among the candidates; None if there is none.
        self.places = []
        # By chooser: failing files that it left out, and for each regression its seconds and the files that it chose.
        self.misses, self.seconds, self.chosen = Counter(), defaultdict(list), defaultdict(list)
        self.verdicts = Counter()
        # The seconds of `run_tests` on each regression, and those of the whole suite on the first.
        self.run_seconds, self.suite_seconds = [], 0

    def succeeds(self, command):
        """A command that hangs has failed: some fixes are for endless loops."""
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        # Python takes a file for unchanged if its size and its second are the same.
        variables = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        folder = self.options.clone
        with subprocess.Popen(command, shell=True, cwd=folder, env=variables, start_new_session=True, **quiet) as run:
            try:
                return run.wait(self.options.patience) == 0
            except subprocess.TimeoutExpired:
                return False
            finally:
                if run.returncode is None:
                    os.killpg(run.pid, signal.SIGKILL)

    def passes(self, case, files):
        if case not in self.known:
            texts = [(self.options.clone / path).read_text(errors="replace") for path in files]
            go_tests = re.findall(r"^func ((?:Test|Example|Fuzz)\w*)", "\n".join(texts), re.MULTILINE)
            command = self.options.test.format(
                files=shlex.join(files),
                folders=shlex.join(sorted({f"./{posixpath.dirname(path)}" for path in files})),
                go_tests=shlex.quote(f"^({'|'.join(go_tests)})$"),
            )
            self.known[case] = self.succeeds(command)
        return self.known[case]

    def changed(self, commit, kinds):
        listing = ("diff", "--name-only", "--no-renames", f"--diff-filter={kinds}", f"{commit}^", commit)
        return self.git(*listing, "--", *self.options.source)

    def commit(self, commit):
        sources = [path for path in self.changed(commit, "M") if not AMONG_TESTS.search(path)]
        tests = [path for path in self.changed(commit, "AM") if AMONG_TESTS.search(path)]
        if not sources or not tests:
            return
        self.git("checkout", "-qf", commit)
        self.git("reset", "--soft", f"{commit}^")
        # A helper, run alone, holds no test and so does not pass.
        tests = [path for path in tests if self.passes(f"{commit} {path}", [path])]
        if not tests:
            return
        if self.options.run_tests and not self.options.suite:
            self.run_tests("landed", commit, f"{commit}^", "passed")
        self.git("restore", "--source", f"{commit}^", "--", *sources)
        if failing := [path for path in tests if not self.passes(f"{commit} undone {path}", [path])]:
            self.undone(commit, sources, failing)

    def undone(self, commit, sources, failing):
        # An agent edits a tree that the stack has seen, and a peer may need a run from before the edit.
        self.git("restore", "--", *sources)
        self.choose(commit)
        for peer in self.peers:
            peer.prepare()
        self.git("restore", "--source", f"{commit}^", "--", *sources)
        named = self.measure("Backstay", lambda: self.choose(commit), commit, failing)
        place = next((place for place, path in enumerate(named, 1) if path in failing), None)
        self.places.append(place)
        if place and place > 3:
            print(f"{commit[:9]}: {named[place - 1]} is number {place} of {len(named)}", flush=True)
        for peer in self.peers:
            self.measure(peer.name, lambda peer=peer: peer.choose(sources), commit, failing)
        if self.options.run_tests:
            self.run_seconds.append(self.run_tests("undone", commit, commit, "failed"))
            if self.options.suite and not self.suite_seconds:
                self.suite_seconds = timed(lambda: self.succeeds(self.options.suite))

    def choose(self, baseline):
        reply = self.client.call("choose_tests", {"baseline": baseline}, timeout=SECONDS_PER_CALL)
        return [row["file_path"] for row in reply["tests"]]

    def measure(self, chooser, choose, commit, failing):
        start = time.perf_counter()
        named = choose()
        self.seconds[chooser].append(time.perf_counter() - start)
        self.chosen[chooser].append(len(named))
        if missed := [path for path in failing if path not in named]:
            self.misses[chooser] += len(missed)
            print(f"{commit[:9]}: {chooser} misses {', '.join(missed)}", flush=True)
        return named

    def run_tests(self, kind, commit, baseline, expected):
        """Returns the seconds that it took."""
        arguments, start = {"baseline": baseline, "budget_seconds": self.options.budget}, time.perf_counter()
        try:
            reply = self.client.call("run_tests", arguments, timeout=self.options.budget + SECONDS_PER_CALL)
        except BackstayError as error:
            reply = {"verdict": "error", "reason": error.message}
        self.verdicts[kind, reply["verdict"]] += 1
        if reply["verdict"] != expected:
            print(f"{commit[:9]} {kind}: {reply['verdict']}. {reply['reason'][:400]}", flush=True)
        return time.perf_counter() - start

    def report(self):
        print(f"regressions: {len(self.places)}")
        if not self.places:
            return
        for first, target in TARGETS.items():
            count = sum(place is not None and place <= first for place in self.places)
            print(f"a failing file in the first {first}: {count}, {count / len(self.places):.0%}; target {target}%")
        for chooser, seconds in self.seconds.items():
            medians = f"{statistics.median(self.chosen[chooser]):g} files in {duration(statistics.median(seconds))}"
            print(f"{chooser}: {self.misses[chooser]} failing files missed; median {medians}")
        if self.options.run_tests:
            for kind in dict.fromkeys(kind for kind, _ in self.verdicts):
                counts = [f"{n} {verdict}" for (each, verdict), n in sorted(self.verdicts.items()) if each == kind]
                print(f"run_tests, {kind}: {', '.join(counts)}")
            print(f"run_tests, undone, median: {duration(statistics.median(self.run_seconds))}")
        if self.suite_seconds:
            ratio = statistics.median(self.run_seconds) / self.suite_seconds
            print(f"the whole suite: {duration(self.suite_seconds)}; ratio {ratio:.2f}")


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--test", required=True, help="a shell command that runs {files}, or {go_tests} in {folders}")
    parser.add_argument("--patience", type=int, default=120, help="seconds after which a test command has failed")
    parser.add_argument("--run-tests", action="store_true", help="put each case through run_tests too")
    parser.add_argument("--budget", type=int, default=120, help="the seconds that run_tests is given")
    parser.add_argument("--suite", help="a shell command that runs all tests, to time in place of landed commits")
    choosers.add_options(parser)
    options = parser.parse_args()
    with client_for(options) as client:
        replay = Regressions(options, client)
        replay.all_commits()
        replay.report()


if __name__ == "__main__":
    main()
