"""Runs cargo on one workspace of a mirror. It runs build scripts and procedural macros, and no other of its code."""

import contextlib
import subprocess
import threading
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from backstay.common.snapshots import TREE, short_hash

from ...cargo_home import cargo_home
from ...mirror import Mirror
from ...programs import run_program
from ...rust_toolchain import NEUTRAL_FOLDER, Toolchain
from ...sharing import is_baseline, shared_folder
from ..files import Files, joined, table, texts
from .builds import Build
from .layout import CARGO_SETTINGS, LOCK, MANIFEST, nearest
from .messages import Result

_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class Cargo:
    def __init__(self, mirror: Mirror, root: str, toolchain: Toolchain, cfgs: tuple[str, ...] = ()) -> None:
        self._mirror, self._root, self._toolchain = mirror, root, toolchain
        self._files, self._lock_path = Files.of(mirror), joined(root, LOCK)
        self._variables = self._project_variables() | toolchain.variables
        self._variables |= {
            "CARGO_HOME": str(cargo_home(mirror)),
            "CARGO_TARGET_DIR": str(shared_folder(mirror) / "scratch/target" / short_hash(root)),
            "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(f"--cfg={cfg}" for cfg in cfgs),
            # cargo would take one mirror's output for the other's. This is part of the name of a local crate's output
            # and of no dependency's, so the two share their dependencies and nothing else.
            "CARGO_INCREMENTAL": "0" if is_baseline(mirror) else "1",
            "CARGO_TERM_COLOR": "never",
        }

    def _project_variables(self) -> dict[str, str]:
        """The `[env]` of the project's settings, which `env!` reads."""
        found = {}
        for path in reversed(nearest(self._files, self._root, CARGO_SETTINGS)):
            for name, given in table(self._files.toml(path), "env").items():
                for value in texts(table(given).get("value", given)):
                    is_path = table(given).get("relative")
                    found[name] = str((self._mirror.root / path).parents[1] / value) if is_path else value
        # cargo gives these to the compiler alone, and would itself obey some.
        return {
            name: value
            for name, value in found.items()
            if not name.startswith(("RUSTC", "CARGO_BUILD", "CARGO_TARGET"))
        }

    def build(self, build: Build, *, is_locked: bool) -> Result:
        options = [*build.packages, *build.targets, *build.features, *build.system, "--message-format=json"]
        if self._toolchain.keeps_going:
            options.append("--keep-going")
        if build.verb == "clippy":
            # Warned of, not denied: an old finding must not keep the crates after it from being linted.
            options += [
                "--",
                *(f"-{'A' if level == 'A' else 'W'}{lint}" for level, lint in build.lints if lint != "warnings"),
            ]
        with self._own_lock_file() as (file, original):
            result = Result(self._mirror, self._root, build, self.run(build.verb, *options))
            if result.lacks_crates and original and is_baseline(self._mirror):
                # The crates are those of the snapshot's lock file, and may do for the baseline's manifests too.
                file.unlink()
                result = Result(self._mirror, self._root, build, self.run(build.verb, *options))
            elif is_locked and not result.is_unloadable:
                result.is_lock_stale = _local_packages(original) != _local_packages(file.read_bytes())
        return result

    def run(self, verb: str, *options: str) -> "subprocess.CompletedProcess[str]":
        manifest = self._mirror.root / self._root / MANIFEST
        command = [str(self._toolchain.program("cargo")), verb, f"--manifest-path={manifest}", *options]
        return run_program(command, NEUTRAL_FOLDER, self._variables)

    @contextlib.contextmanager
    def _own_lock_file(self) -> Iterator[tuple[Path, bytes]]:
        """cargo rewrites it, and the mirror must stay as the snapshot has it."""
        mirror, file = self._mirror, self._mirror.root / self._lock_path
        original = (self._files.text(self._lock_path) or self._files.installed_text(TREE + self._lock_path)).encode()

        def restore() -> None:
            if not original:
                file.unlink(missing_ok=True)
            elif not file.is_file() or file.read_bytes() != original:
                file.write_bytes(original)

        with _locks[mirror.root / self._root]:
            restore()
            try:
                yield file, original
            finally:
                restore()


def _local_packages(lock: bytes) -> list[tuple[str, str, list[str]]]:
    """Only these can be compared, as a stand-in for a crate has no dependencies."""
    packages = [package for package in tomllib.loads(lock.decode()).get("package", ()) if "source" not in package]
    return [(p["name"], p["version"], sorted(d.split()[0] for d in p.get("dependencies", ()))) for p in packages]
