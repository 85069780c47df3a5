"""Leaving out the files that a change cannot reach never changes the verdict."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

FILES = {
    "pkg/__init__.py": "from .core import *\n",
    "pkg/core.py": "class Box:\n    def __init__(self) -> None:\n        self.size = 1\n\n\ndef make() -> Box:\n    box = Box()\n    return box\n",  # noqa: E501
    "pkg/sub/relative.py": "from .. import make\n\nbox = make()\n",
    "far.py": "from pkg.sub import (  # the (only) one\n    relative,\n)\n\nprint(relative.box.size + 1)\n",
    "dotted.py": "import os; import pkg\n\npkg.make().size\n",
    "continued.py": "from pkg \\\n    import make\n\nmake()\n",
    "pkg/tight.py": "from.import make\n\nmake()\n",
    "old_mac.py": "# A remark\rfrom pkg import make\r\rmake()\r",
    "apart.py": "x = 1\n",
    "ty.toml": "",
}
EDITS = [
    ("pkg/core.py", "self.size", "self.width"),
    ("pkg/core.py", "make()", "make(a: int)"),
    ("pkg/core.py", "-> Box", "-> int"),
    ("pkg/core.py", "    return box", "    print(box)\n    return box"),
    ("pkg/core.py", "    return box", "    return nothing"),
    ("pkg/__init__.py", "*", "Box"),
    ("pkg/sub/relative.py", "box =", "crate ="),
    ("apart.py", "1", "2"),
]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(EDITS), min_size=1, max_size=2, unique=True))
def test_it_finds_what_a_check_of_every_file_does(repo, edits):
    if not (repo.root / ".git").exists():
        repo.commit(FILES)
    files = dict(FILES)
    for path, old, new in edits:
        files[path] = files[path].replace(old, new)
    repo.write(files)
    pruned, whole = (repo.call("check_change", baseline=each, full=True)["new_problems"] for each in ("HEAD", "none"))
    assert sorted(map(str, pruned)) == sorted(map(str, whole))
