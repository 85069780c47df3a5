"""Over random states of a repository, a clean tree passes and a planted break never does."""

import os
import random

import pytest

from tests.support.checkouts import (
    BROKEN,
    LIBRARY,
    TOO_LARGE,
    add_submodule,
    beside,
    caller,
    check,
    clone,
    is_unchanged,
    lfs_pointer,
    pin,
    verdict,
)

IMAGE = b"\x89PNG\0image"
CLUTTER = [
    {"dump.csv": TOO_LARGE},
    {"table.py": TOO_LARGE},
    {"logo.png": IMAGE},
    {"art.psd": lfs_pointer(IMAGE)},
    {os.fsdecode(b"caf\xe9.py"): "x = 1\n"},
    {'é "b"\t*.py': "x = 1\n", "new\nline.txt": "x\n"},
    {".env": "A=1\n"},
    {"old_fault.py": "# $Id$\nundefined\n"},
]
ATTRIBUTES = ["*.py text eol=crlf", "* text=auto", "*.py ident", "*.psd filter=lfs -text"]
# Each gives the files to write, and whether the break can be seen and so must fail.
BREAKS = [
    ({"lib/core.py": BROKEN}, True),
    ({"lib/core.py": LIBRARY + "def (\n"}, True),
    ({"lib/core.py": None}, True),
    ({"lib/core.py": BROKEN + TOO_LARGE}, False),
    ({"lib/core.py": BROKEN + "\0"}, False),
    ({os.fsdecode(b"lib/na\xefve.py"): "def (\n"}, False),
]


def random_repository(repo, chance):
    """Returns the checkout, and whether it has the caller's text."""

    def maybe():
        return chance.random() < 0.4

    for files in CLUTTER:
        repo.write(files if maybe() else {})
    repo.commit({"app/main.py": caller("lib.core"), ".gitattributes": "\n".join(a for a in ATTRIBUTES if maybe())})
    if maybe():
        add_submodule(repo, "lib", beside(repo, "library").commit({"core.py": LIBRARY}))
    else:
        repo.commit({"lib/core.py": LIBRARY})
    is_partial, is_sparse = maybe(), maybe()
    options = ["-c", f"core.autocrlf={chance.choice(['true', 'input', 'false'])}"]
    copy = clone(repo, *options, *["--filter=blob:none"] * is_partial, *["--sparse"] * is_sparse)
    if is_sparse:
        copy.git("sparse-checkout", "set", "--skip-checks", "lib")
    copy.git("submodule", "update", "-q", "--init")
    if (copy.root / "art.psd").exists() and "lfs" in copy.read(".gitattributes") and maybe():
        copy.write({"art.psd": IMAGE})
    return copy, not (is_partial and is_sparse)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 30))])
def test_a_clean_tree_passes_and_a_break_never_does(repo, seed):
    chance = random.Random(seed)
    checkout, has_caller = random_repository(repo, chance)
    assert is_unchanged(checkout)
    checkout.write({"harmless.py": "x = 1\n", "more.csv": chance.choice(["a\n", TOO_LARGE])})
    baseline = pin(checkout) if chance.random() < 0.5 else "HEAD"
    assert verdict(checkout, baseline=baseline) == "passed"
    library, original = beside(repo, "clone/lib"), (checkout.root / "lib/core.py").read_bytes()
    for files, is_visible in chance.sample(BREAKS, 3):
        checkout.write(files)
        if chance.random() < 0.5:
            library.git("add", "-A", ".")
        reply = check(checkout, baseline=baseline)
        assert reply["verdict"] in (["failed"] if is_visible and has_caller else ["failed", "inconclusive"]), reply
        checkout.write({path: None for path, text in files.items() if text}).write({"lib/core.py": original})
        assert verdict(checkout, baseline=baseline) == "passed"
