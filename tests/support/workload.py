"""A team at work: one lane of calls per service, each checking every answer and remembering what was acknowledged."""

import itertools
import threading
from collections import Counter

from backstay import BackstayError, Client

from .repo import Repo
from .stack import eventually

OUTAGES = ("unavailable", "deadline_exceeded", "not_ready")
CODE = ("lsp", "search", "graph")
DURABLE = ("memory", "omni", "agency")
LANES = (*CODE, *DURABLE, "web")
# Leaves the processor to a service that is starting.
PACE_SECONDS = 0.1


def noise(label):
    return "".join(f"Compiling unit {number} of {label}\n" for number in range(300))


def write(repo, owner, label):
    """Store something with an owner of durable data. Returns what `read` takes, and what it must return."""
    if owner == "memory":
        return repo.call("remember", content=f"Note {label}")["id"], f"Note {label}"
    if owner == "omni":
        reply = repo.call("omni_compress", text=noise(label))
        # In an outage, the client hands the text back whole.
        if not reply["hash"]:
            raise BackstayError("unavailable", reply["note"])
        return reply["hash"], noise(label)
    return repo.call("orchestra_track", title=f"Task {label}")["issue_id"], f"Task {label}"


def read(repo, owner, key):
    if owner == "memory":
        return repo.call("memory_show", id=key)["entry"]["content"]
    if owner == "omni":
        return repo.call("omni_rewind", hash=key, full=True)["text"]
    return repo.call("agency_status", task_id=key)["title"]


class Workload:
    """After an outage, a lane tries the next of the gateways."""

    def __init__(self, folder, urls, token, lanes=LANES, pace=PACE_SECONDS):
        self.folder, self.clients, self.lanes, self.pace = folder, [Client(url, token) for url in urls], lanes, pace
        self.successes, self.outages = Counter(), Counter()
        self.wrong, self.acknowledged = [], []
        self._stopping = threading.Event()

    def __enter__(self):
        self._threads = [threading.Thread(target=self._run, args=(lane,), daemon=True) for lane in self.lanes]
        for thread in self._threads:
            thread.start()
        try:
            self.goes_on()
        except AssertionError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def goes_on(self, lanes=None, steps=2):
        """Wait for further right answers in these lanes."""
        goal = {lane: self.successes[lane] + steps for lane in (self.lanes if lanes is None else lanes)}
        eventually(lambda: self.wrong or all(self.successes[lane] >= count for lane, count in goal.items()), 120)
        assert self.wrong == []

    def spares(self, lanes, harm, steps=2):
        """While the context manager `harm` holds, these lanes go on without one error; afterwards, all do."""
        before = {lane: self.outages[lane] for lane in lanes}
        with harm:
            self.goes_on(lanes, steps)
        self.goes_on()
        assert {lane: self.outages[lane] for lane in lanes} == before

    def lost(self, client=None):
        """The acknowledged writes that cannot be read back."""
        repo = Repo(self.folder / "reader", client or self.clients[0])
        return [(owner, key) for owner, key, text in list(self.acknowledged) if read(repo, owner, key) != text]

    def _run(self, lane):
        repos = itertools.cycle([Repo(self.folder / lane, client) for client in self.clients])
        repo = next(repos).commit({"prices.py": "def total() -> int:\n    return 1\n"})
        for number in itertools.count():
            if self._stopping.wait(self.pace):
                return
            try:
                getattr(self, f"_{lane}", self._store)(repo, lane, f"{self.folder.name}_{number}".replace("-", "_"))
                self.successes[lane] += 1
            except Exception as error:
                if isinstance(error, BackstayError) and error.code in OUTAGES:
                    self.outages[lane] += 1
                    repo = next(repos)
                else:
                    self.wrong.append((lane, error))

    def _lsp(self, repo, lane, label):
        for value, expected in ((f"missing_{label}", "failed"), (repr(label), "passed")):
            reply = repo.write({"a.py": f"value = {value}\n"}).verify("a.py")
            if reply["verdict"] == "inconclusive":
                raise BackstayError("unavailable", reply["reason"])
            assert reply["verdict"] == expected, reply

    def _search(self, repo, lane, label):
        repo.write({"a.py": f"def refund_{label}():\n    return 0\n"})
        assert f"def refund_{label}()" in repo.call("semble_search", query=f"refund_{label}")["results"][0]["snippet"]

    def _graph(self, repo, lane, label):
        repo.write({"a.py": f"from prices import total\n\n\ndef pay_{label}():\n    return total()\n"})
        assert [row["name"] for row in repo.call("codegraph_callers", symbol="total")["results"]] == [f"pay_{label}"]

    def _web(self, repo, lane, label):
        assert "running" in repo.call("cloakbrowser_status")

    def _store(self, repo, lane, label):
        self.acknowledged.append((lane, *write(repo, lane, label)))
