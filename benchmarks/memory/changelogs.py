"""A coding set from a repository: commit messages are the entries, and its changelog's lines the questions."""

import re
import subprocess

from backstay.common.words import words

COMMITS = 1500
CHANGELOGS = ("CHANGES", "CHANGES.rst", "CHANGES.md", "History.md")
_BULLET = re.compile(r"\s*[-*] ")
# A number that both texts cite would give the answer away.
_REFERENCE = re.compile(r":(?:issue|pr|ghsa|cve):`[^`]*`|`?#\d+`?_?|https?://\S+")


def _git(root, *arguments):
    return subprocess.run(["git", "-C", root, *arguments], capture_output=True, check=True).stdout.decode(
        errors="replace"
    )


def messages(root):
    """Of the newest commits, by id, oldest first."""
    log = _git(root, "log", "--no-merges", f"-{COMMITS}", "--format=%x00%H %B").split("\0")[1:]
    return {commit: text.strip() for commit, _, text in (each.partition(" ") for each in reversed(log)) if text.strip()}


def questions(root, entries):
    """Yield each line that a commit added to the changelog along with its change, and that commit's message.

    A line that merely repeats the message's subject is no question.
    """
    log = _git(root, "log", "--no-merges", "-p", "-U0", "--format=%x00%H", "--", *CHANGELOGS)
    for commit, *lines in (patch.splitlines() for patch in log.split("\0")[1:]):
        added = [line[1:] for line in lines if line.startswith("+") and not line.startswith("+++")]
        removes = any(line.startswith("-") and not line.startswith("---") for line in lines)
        starts = [number for number, line in enumerate(added) if _BULLET.match(line)]
        if commit not in entries or removes or len(starts) != 1:
            continue
        bullet = "\n".join(added[starts[0] :]).partition("\n\n")[0]
        question = " ".join(re.sub(r":\w+:(?=`)", "", _REFERENCE.sub("", bullet)).split()[1:])
        subject = _REFERENCE.sub("", entries[commit].partition("\n")[0])
        changed = _git(root, "diff-tree", "--name-only", "-r", "--no-commit-id", commit).splitlines()
        if len(changed) > 1 and len(words(question)) >= 4 and words(question) != words(subject):
            yield question, entries[commit]
