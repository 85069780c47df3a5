"""`code_history`: the commits that shaped some lines. It reads git's own objects, and fetches nothing."""

import difflib
import os
from collections import Counter
from pathlib import Path

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.files import decode
from ...core.caller import Caller
from ...sync import git
from ...sync.names import native, portable
from ...sync.project import folder_at
from ...sync.roots import git_root, workspace_root

_SECONDS_FOR_LOG = 20
_LONGEST_BODY = 500
_COMMITS_FOR_COMPANY = 200
# A larger commit is a sweep, whose files have nothing to do with each other.
_MOST_FILES_IN_COMMIT = 30
_LEAST_TOGETHER, _LEAST_SHARE, _MOST_COMPANIONS = 2, 0.2, 8
# Neither may run a program that the repository's settings name.
_LOG = ("--literal-pathspecs", "log", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--encoding=UTF-8")
_COMMIT = "--format=%x00%H%x01%as%x01%an%x01%s%x01%b%x01"


def code_history(client: Caller, arguments: api.CodeHistoryRequest) -> api.CodeHistoryResponse:
    folder = folder_at(client.cwd, arguments.get("repo", ""))
    file, first, last = _lines(client, arguments, folder)
    if not (root := git_root(file.parent)):
        raise BackstayError(Code.FAILED_PRECONDITION, f"{file} is not in a git repository, so it has no history.")
    path, log = portable(file.relative_to(root).as_posix()), _Log(client, root)
    reply: api.CodeHistoryResponse = {"file_path": path, "commits": [], "changes_with": []}
    if git.ask(root, "rev-parse", "--is-shallow-repository") == "true":
        log.notes.append("This clone is shallow: older commits are missing, and its oldest stands for them all.")
    if git.ask(root, "config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
        log.notes.append("This clone is partial, and nothing is fetched.")
    lines = None
    if committed := log.output("cat-file", "blob", f"HEAD:{path}"):
        lines = _as_committed(decode(committed), decode(file.read_bytes()), first, last)
        reply["commits"] = log.commits(path, lines, arguments["limit"]) if lines else []
        reply["changes_with"] = log.companions(path)
    if not reply["commits"]:
        if lines or log.was_late:
            code = Code.DEADLINE_EXCEEDED if log.was_late else Code.FAILED_PRECONDITION
            advice = f"Try again, or run `git log -- {path}`."
            raise BackstayError(code, " ".join([f"git could not give the history of {path}.", *log.notes, advice]))
        log.notes.append("These lines are not committed yet.")
    return reply | {"note": " ".join(log.notes)} if log.notes else reply


def _lines(client: Caller, arguments: api.CodeHistoryRequest, folder: Path) -> tuple[Path, int, int]:
    symbol, given, first = arguments.get("symbol"), arguments.get("file_path"), arguments.get("start_line", 0)
    if symbol:
        name = f"{given}:{symbol}" if given else symbol
        place = api.LOCATE_SYMBOL.call(client.at(folder), {"symbol": name, "line": first})
        return (workspace_root(folder) / native(place["file_path"])).resolve(), place["start_line"], place["end_line"]
    if not given:
        raise BackstayError(Code.INVALID_ARGUMENT, "Give `symbol`, or `file_path` with `start_line` and `end_line`.")
    choices = (start / native(given) for start in (folder, workspace_root(folder)))
    if not (file := next((each.resolve() for each in choices if os.path.isfile(each)), None)):
        raise BackstayError(Code.NOT_FOUND, f"There is no file {given}. Check the path.")
    count = len(decode(file.read_bytes()).removesuffix("\n").split("\n"))
    last = arguments.get("end_line") or first or count
    if not max(first, 1) <= min(last, count):
        message = f"{given} has {count} lines. Give `start_line` and `end_line` within them, in that order."
        raise BackstayError(Code.INVALID_ARGUMENT, message)
    return file, max(first, 1), min(last, count)


def _as_committed(old: str, new: str, first: int, last: int) -> tuple[int, int] | None:
    """Where lines of the working file stood in the last commit."""
    before, now = ([line.rstrip("\r") for line in text.removesuffix("\n").split("\n")] for text in (old, new))
    found: list[int] = []
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(None, before, now).get_opcodes():
        if (shared := range(max(start, first - 1), min(end, last))) and kind != "insert":
            moved = [shared[0] + old_start - start, shared[-1] + old_start - start]
            found += moved if kind == "equal" else [old_start, old_end - 1]
    return (min(found) + 1, max(found) + 1) if found else None


class _Log:
    def __init__(self, client: Caller, root: Path) -> None:
        self._client, self._root = client, root
        self.notes: list[str] = []
        self.was_late = False
        # Of the latest command.
        self._has_failed = False

    def output(self, *arguments: str) -> bytes:
        """As far as git gets in time."""
        import subprocess

        process = git.look(self._root, *arguments)
        try:
            output, _ = process.communicate(timeout=self._client.seconds_left(_SECONDS_FOR_LOG))
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
            self.was_late = True
            self.notes.append("git ran out of time, so older commits may be missing.")
        self._has_failed = process.returncode > 0
        return output

    def commits(self, path: str, lines: tuple[int, int], limit: int) -> list[api.HistoryCommit]:
        options = (*_LOG, _COMMIT, "--no-patch", f"--max-count={limit + 1}")
        output = self.output(*options, "--find-renames", f"-L{lines[0]},{lines[1]}:{path}", "HEAD")
        if self._has_failed:
            self.notes.append("git lacks the file's old versions, so these are the commits of the whole file.")
            output = self.output(*options, "--no-renames", "HEAD", "--", path)
        records = [record.split("\1") for record in output.decode(errors="replace").split("\0")]
        commits: list[api.HistoryCommit] = [
            {
                "id": each[0],
                "date": each[1],
                "author": each[2],
                "subject": each[3],
                "body": each[4].strip()[:_LONGEST_BODY],
            }
            for each in records
            if len(each) > 5
        ]
        if len(commits) > limit:
            self.notes.append("There are older commits; raise `limit` for them.")
        return commits[:limit]

    def companions(self, path: str) -> list[api.HistoryCompanion]:
        options = ("--no-merges", "--no-renames", "--full-diff", "--name-only", "-z", "--format=format:%x00")
        output = self.output(*_LOG, *options, f"--max-count={_COMMITS_FOR_COMPANY}", "HEAD", "--", path)
        commits = [paths for paths in git.paths_by_commit(output) if len(paths) <= _MOST_FILES_IN_COMMIT]
        together = Counter(other for paths in commits for other in paths if other != path)
        least = max(_LEAST_TOGETHER, _LEAST_SHARE * len(commits))
        usual = [
            (other, n) for other, n in together.most_common() if n >= least and (self._root / native(other)).exists()
        ]
        return [{"file_path": other, "commits": n, "of": len(commits)} for other, n in usual[:_MOST_COMPANIONS]]
