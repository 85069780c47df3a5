"""The console's scripts have no build step that would catch a slip, so Biome reads them."""

import subprocess

import pytest

from tests.support.hosts import CHECKOUT
from tests.support.needs import program

pytestmark = pytest.mark.servers
SCRIPTS = sorted((CHECKOUT / "gateway/backstay_gateway/console/static").rglob("*.js"))
FORMAT = ["format", "--indent-style=space", "--line-width=120"]
# A handler that sets a ref is an assignment in an arrow function.
LINT = ["lint", "--error-on-warnings", "--skip=suspicious/noAssignInExpressions"]


@pytest.mark.parametrize("command", [FORMAT, LINT], ids=["format", "lint"])
def test_biome_accepts_them(command):
    """To mend the format, run its command with `--write`."""
    result = subprocess.run([program("biome"), *command, *SCRIPTS], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
