"""A suite that cannot run says so, and in CI it fails."""

import os
import shutil
from pathlib import Path

import pytest


def cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def choose_hermes(patch, folder):
    """BACKSTAY_TEST_HERMES goes first on the PATH, where a node looks too. Its neighbours, such as Python, do not."""
    if not (chosen := os.environ.get("BACKSTAY_TEST_HERMES")):
        return
    if not (found := shutil.which(os.path.expanduser(chosen))):
        pytest.exit(f"BACKSTAY_TEST_HERMES is {chosen}, which is no program. Give the path of a `hermes`.", 4)
    (folder / "hermes").symlink_to(Path(found).resolve())
    patch.setenv("PATH", str(folder), prepend=os.pathsep)


def program(name):
    return shutil.which(name) or cannot_run(f'{name} is not on the PATH; run: eval "$(.ci/install)"')
