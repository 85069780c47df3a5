"""Files that are a test's input, and may be broken on purpose."""

import re

_FOLDER = re.compile(
    r"(^|/)(testdata|fixtures?|__fixtures__|__snapshots__)/|(^|/)(tests?|__tests__)/(.*/)?(data|cases|inputs?|samples)/"
)


def is_fixture(path: str) -> bool:
    return bool(_FOLDER.search(path))
