"""Finds the Rust that a project asks for among those that the stack has."""

import functools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from backstay.common.errors import BackstayError, Code

from .programs import run_program, search_path

# rustup and cargo look for settings from the current folder upwards, and a repository's could name any program.
NEUTRAL_FOLDER = Path("/")
_NO_DOWNLOADS = {"RUSTUP_AUTO_INSTALL": "0"}


@dataclass(frozen=True)
class Toolchain:
    sysroot: Path
    version: str
    # The channel that the project asks for, if this is another.
    stands_in_for: str = ""

    def program(self, name: str) -> str | None:
        return shutil.which(name, path=self.sysroot / "bin")

    @property
    def variables(self) -> dict[str, str]:
        """Past rustup's shims, which take longer to start than a check of a small crate."""
        found = {"PATH": os.pathsep.join([str(self.sysroot / "bin"), search_path()])}
        return found | ({"RUSTC_BOOTSTRAP": "1"} if self.stands_in_for.startswith("nightly") else {})

    @property
    def keeps_going(self) -> bool:
        return tuple(map(int, re.findall(r"\d+", self.version)[:2])) >= (1, 74)

    def has_library_for(self, system: str) -> bool:
        return (self.sysroot / "lib/rustlib" / system / "lib").is_dir()

    def settings_of(self, system: str = "") -> frozenset[str]:
        """What `cfg` sees there, such as `unix` and `target_os="linux"`. The system's library is not needed."""
        return _settings(str(self.sysroot / "bin/rustc"), self.version, system)


def toolchain_for(channel: str) -> Toolchain:
    rustc = shutil.which("rustc", path=search_path())
    sysroot = rustc and ((channel and _sysroot(rustc, channel)) or _sysroot(rustc, ""))
    if not sysroot or not (sysroot / "bin/cargo").is_file():
        cure = "Where the stack runs, install Rust (`rustup default stable`) and put it on the PATH."
        raise BackstayError(Code.UNAVAILABLE, f"cargo is not installed. {cure}")
    version = _version(sysroot / "bin/rustc", (sysroot / "bin/rustc").stat().st_mtime)
    # A version is such as `1.80.1` or `1.82.0-nightly`.
    is_as_asked = (
        channel in ("", "stable")
        or f"{version}.".startswith(f"{channel}.")
        or channel.split("-")[0] in version.split("-")
    )
    return Toolchain(sysroot, version, "" if is_as_asked else channel)


_sysroots: dict[tuple[str, str], Path] = {}


def _sysroot(rustc: str, channel: str) -> Path | None:
    """A failure is not remembered, as the user may install the toolchain next."""
    if not ((known := _sysroots.get((rustc, channel))) and known.is_dir()):
        variables = _NO_DOWNLOADS | ({"RUSTUP_TOOLCHAIN": channel} if channel else {})
        # Through a link, rustc can take the link's folder for its own. A shim needs its link's name.
        real = Path(rustc).resolve()
        done = run_program(
            [str(real) if real.name == "rustc" else rustc, "--print", "sysroot"], NEUTRAL_FOLDER, variables
        )
        if done.returncode:
            return None
        _sysroots[rustc, channel] = Path(done.stdout.strip())
    return _sysroots[rustc, channel]


@functools.cache
def _version(rustc: Path, modified: float) -> str:
    return "".join(run_program([str(rustc), "--version"], NEUTRAL_FOLDER).stdout.split()[1:2])


@functools.cache
def _settings(rustc: str, version: str, system: str) -> frozenset[str]:
    options = ["--target", system] if system else []
    return frozenset(run_program([rustc, "--print", "cfg", *options], NEUTRAL_FOLDER).stdout.splitlines())
