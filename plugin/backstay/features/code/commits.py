"""A checkout's latest commits, and what they say about where a task lies.

Paths travel as hashes, so the history gives away the name of no file that is withheld from the stack. No word of a
commit's message leaves this machine.
"""

import contextlib
import math
import os
import subprocess
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...common import api
from ...common.files import write_atomically
from ...common.snapshots import content_hash, short_hash
from ...common.words import keywords, rarity, stem
from ...sync import git
from ...sync.fingerprints import stamp_of
from ...sync.names import portable
from ...sync.roots import git_root

MOST_COMMITS = 1000
# A larger commit is a sweep, whose files have nothing to do with each other.
_MOST_FILES_IN_COMMIT = 30
_SECONDS_FOR_LOG = 2
_LONGEST_SUBJECT = 300
_MOST_FILES_TOLD = 200
_MOST_SIMILAR = 10


class Commit(NamedTuple):
    # The hashes of its files and the stems of its subject, each with spaces between.
    files: str
    words: str


def latest(home: Path, root: Path) -> list[Commit]:
    """Cached until HEAD moves. The files HEAD and logs/HEAD show that, where asking git would cost a process."""
    if git_root(root) != root:
        return []
    marks = [git.own_folder(root) / name for name in ("HEAD", "logs/HEAD")]
    head = f"with subjects {[stamp_of(mark.stat()) for mark in marks if mark.exists()]}"
    cache = home / "histories" / content_hash(os.fsencode(root))[:24]
    with contextlib.suppress(OSError, ValueError, TypeError):
        cached_head, *rows = cache.read_text("utf-8").splitlines()
        if cached_head == head:
            return [Commit(*row.split("\t")) for row in rows]
    commits = logged(root, "HEAD")
    with contextlib.suppress(OSError):
        write_atomically(cache, "\n".join([head, *map("\t".join, commits)]).encode())
    return commits


def logged(root: Path, revision: str) -> list[Commit]:
    """As far as git gets in time and without a remote."""
    # Finding renames would read files, and showing signatures would run a program.
    options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z", "--encoding=UTF-8")
    process = git.look(
        root, "log", f"--max-count={MOST_COMMITS}", *options, "--format=format:%x01%s%x00", revision, "--"
    )
    try:
        output, _ = process.communicate(timeout=_SECONDS_FOR_LOG)
    except subprocess.TimeoutExpired:
        process.kill()
        output, _ = process.communicate()
    commits = []
    for record in (b"\0" + output).split(b"\0\1"):
        subject, _, names = record.partition(b"\0")
        paths = [portable(path) for path in os.fsdecode(names).removeprefix("\n").split("\0") if path]
        if 0 < len(paths) <= _MOST_FILES_IN_COMMIT:
            commits.append(Commit(" ".join(map(short_hash, paths)), " ".join(_stems(subject.decode(errors="replace")))))
    return commits


def _stems(line: str) -> list[str]:
    return sorted(set(map(stem, keywords(line[:_LONGEST_SUBJECT]))))


def history_for(task: str, commits: Sequence[Commit]) -> api.TaskHistory:
    wanted = set(_stems(task.strip().partition("\n")[0]))
    shared = [wanted.intersection(commit.words.split()) for commit in commits]
    weights = {word: rarity(count, len(commits)) for word, count in Counter(w for own in shared for w in own).items()}
    # A word that no commit has is as rare as can be, and makes every commit less like the task.
    whole = math.fsum(weights.get(word, rarity(0, len(commits))) for word in wanted) or 1
    likeness = [math.fsum(map(weights.__getitem__, own)) / whole for own in shared]
    similar: defaultdict[str, float] = defaultdict(float)
    for at in sorted(range(len(commits)), key=lambda at: -likeness[at])[:_MOST_SIMILAR]:
        files = commits[at].files.split() if likeness[at] else []
        for file in files:
            similar[file] += likeness[at] / math.sqrt(len(files))
    changes = Counter(" ".join(commit.files for commit in commits).split())
    return {"similar": dict(similar), "changes": dict(changes.most_common(_MOST_FILES_TOLD))}
