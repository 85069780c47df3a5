"""After any run of edits, renames, deletes and branch switches, the mirror equals the tree and search a clean index."""

import random
import shutil

import pytest

from tests.support.repo import Repo

WORDS = ["login", "invoice", "remove", "parse", "cache", "retry", "token", "route"]
# `pkg` takes turns at being a file and a folder.
PATHS = ["pkg", "pkg/x.py", "pkg/deep/y.py", "é b.py", *(f"m{n}.py" for n in range(10)), "web/a.ts"]


def source(chance):
    names = ["_".join(chance.sample(WORDS, 2)) for _ in range(chance.randrange(40))]
    return "".join(f"def {name}():\n    return '{chance.choice(WORDS)}'\n\n" for name in names)


def files_in(root):
    return {p.relative_to(root): p.read_bytes() for p in root.rglob("*") if p.is_file() and ".git" not in p.parts}


def put(repo, path, text):
    if (repo.root / path).is_dir():
        shutil.rmtree(repo.root / path)
    if path.startswith("pkg/") and (repo.root / "pkg").is_file():
        (repo.root / "pkg").unlink()
    repo.write({path: text})


def change(repo, chance):
    path, action = chance.choice(PATHS), chance.choice(["edit", "edit", "delete", "rename", "switch"])
    existing = [name for name in PATHS if (repo.root / name).is_file()]
    if action == "switch":
        repo.commit().git("checkout", "-q", chance.choice(["main", "other"]))
    elif action == "edit" or not existing:
        put(repo, path, source(chance))
    else:
        text = repo.read(old := chance.choice(existing))
        repo.write({old: None})
        if action == "rename":
            put(repo, path, text)


@pytest.mark.parametrize("seed", range(2))
def test_incremental_equals_clean(seed, stack, repo, tmp_path):
    chance, marker = random.Random(seed), f"marker-{seed}"
    repo.commit({path: source(chance) for path in PATHS[1:]} | {marker: "x"}).git("branch", "other")
    clean = Repo(tmp_path / "clean", repo.client)
    for _ in range(20):
        for _ in range(chance.randint(1, 3)):
            change(repo, chance)
        repo.call("lsp_warm_up")
        copies = stack.home.glob(f"cache/lsp/mirrors/*/*/tree/{marker}")
        [found] = (copy for copy in copies if not copy.parents[1].name.endswith("-base"))
        assert files_in(found.parent) == files_in(repo.root)

        query = chance.choice([" ", "_"]).join(chance.sample(WORDS, 2))
        answer = repo.call("semble_search", query=query, top_k=20)
        shutil.rmtree(clean.root)
        clean.write({str(path): data for path, data in files_in(repo.root).items()}).call("semble_reindex")
        assert clean.call("semble_search", query=query, top_k=20) == answer
