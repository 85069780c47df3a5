"""The modules that a Python file imports, read without parsing it: it may be broken, or of a newer Python."""

import re

SUFFIXES = (".py", ".pyi")
# What stands in for a module that exists but whose text cannot be sent. Checkers then accept any name from it,
# and a mypy plugin that loads it falls back as it would without it.
ANY_MODULE = b"from typing import Any\n\n\ndef __getattr__(name: str) -> Any:\n    raise ImportError(name)\n"
_STATEMENT = re.compile(
    rb"[\n;:][ \t]*+(?:from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|(?:[\w, \t]|\\\r?\n)*)|import[ \t]+([\w., \t]+))"
)
_FIRST_WORDS = re.compile(rb"(?:^|,)[\s(\\]*([\w.]+)")
_COMPILED = re.compile(r"(\w+)(\.[\w-]+)?\.(so|pyd)")


def imported_modules(path: str, data: bytes) -> str:
    """With spaces between. `from .a import b` gives `.a` and `.a.b`, as `b` may be a module too."""
    if not path.endswith(SUFFIXES):
        return ""
    found = set()
    for module, members, plain in _STATEMENT.findall(b"\n" + data.removeprefix(b"\xef\xbb\xbf")):
        if plain:
            found.update(_FIRST_WORDS.findall(plain))
        else:
            prefix = module if module.endswith(b".") else module + b"."
            found.add(module)
            found.update(prefix + name for name in _FIRST_WORDS.findall(re.sub(rb"#.*", b"", members)))
    return b" ".join(sorted(found)).decode()


def compiled_module(file_name: str) -> str:
    """The name that imports an extension such as `_speedups.cpython-312-darwin.so`; empty for any other file."""
    found = _COMPILED.fullmatch(file_name)
    return found[1] if found else ""
