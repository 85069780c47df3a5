import itertools

import pytest

from tests.support.repo import Repo

_users = itertools.count()


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Options and the hooks' memory of failures are files in the home."""
    monkeypatch.setenv("BACKSTAY_HOME", str(tmp_path / "backstay"))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))
    return tmp_path


@pytest.fixture
def newcomer(stack, tmp_path):
    """A user who has sent nothing yet."""
    with stack.client(token=stack.new_token(f"omni-{next(_users)}")) as client:
        yield Repo(tmp_path / "newcomer", client)
