"""Reading commands, and telling one failure from another."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstay.core.events import CommandRan
from backstay.features.memory.commands import Command
from backstay.features.memory.failures import failure_in
from backstay.features.memory.outcomes import outcome_of

OUTPUTS = [
    "Traceback (most recent call last):\n  File \"{path}.py\", line {n}, in load\n    x = y\nKeyError: 'email'",
    "Traceback (most recent call last):\n  File \"{path}.py\", line {n}, in load\nKeyError: 'phone'",
    '  File "{path}.py", line {n}, in first\n    rows[0]\nIndexError: list index out of range',
    '  File "{path}.py", line {n}, in last\n    rows[0]\nIndexError: list index out of range',
    "{path}.c:{n}:3: \x1b[31merror:\x1b[0m 'limit' undeclared\nmake: *** [all] Error {n}",
    "{path}.java:{n}: error: cannot find symbol\n  symbol:   class List\n1 error",
    "{path}.java:{n}: error: cannot find symbol\n  symbol:   class Path\n1 error",
    "Error: Cannot find package 'chalk' imported from {path}.mjs",
    "RuntimeError: job {id} lost its lease after {n} s",
    "--- FAIL: TestTotal (0.{n}s)\nFAIL",
]
PATHS = st.lists(st.from_regex(r"[a-z][a-z_-]{0,8}", fullmatch=True), min_size=1, max_size=4).map("/".join)


def cues(path, n, some_id, line_end="\n"):
    texts = (text.format(path=path, n=n, id=some_id).replace("\n", line_end) for text in OUTPUTS)
    return [tuple(failure_in(text, "make").cues) for text in texts]


@given(
    PATHS,
    st.integers(1, 9999),
    st.uuids() | st.binary(min_size=6, max_size=20).map(bytes.hex),
    st.sampled_from(["\n", "\r\n"]),
)
def test_places_numbers_and_ids_change_no_cue_and_causes_do(path, n, some_id, line_end):
    found = cues(path, n, some_id, line_end)
    assert found == cues("/srv/app", 7, "0123456789ab")
    assert all(found) and len(set(found)) == len(OUTPUTS)


@pytest.mark.parametrize(
    ("command", "exit_code", "output", "state"),
    [
        ("cd api && FOO=1 uv run pytest -q", 0, "", "passed"),
        ("pytest 2>&1 | tail -5", 0, "3 passed in 0.1s", "passed"),
        ("pytest 2>&1 | tail -5", 0, "FAILED tests/a.py::test_total - assert 1 == 2", "failed"),
        ("pytest | head -3", 0, "collected 9 items", "unknown"),
        ("./deploy.sh || true", 0, "", "unknown"),
        ("python job.py", None, "KeyError: 'email'", "failed"),
        ("grep -r KeyError .", 1, "", "unknown"),
        ("cat old.log", 0, "KeyError: 'email'", "unknown"),
    ],
)
def test_how_a_command_ended(command, exit_code, output, state):
    assert outcome_of(CommandRan(command, exit_code, output)).state == state


@pytest.mark.parametrize(
    ("later", "failed", "covers"),
    [
        ("python -m pytest -q", "pytest tests/a.py::test_x", True),
        (".venv/bin/pytest tests/", "pytest tests/a.py", True),
        ("pytest tests/b.py", "pytest tests/a.py", False),
        ("pytest -k other", "pytest", False),
        ("npm run build", "npm test", False),
        ("python3.12 b.py", "python a.py", False),
    ],
)
def test_which_run_shows_that_a_failure_has_gone(later, failed, covers):
    assert Command(later).steps[0].covers(Command(failed).steps[0]) == covers


@given(
    st.lists(
        st.sampled_from([*"|&;()<>'\"\\\n ", "env", "A=1", "uv run", "timeout", "make", "''"]) | st.text(max_size=3)
    ),
    st.text(),
)
def test_any_command_and_output_can_be_read(pieces, output):
    outcome = outcome_of(CommandRan(" ".join(pieces), 1, output))
    assert outcome.state in ("failed", "unknown")
    assert all(step.covers(step) or step.picks_some for step in outcome.command.steps)
