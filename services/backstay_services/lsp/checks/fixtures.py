"""Tests and their inputs, which may be wrong on purpose."""

import re

_FOLDER = re.compile(
    r"(^|/)(testdata|fixtures?|__fixtures__|__snapshots__)/|(^|/)(tests?|__tests__)/(.*/)?(data|cases|inputs?|samples)/"
)


def is_fixture(path: str) -> bool:
    return bool(_FOLDER.search(path))


def is_test(path: str) -> bool:
    return bool(
        re.search(
            r"(^|/)(tests?|__tests__|testing)/|(^|/)(test_[^/]*|conftest|tests?)\.py$|[._](test|spec)\.\w+$", path
        )
    )
