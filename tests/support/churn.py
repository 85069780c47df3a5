"""Seeded changes of every kind to a checkout that has the branches `main` and `other`."""

import contextlib
import os
import shutil
import subprocess

START = {".gitignore": "build/\n*.log\n", "top.py": "", "src/a.py": "a = 1\n", "src/deep/b.py": "b = 1\n"}
FOLDERS = ["src", "src/deep", "lib", "lib/in/most", "build", "build/kept", "node_modules/p", "é d"]
# Some take turns at being a file and a folder.
FILES = ["top.py", "lib", "src/deep", *(f"{folder}/{name}" for folder in FOLDERS for name in ("a.py", "b.py", "c.log"))]
RULES = ["", "build/\n*.log\n", "lib\n", "*.log\n!src/c.log\n", "deep/\n", "b.py\n"]


def _git(repo, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "-C", repo.root, *identity, *words], capture_output=True)


def _write(file, chance):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"x = {chance.randrange(1000, 9999)}\n")


def _save_by_renaming(repo, file, chance):
    _write(repo.root / "draft.tmp", chance)
    (repo.root / "draft.tmp").replace(file)


def _edit_in_disguise(file, chance):
    before = file.stat()
    _write(file, chance)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def _switch(repo, chance):
    _git(repo, "add", "-A")
    _git(repo, "commit", "-qm", "Go on")
    _git(repo, "checkout", "-q", chance.choice(["main", "other"]))


def churn(repo, chance):
    """Returns what it tried. One that the file system refuses changes nothing."""
    file, other = (repo.root / chance.choice(FILES) for _ in range(2))
    folder, elsewhere = (repo.root / chance.choice(FOLDERS) for _ in range(2))
    rules = repo.root / chance.choice([".gitignore", "src/.gitignore", ".backstayignore", ".git/info/exclude"])
    actions = {
        **{f"write {n}": lambda: _write(file, chance) for n in range(8)},
        "save by renaming": lambda: _save_by_renaming(repo, file, chance),
        "edit in disguise": lambda: _edit_in_disguise(file, chance),
        "delete": file.unlink,
        "rename": lambda: file.replace(other),
        "link": lambda: file.symlink_to(other),
        "hard link": lambda: os.link(other, file),
        "link a folder": lambda: folder.symlink_to(elsewhere),
        "make a folder": lambda: folder.mkdir(parents=True),
        "move a folder": lambda: folder.rename(elsewhere),
        "remove a folder": lambda: folder.unlink() if folder.is_symlink() else shutil.rmtree(folder),
        "ignore": lambda: rules.write_text(chance.choice(RULES)),
        "track": lambda: _git(repo, "add", "-f", file),
        "untrack": lambda: _git(repo, "rm", "--cached", "-r", file),
        "stash": lambda: _git(repo, "stash", "-u"),
        "switch": lambda: _switch(repo, chance),
    }
    name = chance.choice(list(actions))
    with contextlib.suppress(OSError):
        actions[name]()
    return name, *(str(path.relative_to(repo.root)) for path in (file, other, folder, elsewhere, rules))
