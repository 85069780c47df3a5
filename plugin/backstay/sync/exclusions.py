"""What never leaves the user's machine."""

import re
from pathlib import Path

from ..common.files import decode, is_binary
from ..common.snapshots import is_safe_path

# Left out unless git tracks them: they hold installed or generated files.
TOOL_FOLDERS = (
    *("node_modules", ".venv", "venv", "__pycache__", ".tox", ".nox"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".git", ".hg", ".svn"),
)
_SECRET_NAME = re.compile(
    r"""(^|/)(
        \.env(\.(?!(example|sample|template|dist|d\.ts)$)[^/]*)? | [^/]+\.env | \.envrc | \.dev\.vars
      | [._]netrc | \.npmrc | \.pypirc | \.pgpass | \.htpasswd | \.git-credentials | \.dockercfg
      | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | [^/]+\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfvars)
      | \.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|xml|txt))? | (client_secret|service.?account)[^/]*\.json
      | \.(ssh|aws|gnupg|kube)/.* | \.docker/config\.json
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
# A key file under any name, or a cloud account's JSON. Source that merely holds a test key is still source.
_PRIVATE_KEY = re.compile(rb'\A\s*-----BEGIN [A-Z ]*PRIVATE KEY|\A\s*\{[^{}]*"private_key":\s*"-----BEGIN')
_GLOB_PART = re.compile(r"(?<![^/])\*\*/|(?<=/)\*\*$|\*+|\?|\[!?\]?[^\]]*\]|\\?.")


def reason_by_name(path: str) -> str:
    """Why a file of this name is not sent; empty if it may be."""
    if not is_safe_path(path):
        return "unusable_name"
    return "secret" if _SECRET_NAME.search(path) else ""


def reason_by_content(data: bytes) -> str:
    if is_binary(data):
        return "binary"
    return "secret" if _PRIVATE_KEY.match(data[:4096]) else ""


def _translate(part: re.Match[str]) -> str:
    glob = part.group()
    if glob.startswith("[") and len(glob) > 2:
        return "[" + re.sub("^!", "^", glob[1:-1]).replace("\\", "\\\\").replace("[", "\\[") + "]"
    if glob.startswith("*"):
        return "(?:.*/)?" if glob == "**/" else ".*" if glob == "**" and part.end() == len(part.string) else "[^/]*"
    return "[^/]" if glob == "?" else re.escape(glob[-1])


class IgnoreRules:
    """Patterns in the syntax of .gitignore, relative to the root."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._rules: list[tuple[re.Pattern[str], bool]] = []
        self._folders: dict[str, bool] = {}
        for line in map(str.rstrip, text.splitlines()):
            if line and not line.startswith("#"):
                pattern = line.removeprefix("!")
                body = pattern.rstrip("/")
                start = "" if "/" in body else "(?:.*/)?"
                end = "/" if pattern.endswith("/") else "/?"
                try:
                    rule = re.compile(start + _GLOB_PART.sub(_translate, body.lstrip("/")) + end, re.DOTALL)
                except re.error:  # As in git, a malformed range matches nothing.
                    continue
                self._rules.append((rule, not line.startswith("!")))

    @staticmethod
    def read(*paths: Path) -> str:
        return "\n".join(decode(path.read_bytes()) for path in paths if path.is_file())

    def ignores(self, path: str) -> bool:
        """Whether a file, or a folder given with a closing slash, is ignored."""
        if not self._rules:
            return False
        if parent := path.rstrip("/").rpartition("/")[0]:
            if parent not in self._folders:
                self._folders[parent] = self.ignores(parent + "/")
            if self._folders[parent]:
                return True
        return next((ignored for rule, ignored in reversed(self._rules) if rule.fullmatch(path)), False)
