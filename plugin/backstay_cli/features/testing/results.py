"""What one run of a test runner has shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from backstay.features.code.runners.groups import Group


@dataclass(frozen=True)
class Failure:
    file_path: str
    # Empty if the file did not load or compile.
    test: str
    message: str
    # Places as a runner names them, innermost first: absolute, or from its folder.
    frames: Sequence[tuple[str, int]] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.file_path, self.test


@dataclass
class Results:
    """Paths are from the root."""

    failures: list[Failure] = field(default_factory=list)
    # The file and name of each test that passed. Skipped ones are nowhere.
    passes: set[tuple[str, str]] = field(default_factory=set)
    # Whether the report was written to its end. If not, the files that are known to have been run to theirs.
    is_whole: bool = False
    finished: set[str] = field(default_factory=set)
    # What ended it early, where the report shows that.
    cut_short_by: str = ""
    # By file, where the report has them.
    seconds: dict[str, float] = field(default_factory=dict)
    covers: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Remains:
    """What a runner left behind, for the reader of its report."""

    group: Group
    # The working tree, or the copy of the baseline.
    checkout: Path
    # What `{report}` stood for.
    report: Path
    output: str
    exit_code: int | None

    @property
    def folder(self) -> Path:
        return self.checkout / self.group.folder

    def path_of(self, location: str) -> str:
        """From the root; empty if it lies elsewhere."""
        file = (self.folder / location).resolve()
        return file.relative_to(self.checkout).as_posix() if file.is_relative_to(self.checkout) else ""
