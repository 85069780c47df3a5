"""Replaces secrets in text with `[REDACTED:kind]`, before the text leaves the user's machine.

A secret is known by its issuer's prefix or by what stands before it, never by looking random, so hashes and UUIDs stay.
Time is linear: each pattern either fails within a bounded distance or consumes all that it has read.
"""

import functools
import re
from collections.abc import Callable
from typing import NamedTuple

MARK = "[REDACTED:"

# The start of a word, also right after a colour code or an escaped line break, which end in letters.
_START = r"(?:(?<![\w-])|(?<=\[m)|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)|(?<=\\[nt]))"
_COLOUR = r"(?:\x1b\[[\d;]{0,20}m){0,3}"
_GAP = rf"{_COLOUR}[ \t]{{0,40}}+{_COLOUR}"
_VALUE = (
    r"""(?P<quote>\\?["'`])?+(?P<secret>(?(quote)(?:(?!(?P=quote))(?:\\.|[^\r\n\x1b]))*+"""
    r"""|(?:[^\s"'`,;&()\[\]<>\\\x1b]|[,;&](?=\w)(?!\w{1,40}=))++))"""
)
_PASSWORD = r"passw(?:or)?d|passphrase|pwd|(?<![a-z])pass"
_KEY = (
    r"secret(?:[_-]?key(?:_base)?)?|token|credentials?|_auth"
    r"|(?:api|access|account|private|signing|encryption|master|app)[ _-]?key"
)
_NAME = rf"(?P<name>(?P<password>{_PASSWORD})|{_KEY})"
_NAME_HINTS = (
    "passw",
    "passp",
    "pass=",
    "pass:",
    "pass ",
    'pass"',
    "pass'",
    "pwd",
    "secret",
    "token",
    "credential",
    "_auth",
    "key",
)
_NO_SECRET = (
    r"(?i)\$[{(]?[a-z_]\w*[})]?$|\$\{|[<{]|%[s(]|\[REDACTED|[*x.•…-]*$|[~.]{0,2}/[\w.-]+/|=|:|your[_ -]"
    r"|(?:none|null|nil|undefined|true|false|yes|no|str|string|bytes|int|bool|any|required|optional|await|new)$"
)

# Each issuer's prefixes, and what follows them.
_TOKENS = {
    "github": ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{30,}+"),
    "gitlab": ("glpat- gldt- glrt- glptt- glcbt-", r"[\w-]{20,}+(?:\.\w++)*+"),
    "slack": ("xoxb- xoxp- xoxa- xoxs- xoxr- xoxe- xapp-", r"\d[\w-]{10,}+"),
    "aws": ("AKIA ASIA", r"[A-Z0-9]{16}\b"),
    "google": ("AIza GOCSPX- ya29.", r"[\w-]{24,}+"),
    "stripe": ("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{16,}+"),
    "api-key": ("sk- xai- gsk_ pplx- r8_ tvly- nvapi-", r"(?=[\w-]{0,80}?[A-Za-z0-9]{16})[\w-]{20,}+"),
    "registry": ("npm_ hf_ rubygems_", r"[A-Za-z0-9]{30,}+"),
    "backstay": ("bst_", r"[\w-]{43,}+"),
    "pypi": ("pypi-Ag", r"[\w-]{40,}+"),
    "sendgrid": ("SG.", r"[\w-]{20,24}\.[\w-]{39,}+"),
    "token": (
        "dckr_pat_ dop_v1_ doo_v1_ shpat_ shpss_ glsa_ glc_ lin_api_ ntn_ sntrys_ sntryu_ tskey- hvs. sbp_ ATATT",
        r"(?=[\w-]{0,80}?[A-Za-z0-9]{12})[\w=+-]{24,}+",
    ),
    "private-key": ("AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}+"),
    "jwt": ("eyJ", r"[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"),
}


def _is_literal(match: re.Match[str]) -> bool:
    return not re.match(_NO_SECRET, match["secret"])


def _is_unlike_a_word(value: str) -> bool:
    mixed_case = len(value) >= 20 and sum(map(str.isupper, value)) * 4 > len(value)
    return mixed_case or bool(re.search(r"[\d!@#$%^*+]", value))


def _is_credential(match: re.Match[str]) -> bool:
    return _is_literal(match) and _is_unlike_a_word(match["secret"])


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """Tell `password=swordfish` from code and messages, such as `password=form.password` or `bad token: comma`."""
    value, name, after = match["secret"], match["name"], match.string[match.end() : match.end() + 2]
    if not _is_literal(match) or (name.lower() == "pwd" and value.startswith("/")):
        return False
    if name.lower() == "pass" and match.string[match.start() - 1 : match.start()] not in ("_", "-"):
        return name == "pass" and _is_unlike_a_word(value) and not value.isdigit()  # Test runners print `PASS: name`.
    is_code = after.startswith(("(", "[")) or re.fullmatch(r"[A-Za-z_]+(?:\.[A-Za-z_]+\d?)+", value)
    if is_code and not match["quote"]:
        return False
    if name.isupper() and match["sign"] == "=":
        return bool(match["password"]) or len(value) >= 6
    if not match["password"]:
        return len(value) >= 8 and " " not in value and _is_unlike_a_word(value)
    if match["quote"] or _is_unlike_a_word(value):
        return " " not in value or name.lower() == "passphrase" or _is_unlike_a_word(value)
    names_a_variable = "_" in value or "pass" in value.lower() or after.startswith((",", ")"))
    return not names_a_variable and (match["sign"] == "=" or not re.match(r" \S", after))


def _is_flag_secret(match: re.Match[str]) -> bool:
    value = match["secret"]
    is_help = value.startswith("-") or (value.isupper() and not _is_unlike_a_word(value))
    is_prose = value in ("is", "to", "or", "and", "option", "flag", "argument")
    return _is_literal(match) and not is_help and not is_prose and (bool(match["password"]) or len(value) >= 6)


