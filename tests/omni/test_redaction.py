"""Secrets go, whole, and nothing else changes. The made-up tokens are put together here, so no scanner takes fright."""

import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backstay.common.redaction import redact

RANDOM = "q7Zk2LmX9vB4nT6yR1cW8dF3gH5jP0sAe2Ui7oNb"
KEY_BODY = f"MIIE{RANDOM}\n{RANDOM}/+\nAb3="
SECRETS = [
    ("remote: {}", "ghp_" + RANDOM[:36]),
    ("\x1b[32m{}\x1b[0m", "ghp_" + RANDOM[:36]),
    ("use {} here", "github_pat_" + RANDOM + "_" + RANDOM),
    ("{}", "glpat-" + RANDOM[:20]),
    ("id {}.", "AKIA" + RANDOM[:16].upper()),
    ("aws_secret_access_key = {}", RANDOM[:20] + "/" + RANDOM[21:]),
    ("key ({})", "sk-" + RANDOM),
    ("{}", "sk-proj-" + RANDOM + "-_" + RANDOM),
    ("{}", "xoxb-" + "1234567890-" + RANDOM),
    ("{}", "sk_live_" + RANDOM[:24]),
    ("{}", "AIza" + RANDOM[:35]),
    ("{}", "bst_" + RANDOM + "-_a"),
    ("jwt {} ends", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("postgres://app:{}@db:5432/shop", "p@ss:w0rd"),
    ("redis://:{}@cache", "swordfish"),
    ("> Authorization: Bearer {}", "abcdefghijkl"),
    ("curl -H 'authorization: Basic {}' x", "dXNlcjpwYXNz"),
    ("send Bearer {} along", RANDOM),
    ("Set-Cookie: session={}", RANDOM),
    ("DB_PASSWORD={}", "abc"),
    ("export SMTP_PASS='{}'", "two words"),
    ("API_KEY={}", "123e4567-e89b-12d3-a456-426614174000"),
    ("  password: {}\r\n", "swordfish"),
    ('{{"client_secret": "{}", "id": 1}}', RANDOM),
    ('"{{\\"password\\": \\"{}\\"}}"', "hunter2"),
    ("GET /x?access_token={}&page=2", RANDOM),
    ("Server=db;Pwd={};Database=shop", "hunter2"),
    ("deploy --password {} --force", "swordfish"),
    ("deploy --api-key={}", RANDOM),
    ("mysql -u root -p{} shop", "hunter2"),
    ("curl -u admin:{} localhost", "swordfish"),
    ("my password is {} by the way", "hunter2"),
    ("the password for the staging db is {}", "Tr0ub4dor&3"),
]
HARMLESS = [
    "def login(password: str, token: Token | None = None):",
    "    connect(password=password, token=self.token)",
    'password = request.form["password"]',
    "token = get_token()",
    "if token == expected_2:",
    "SyntaxError: Unexpected token: identifier",
    "max_tokens=4096 token_count: 12345678",
    "--- PASS: TestLogin2 (0.00s)",
    "tests/test_auth.py::test_password::case1 PASSED",
    "FATAL: password authentication failed for user",
    "error: password: too short for this account",
    "PWD=/home/dev/shop",
    "PASSWORD=${DB_PASSWORD} TOKEN=$TOKEN",
    "  --password PASSWORD  the password is required",
    "pip install scikit-learn task-runner-for-the-whole-team-2024 sk-learn-compatible-estimators-v2",
    "https://example.invalid:8080/a@b ssh://git@example.invalid:22/x",
    "the bearer authentication scheme",
    "# pass: 12",
]


@pytest.mark.parametrize(("line", "secret"), SECRETS)
def test_the_whole_secret_goes_and_the_rest_stays(line, secret):
    redacted = redact(line.format(secret))
    kind = redacted.partition("[REDACTED:")[2].partition("]")[0]
    assert redacted == line.format(f"[REDACTED:{kind}]")
    assert redact(redacted) == redacted


@pytest.mark.parametrize("line", HARMLESS)
def test_code_and_messages_stay(line):
    assert redact(line) == line


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
def test_a_private_key_goes_and_lines_keep_their_numbers(newline):
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{KEY_BODY}\n-----END RSA PRIVATE KEY-----\nnext".replace("\n", newline)
    redacted = redact(key)
    assert RANDOM not in redacted and "Ab3" not in redacted
    assert redacted.endswith(f"-----END RSA PRIVATE KEY-----{newline}next")
    assert redacted.count("\n") == key.count("\n")


def test_a_key_that_is_cut_off_does_not_take_the_rest_with_it():
    redacted = redact(f"-----BEGIN PRIVATE KEY-----\n{RANDOM}\nerror: disk full\n")
    assert redacted == "-----BEGIN PRIVATE KEY-----\n[REDACTED:private-key]\nerror: disk full\n"


@given(st.binary(), st.uuids(), st.sampled_from(["commit {}", "sha256:{}", "id={}", '"cache_key": "{}"', "/a/{}/b"]))
def test_hashes_and_uuids_stay(data, uuid, line):
    for value in (uuid, *(hashlib.new(name, data).hexdigest() for name in ("md5", "sha1", "sha256"))):
        assert redact(line.format(value)) == line.format(value)


@pytest.mark.parametrize(
    "unit",
    ["eyJ", "-eyJaaaaaaaaa", "sk-", "://a:", "password=", 'token="', "-----BEGIN PRIVATE KEY-----", "--pass-", "a,"],
)
def test_text_that_keeps_starting_a_secret_is_no_trap(unit):
    """At this size, a pattern that took quadratic time would outlast the suite's time limit."""
    assert redact("password=" + unit * (500_000 // len(unit)) + "\nend").endswith("\nend")
