"""Guesses which packages a file imports. A wrong guess only sends a package more."""

import re

_PYTHON = re.compile(rb"\n[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))")
_SCRIPT = re.compile(rb"""(?:from|import|require|types=)\s*\(?\s*["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]""")
_QUOTED = re.compile(rb'"((?:@[\w.-]+/)?\w[\w.-]*)["/]')
PYTHON_SUFFIXES = (".py", ".pyi")
_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro")
_TSCONFIG = re.compile(r"[tj]sconfig[\w.-]*\.json$")


def imported_packages(path: str, data: bytes) -> tuple[str, ...]:
    if path.endswith(PYTHON_SUFFIXES):
        found = _PYTHON.findall(b"\n" + data.removeprefix(b"\xef\xbb\xbf"))
        modules = [part.split()[0] for one, many in found for part in (one or many).split(b",") if part.strip()]
        names = [module.partition(b".")[0] for module in modules]
    elif path.endswith(_SCRIPT_SUFFIXES):
        names = _SCRIPT.findall(data)
    else:
        # `extends` and `types` name packages too.
        names = _QUOTED.findall(data) if _TSCONFIG.search(path) else []
    return tuple(sorted({name.decode() for name in names if name}))
