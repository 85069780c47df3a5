"""Raw text comes back exactly, to its owner alone, for as long as it is kept."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.omni.samples import FAULT, MARKER, noisy
from tests.support.repo import Repo

pytestmark = pytest.mark.storage

TOKEN = "ghp_" + "a1B2" * 9


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("\r\n\x1b\f\u2028"))))
def test_a_rewind_is_exact(repo, extras):
    raw = noisy() + "\r\n".join(extras)
    digest = repo.call("omni_compress", text=raw)["hash"]
    assert repo.call("omni_rewind", hash=digest, full=True)["text"] == raw


def test_the_markers_ranges_fill_the_gaps(repo):
    raw = noisy().replace("batch 9 ", "batch\f9\u2028")
    reply = repo.call("omni_compress", text=raw)
    rebuilt = [
        repo.call("omni_rewind", hash=reply["hash"], start_line=cut[1], end_line=cut[2] or cut[1])["text"]
        if (cut := MARKER.fullmatch(line))
        else line + "\n"
        for line in reply["text"].split("\n")[1:-1]
    ]
    assert "".join(rebuilt) == raw


@pytest.mark.parametrize("pattern", ["DIVERGED", r"shard \d+ D", "(?i)diverged|absent", "(x+x+)+y|replica$"])
def test_a_pattern_gives_numbered_lines(repo, pattern):
    digest = repo.call("omni_compress", text=noisy() + "x" * 500)["hash"]
    assert repo.call("omni_rewind", hash=digest, pattern=pattern)["text"] == f"201:{FAULT}\n"


def test_a_pattern_is_plain_text_first(repo):
    digest = repo.call("omni_compress", text=noisy() + "test[3] of (a\n")["hash"]
    for pattern in ("test[3]", "of (a"):
        assert repo.call("omni_rewind", hash=digest, pattern=pattern)["text"] == "403:test[3] of (a\n"
    assert "No line matches" in repo.call("omni_rewind", hash=digest, pattern="absent")["note"]


def test_a_long_rewind_says_how_to_go_on(repo):
    raw = noisy(1000)
    digest = repo.call("omni_compress", text=raw)["hash"]
    first = repo.call("omni_rewind", hash=digest[:8].upper())
    start = first["text"].count("\n") + 1
    rest = repo.call("omni_rewind", hash=digest, start_line=start)
    assert f"start_line={start}" in first["note"]
    assert (first["truncated"], rest["truncated"], first["text"] + rest["text"]) == (True, False, raw)


@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        ({"hash": "../x"}, "invalid_argument", "hexadecimal"),
        ({"hash": "0" * 16}, "not_found", "run the command again"),
        ({"start_line": 9000}, "invalid_argument", "402 lines"),
        ({"start_line": 9, "end_line": 3}, "invalid_argument", "402 lines"),
        ({"pattern": "(?<=a"}, "invalid_argument", "RE2"),
    ],
)
def test_bad_arguments_name_the_fix(repo, arguments, code, advice):
    error = repo.error("omni_rewind", **{"hash": repo.call("omni_compress", text=noisy())["hash"]} | arguments)
    assert (error.code, advice in error.message) == (code, True)


def test_secrets_are_not_stored_and_uncut_text_keeps_them(repo):
    digest = repo.call("omni_compress", text=f"{noisy()}pushed with {TOKEN}\n")["hash"]
    assert repo.call("omni_rewind", hash=digest, full=True)["text"] == f"{noisy()}pushed with [REDACTED:github]\n"
    source = f'TOKEN = "{TOKEN}"\r\n' + "def nothing():\r\n    return None\r\n" * 50
    assert repo.call("omni_compress", text=source, command="cat keys.py") == {"text": source, "hash": ""}


@pytest.mark.parametrize(("command", "opening"), [("cat a.py; make", ""), ("make", "--- a\n+++ b\n@@ -0,0 +1 @@\n+")])
def test_a_file_or_patch_with_a_secret_amid_noise_comes_back_unmarked(repo, command, opening):
    output = f'{opening}TOKEN = "{TOKEN}"\n' + "".join(f"test case_{n} ... ok\n" for n in range(200))
    assert repo.call("omni_compress", text=output, command=command)["text"] == output
    assert repo.call("omni_compress", text=output.replace(TOKEN, ""), command=command)["hash"]


def test_statistics_count_rewinds_and_are_each_users_own(repo, newcomer):
    others = repo.call("omni_compress", text=noisy(name="other"))["hash"]
    assert newcomer.error("omni_rewind", hash=others).code == "not_found"
    newcomer.call("omni_compress", text="short", session="earlier")
    reply = newcomer.call("omni_compress", text=noisy(), session="latest")
    saved = len(noisy()) - len(reply["text"])
    before = newcomer.call("omni_stats", period="today")
    assert (before["commands_processed"], before["bytes_saved"]) == (2, saved)
    newcomer.call("omni_rewind", hash=reply["hash"])
    after = newcomer.call("omni_stats", period="session")
    assert (after["commands_processed"], after["rewind_retrieved"]) == (1, 1)
    assert after["bytes_saved"] == saved - len(noisy()) < 0
    assert "estimates" in after["note"]


@pytest.mark.slow
def test_outputs_survive_a_crash_and_go_by_size_and_age(new_stack, tmp_path):
    stack = new_stack(BACKSTAY_OMNI_RETENTION_BYTES=30_000)
    user = Repo(tmp_path, stack.client())
    texts = [noisy() + os.urandom(10_000).hex() for _ in range(3)]
    oldest, middle, newest = (user.call("omni_compress", text=text)["hash"] for text in texts)
    stack.service("omni").kill()
    stack.wait_until_ready()
    assert user.error("omni_rewind", hash=oldest).code == "not_found"
    assert [user.call("omni_rewind", hash=digest, full=True)["text"] for digest in (middle, newest)] == texts[1:]
    stack.stop()
    stack.environment["BACKSTAY_OMNI_RETENTION_DAYS"] = "0.000001"
    stack.start()
    assert user.error("omni_rewind", hash=newest).code == "not_found"


def test_what_was_too_long_to_keep_is_said_to_be_lost(repo, monkeypatch):
    monkeypatch.setenv("BACKSTAY_OMNI_MAX_INPUT_CHARS", "20000")
    reply = repo.call("omni_compress", text=f"{noisy(2000)}needle\n{noisy(2000)}")
    assert reply["text"].partition("\n")[0].endswith("has both ends; the middle was not kept]")
    found = repo.call("omni_rewind", hash=reply["hash"], pattern="needle")
    assert (found["text"], "middle was not kept" in found["note"]) == ("", True)