class _Rule(NamedTuple):
    kind: str
    # The pattern is compiled and run only on lines that hold one of these, in any case.
    hints: tuple[str, ...]
    pattern: str
    applies: Callable[[re.Match[str]], bool] = _is_literal


def _token_rule(kind: str, prefixes: list[str], body: str) -> _Rule:
    pattern = rf"(?a)(?P<secret>{_START}(?:{'|'.join(map(re.escape, prefixes))}){body})"
    return _Rule(kind, tuple(map(str.lower, prefixes)), pattern, lambda match: _is_unlike_a_word(match[0]))


# The one secret that spans lines.
_PRIVATE_KEY = _Rule(
    "private-key",
    (),
    # A key that is cut off has no END line, so its body is known by its shape.
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?P<secret>(?:(?:[\s\"'>#+-]|\\[nr]){0,40}"
    r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]*+"
    r"|[\w+/=]{16,}+|[\w+/=]++(?=(?:\s|\\[nr]){1,40}-----END)))++)",
    lambda match: True,
)
_RULES = (
    *(_token_rule(kind, prefixes.split(), body) for kind, (prefixes, body) in _TOKENS.items()),
    _Rule("webhook", ("/hooks.slack.com/",), r"hooks\.slack\.com/(?:services|workflows)/(?P<secret>[\w/]{20,}+)"),
    _Rule("webhook", ("/api/webhooks/",), r"/api/webhooks/\d{10,24}/(?P<secret>[\w-]{30,}+)"),
    _Rule("token", (":aa",), r"(?<=\d{8}):(?P<secret>AA[\w-]{33})(?![\w-])"),
    _Rule("password", ("://",), r"://[^\s:/?#\[\]]{0,200}+:(?P<secret>[^\s/\"'<>]{1,300})@(?=[\w\[])"),
    _Rule("signature", ("sig=", "signature="), r"(?i)[?&-]sig(?:nature)?=(?P<secret>[\w%+/=-]{20,}+)"),
    _Rule(
        "token",
        ("authorization",),
        r"""(?i)authorization\\?["']?[:=] ?\\?["']?(?:(?:bearer|basic|token|apikey) )?+(?P<secret>[\w.~+/=-]{8,}+)""",
        lambda match: _is_credential(match) or "basic " in match[0].lower() or "bearer " in match[0].lower(),
    ),
    _Rule("token", ("bearer ",), r"(?i)bearer (?P<secret>[\w.~+/=-]{8,}+)", _is_credential),
    _Rule("cookie", ("cookie: ",), r"(?i)cookie: [\w.-]{1,80}=(?P<secret>[^\r\n\"']{8,}+)"),
    _Rule(
        "secret",
        _NAME_HINTS,
        rf"""(?i){_NAME}\\?["']?\]?(?P<sign>{_GAP}(?:=>|:=|[:=]){_GAP}){_VALUE}""",
        _is_assigned_secret,
    ),
    _Rule("secret", _NAME_HINTS, rf"(?i)--(?:[a-z]{{1,20}}-){{0,3}}{_NAME} {_VALUE}", _is_flag_secret),
    _Rule(
        "password", ("curl ",), r"""curl [^\n]{0,200}?(?<= )(?:-u ?|--user )["']?[\w.@-]{0,80}:(?P<secret>[^\s"']++)"""
    ),
    _Rule("password", ("mysql", "mariadb"), rf"(?:mysql|mariadb)\w{{0,8}} [^\n]{{0,200}}?(?<= )-p{_VALUE}"),
    _Rule("password", ("sshpass", " login"), rf"(?:sshpass|(?:docker|podman) login)[^\n]{{0,200}}? -p ?{_VALUE}"),
    _Rule("password", ("redis-cli",), rf"redis-cli[^\n]{{0,200}}? -a {_VALUE}"),
    _Rule("password", ("identified by", " password '"), rf"(?:IDENTIFIED BY|PASSWORD) (?=['\"]){_VALUE}"),
    _Rule(
        "secret",
        _NAME_HINTS,
        rf"(?i){_NAME}(?: (?:for|of|to|on)(?: [\w.@-]{{1,40}}){{1,3}}?)? (?:is|was|to)(?: now)?:? {_VALUE}",
        lambda match: _is_credential(match) and len(match["secret"]) >= (5 if match["password"] else 12),
    ),
    _Rule("password", ("login ",), rf"login \S{{1,80}}\s{{1,20}}password {_VALUE}"),
)


def redact(text: str) -> str:
    """Mark each secret. Line breaks stay, so a line has the same number before and after."""
    if "PRIVATE KEY" in text:
        text = _apply(_PRIVATE_KEY, text)
    lines, lowered = text.split("\n"), text.lower()
    lines_with = functools.cache(functools.partial(_lines_with, lowered))
    for rule in _RULES:
        for index in {index for hint in rule.hints for index in lines_with(hint)}:
            lines[index] = _apply(rule, lines[index])
    return "\n".join(lines)


def _lines_with(text: str, hint: str) -> list[int]:
    indexes, index, start = [], 0, 0
    while (found := text.find(hint, start)) >= 0:
        index += text.count("\n", start, found)
        indexes.append(index)
        if (start := text.find("\n", found)) < 0:
            break
    return indexes


def _apply(rule: _Rule, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if not rule.applies(match):
            return match[0]
        before, after = text[match.start() : match.start("secret")], text[match.end("secret") : match.end()]
        return before + re.sub(r"[^\r\n]+", f"{MARK}{rule.kind}]", match["secret"]) + after

    return re.sub(rule.pattern, replace, text)
