"""Which compiler a command names, and where it looks for headers. It is not run: the repository may have named it."""

import functools
import os
import platform
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

_NAME = re.compile(r"((?:[\w.]+-)*?)(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-(\d+)[\d.]*)?(?:\.exe)?")
_LOCAL_FOLDERS = ("/usr/local/include", "/opt/homebrew/include", "/opt/local/include")


class Compiler(NamedTuple):
    # `gcc`, `clang`, a cross compiler such as `arm-none-eabi-gcc`, or the name of one that is not known.
    name: str
    # Its major version; 0 if that cannot be told.
    version: int


@functools.cache
def identify(program: str, search_path: str) -> Compiler:
    found = shutil.which(program, path=search_path)
    real = Path(os.path.realpath(found or program))
    # ccache stands in for compilers by links to itself.
    named = _NAME.fullmatch(real.name) or _NAME.fullmatch(os.path.basename(program))
    if not named:
        return Compiler(os.path.basename(program), 0)
    target, name, version = named.groups()
    if "clang" in name or (sys.platform == "darwin" and not target and not version):
        return Compiler("clang", int(version or _latest(real, "lib*/clang/*")))
    is_native = target.startswith(platform.machine()) and ("linux" in target or "apple" in target)
    return Compiler(
        "gcc" if is_native else f"{target}gcc", int(version or _latest(real, f"lib*/gcc/{target[:-1] or '*'}/*"))
    )


def _latest(program: Path, pattern: str) -> int:
    names = (each.name.partition(".")[0] for each in program.parent.parent.glob(pattern)) if program.is_file() else ()
    return max((int(name) for name in names if name.isdecimal()), default=0)


def local_folders() -> list[str]:
    """Those of libraries that are searched without a flag, and before the system's."""
    given = os.pathsep.join(os.environ.get(name, "") for name in ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"))
    return [folder for folder in (*given.split(os.pathsep), *_LOCAL_FOLDERS) if os.path.isabs(folder)]


def system_folders() -> list[str]:
    return [f"/usr/include/{platform.machine()}-linux-gnu", "/usr/include"] if sys.platform == "linux" else []
