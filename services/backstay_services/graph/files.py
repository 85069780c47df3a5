"""What a path says about a file: its language, and whether it is a test."""

import functools
import posixpath
import re

_SUFFIXES = {
    "python": "py pyi",
    "typescript": "ts mts cts tsx vue svelte astro",
    "javascript": "js jsx mjs cjs",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "c": "c h",
    "cpp": "cpp cc cxx hpp hh hxx cu cuh metal",
    "csharp": "cs razor cshtml",
    "kotlin": "kt kts",
    "scala": "scala",
    "groovy": "groovy gradle",
    "ruby": "rb rake",
    "php": "php",
    "swift": "swift",
    "objc": "m mm",
    "lua": "lua luau",
    "zig": "zig",
    "powershell": "ps1 psm1",
    "elixir": "ex exs",
    "erlang": "erl hrl",
    "julia": "jl",
    "fortran": "f f90 f95 f03 f08",
    "dart": "dart",
    "ocaml": "ml mli",
    "lisp": "lisp cl lsp",
    "verilog": "v sv svh vh",
    "pascal": "pas dpr lpr",
    "bash": "sh bash",
    "cobol": "cbl cob cobol",
    "vbnet": "vb",
    "r": "r",
    "solidity": "sol",
    "sql": "sql",
    "terraform": "tf hcl",
    "apex": "cls trigger",
    "dm": "dm",
    "robot": "robot",
}
_LANGUAGES = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Languages that call each other.
_FAMILIES = {"typescript": "javascript", "cpp": "c", "objc": "c", "kotlin": "java", "scala": "java", "groovy": "java"}
_TEST_FILE = re.compile(r"(^|/)(test_[^/]*|tests?|[^/]*([._-](test|spec)|[a-z](Tests?|IT)))\.\w+$")
_TEST_FOLDER = re.compile(r"(^|/)(tests|test|__tests__|spec)/|(^|/)conftest\.py$")


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


@functools.lru_cache(maxsize=2**18)
def language_of(path: str) -> str:
    return _LANGUAGES.get(suffix_of(path), "")


def family_of(path: str) -> str:
    return _FAMILIES.get(language := language_of(path), language)


@functools.lru_cache(maxsize=2**18)
def is_test_code(path: str) -> bool:
    """A test, or a helper that lies among tests."""
    return bool(_TEST_FILE.search(path) or _TEST_FOLDER.search(path))


def is_test_file(path: str) -> bool:
    """One that a test runner takes. Mocha and Cargo go by the folder alone."""
    by_folder = family_of(path) in ("javascript", "rust") and re.search(r"(^|/)(tests?|__tests__)/[^/]+$", path)
    return bool(_TEST_FILE.search(path) or by_folder)
