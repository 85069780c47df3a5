"""`backstay run`, `distill` and `rewind`, also on output that is no text or has no end."""

import random
import subprocess

import pytest

from tests.omni.samples import FAULT, hash_of, noisy
from tests.support.stack import BACKSTAY


@pytest.fixture
def backstay(stack):
    def run(*arguments, given=b"", **settings):
        environment = stack.environment | {"BACKSTAY_HOOK_TIMEOUT": "60"} | settings
        return subprocess.run([BACKSTAY, *arguments], env=environment, input=given, capture_output=True)

    return run


def test_run_keeps_the_exit_code_and_rewind_gives_the_lines(backstay, tmp_path):
    (tmp_path / "job.log").write_text(noisy())
    result = backstay("run", "--", "sh", "-c", f"cat {tmp_path}/job.log >&2; exit 3")
    assert (result.returncode, FAULT in result.stdout.decode(), len(result.stdout) < 600) == (3, True, True)
    assert backstay("rewind", hash_of(result.stdout.decode()), "201").stdout.decode() == f"{FAULT}\n"


@pytest.mark.parametrize(("command", "code"), [(["no-such-program"], 127), (["sh", "-c", "kill -TERM $$"], 143)])
def test_run_exits_as_a_shell_would(backstay, command, code):
    assert backstay("run", "--", *command).returncode == code


def test_with_no_stack_the_output_is_raw_and_the_reason_is_given(backstay, tmp_path):
    result = backstay("distill", given=noisy().encode(), BACKSTAY_HOME=str(tmp_path), BACKSTAY_AUTOSTART="0")
    assert (result.returncode, result.stdout.decode(), b"backstay serve" in result.stderr) == (0, noisy(), True)


def test_binary_output_passes_byte_for_byte(backstay):
    data = random.Random(0).randbytes(50_000)
    assert backstay("distill", given=data).stdout == data


@pytest.mark.parametrize(("encoding", "shown"), [("latin-1", r"caf\xe9"), ("utf-16", "café")])
def test_other_encodings_are_distilled(backstay, encoding, shown):
    text = backstay("distill", given=f"{noisy()}café\n".replace("\n", "\r\n").encode(encoding)).stdout.decode()
    assert (FAULT in text, text.endswith(f"{shown}\n"), len(text) < 600) == (True, True, True)


@pytest.mark.parametrize("middle", ["x" * 10_000_000, noisy(50_000)], ids=["one line", "a log"])
def test_over_the_limit_both_ends_stay(backstay, middle):
    result = backstay("distill", given=f"START{middle}END".encode(), BACKSTAY_OMNI_MAX_INPUT_CHARS="200000")
    text = result.stdout.decode()
    assert (text.split("\n")[1][:5], text[-3:], len(text) <= 80_000) == ("START", "END", True)
    assert "cut the middle" in text
