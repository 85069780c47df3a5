"""A project's commands are read as its shell and its checkers would read them."""

import json

import pytest

from tests.support.npm import judged

UNUSED = "import os\n"
LONG = f"names = [{', '.join(['1000'] * 15)}]\n"


def workflow(*scripts):
    steps = [{"run": script} for script in scripts]
    return {".github/workflows/ci.yml": json.dumps({"jobs": {"lint": {"steps": steps}}})}


def blamed(repo, settings, text=UNUSED):
    """Which of three modules fail when each gets this text."""
    modules = ["a.py", "api/a.py", "web/a.py"]
    repo.commit(settings | dict.fromkeys(modules, ""))
    return sorted(judged(repo, dict.fromkeys(modules, text))[1])


@pytest.mark.parametrize(
    ("script", "paths"),
    [
        ("cd api\npip install ruff\nruff check .", ["api/a.py"]),
        ("cd web\ncd -\n(cd web && make)\ncd $GITHUB_WORKSPACE/web\nruff check a.py", ["a.py"]),
        ("(cd api && ruff check .)", ["api/a.py"]),
        ("ruff check api 2>&1 >web  # and later; ruff check .", ["api/a.py"]),
        ("ruff check --exclude 'x|y;z' api", ["api/a.py"]),
    ],
)
def test_a_script_is_read_as_a_shell_would(repo, script, paths):
    assert blamed(repo, workflow(script)) == paths


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        (workflow("make ruff docs") | {"Makefile": "ruff:\n\truff check api\n"}, ["api/a.py"]),
        (workflow("make ruff docs") | {"Makefile": "include lint.mk\n"}, ["a.py", "api/a.py", "web/a.py"]),
        (
            workflow("pre-commit run ruff --all-files")
            | {".pre-commit-config.yaml": "repos: [{repo: x, rev: main, hooks: [{id: ruff, files: ^web/}]}]"},
            ["web/a.py"],
        ),
    ],
)
def test_a_task_that_is_named_after_a_checker_leaves_the_scope_to_its_command(repo, settings, paths):
    assert blamed(repo, settings) == paths


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        (workflow("ruff check --select I --fix .", "ruff check api"), ["api/a.py"]),
        (workflow("ruff check --ignore E501 --ignore F401 .", "ruff check web"), ["web/a.py"]),
        (workflow("ruff check . --extend-exclude api --extend-exclude ./web"), ["a.py"]),
        (workflow("ruff clean", "ruff check --exit-zero .", "ruff check web"), ["web/a.py"]),
        (workflow("ruff check --config ci/lax.toml .") | {"ci/lax.toml": 'exclude = ["api", "web"]\n'}, ["a.py"]),
    ],
)
def test_each_use_of_ruff_has_its_own_options(repo, settings, paths):
    assert blamed(repo, settings) == paths


def test_ruff_formats_with_the_commands_options(repo):
    settings = workflow("ruff format --check --line-length 120 api", "ruff format --check web")
    assert blamed(repo, settings, LONG) == ["web/a.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        workflow("mypy . --exclude '^(api|x)/' --exclude web"),
        {"mypy.ini": "[mypy]\nfiles = .\nexclude =\n  (?x)(^api/\n  | ^web/)\n"},
    ],
)
def test_mypy_leaves_out_all_that_it_is_told_to(repo, settings):
    assert blamed(repo, settings, "number: int = 'text'\n") == ["a.py"]
