"""Rules in the syntax of .gitignore. git itself applies them, so they mean exactly what they would there."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..common.files import decode, with_line_feeds
from . import git, names


class IgnoreRules:
    """The patterns are relative to the root. A folder's path ends in a slash."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._answers: dict[str, bool] = {}

    @staticmethod
    def read(*paths: Path) -> str:
        return "\n".join(with_line_feeds(decode(path.read_bytes())) for path in paths if path.is_file())

    def ignores(self, path: str) -> bool:
        return not self.kept([path])

    def kept(self, paths: Iterable[str]) -> set[str]:
        """Those that are not ignored. Paths that are new cost one run of git between them."""
        wanted = set(paths)
        if not self.text:
            return wanted
        if new := wanted - self._answers.keys():
            ignored = self._ask_git(new)
            self._answers.update((path, path in ignored) for path in new)
        return {path for path in wanted if not self._answers[path]}

    def _ask_git(self, paths: set[str]) -> set[str]:
        """In an empty repository, so that no rule of the project's or of the user's can add to ours or undo them."""
        import tempfile

        with tempfile.TemporaryDirectory() as name:
            folder = git.new_empty_repository(Path(name))
            (rules := folder / ".git/rules").write_bytes(names.to_bytes(self.text))
            # With `./` in front, no name can pass for one of git's magic prefixes. A folder is asked about through
            # the file system, as git would match a closing slash against `folder/*`.
            for path in paths:
                if path.endswith("/"):
                    (folder / names.native(path)).mkdir(parents=True, exist_ok=True)
            asked = {b"./" + names.to_bytes(path.rstrip("/")): path for path in paths}
            command = ("-c", f"core.excludesFile={rules}", "check-ignore", "--no-index", "--stdin", "-z")
            output = git.finish(git.start(folder, *command), b"\0".join(asked), allowing=1)
        return {asked[path] for path in output.split(b"\0") if path}


def watched_rules(root: Path, watch: Callable[[Path], bool]) -> IgnoreRules:
    """Those of .backstayignore. They hold for the files of the tree in a dependency snapshot too."""
    file = root / ".backstayignore"
    watch(file)
    return IgnoreRules(IgnoreRules.read(file))
