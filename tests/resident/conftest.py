"""A resident client of the test's own."""

import shutil
import tempfile

import pytest

from backstay_cli.resident import server
from tests.support.resident import Resident


@pytest.fixture
def running(stack, monkeypatch):
    # A socket's path must be short.
    sockets = tempfile.mkdtemp(dir="/tmp")
    for name, value in {"BACKSTAY_RESIDENT": "1", "XDG_RUNTIME_DIR": sockets}.items():
        monkeypatch.setenv(name, value)
    yield Resident(stack)
    for address in server.addresses():
        server.end(address)
    shutil.rmtree(sockets)
