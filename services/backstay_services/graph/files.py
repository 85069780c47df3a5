"""What a path says about a file: its language, and whether it is a test."""

import functools
import posixpath
import re

from backstay.common import languages

_ROWS = {name: row for name, row in languages.rows().items() if row.get("graph")}
_LANGUAGES = {suffix[1:]: str(row.get("read_as", name)) for name, row in _ROWS.items() for suffix in row["files"]}
_FAMILIES = {name: str(row["family"]) for name, row in _ROWS.items() if "family" in row}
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
