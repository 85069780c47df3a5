"""Adds compilers and their language servers to the lsp image: `python toolchains.py go,java,rust`."""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import rattler


class Toolchain(NamedTuple):
    debian: tuple[str, ...] = ()
    # From conda-forge, where Debian has none or an old one; and the programs of those that go on the PATH.
    conda: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()


TOOLCHAINS = {
    "go": Toolchain(conda=("go-nocgo=1.26", "gopls=0.20"), programs=("bin/go", "bin/gofmt", "bin/gopls")),
    "java": Toolchain(
        conda=("jdtls=1.57", "openjdk=25"),
        programs=("lib/jvm/bin/java", "lib/jvm/bin/javac", "libexec/jdtls/bin/jdtls"),
    ),
    # Build scripts and macros are programs, so they need a linker.
    "rust": Toolchain(
        debian=("cargo-web", "rust-web-analyzer", "rust-web-src", "rust-web-clippy", "rustfmt-web", "gcc")
    ),
}


async def from_conda(packages: tuple[str, ...], prefix: Path) -> None:
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=rattler.VirtualPackage.detect())
    with tempfile.TemporaryDirectory() as cache:
        await rattler.install(records, prefix, cache_dir=Path(cache), execute_link_scripts=False, show_progress=False)


def install(name: str, toolchain: Toolchain) -> None:
    if toolchain.debian:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *toolchain.debian], check=True)
    if toolchain.conda:
        asyncio.run(from_conda(toolchain.conda, Path("/opt", name)))
    for program in toolchain.programs:
        Path("/usr/local/bin", Path(program).name).symlink_to(Path("/opt", name, program))


def main() -> None:
    names = sorted(set(sys.argv[1].lower().replace(",", " ").split()))
    if unknown := [name for name in names if name not in TOOLCHAINS]:
        sys.exit(f"TOOLCHAINS has {unknown[0]!r}. Choose among {', '.join(TOOLCHAINS)}; C and C++ are always there.")
    for name in names:
        install(name, TOOLCHAINS[name])


if __name__ == "__main__":
    main()
