"""A suite that cannot run says so, and in CI it fails."""

import os
import shutil

import pytest


def cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or cannot_run(f'{name} is not on the PATH; run: eval "$(.ci/install)"')
