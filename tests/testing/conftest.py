import sys

import pytest


@pytest.fixture(autouse=True)
def _python_with_pytest(monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    # The plugins that this suite uses would only slow the start of the projects' own.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
