import pytest

from tests.support.memory import Person


@pytest.fixture(autouse=True)
def own_machine(tmp_path, monkeypatch):
    """No test sees another's spool, switches or hosts' files."""
    for variable, folder in (("BACKSTAY_HOME", "backstay"), ("HERMES_HOME", ".hermes"), ("HOME", "")):
        monkeypatch.setenv(variable, str(tmp_path / "machine" / folder))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    (tmp_path / "machine/.hermes").mkdir(parents=True)


@pytest.fixture
def me(stack, tmp_path):
    return Person(stack, tmp_path / "shop")


@pytest.fixture
def colleague(stack, me):
    """Another user, in the same folder."""
    return Person(stack, me.root)
