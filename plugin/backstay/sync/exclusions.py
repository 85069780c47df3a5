"""What never leaves the user's machine."""

import re

from ..common.files import is_binary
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
LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\s")
# Such a module is ignored because it is private, not because it is generated.
_PRIVATE_MODULE = re.compile(
    r"(?i)(^|[/_.-])(secrets?|credentials?|creds|passwords?|keys?|tokens?|settings|config|local|env)[/_.-]"
)


def looks_private(path: str) -> bool:
    """For a module that git ignores and the code imports."""
    return bool(_PRIVATE_MODULE.search(path))


def reason_by_name(path: str) -> str:
    """Why a file of this name is not sent; empty if it may be."""
    if not is_safe_path(path):
        return "unusable_name"
    return "secret" if _SECRET_NAME.search(path) else ""


def reason_by_content(data: bytes) -> str:
    if is_binary(data):
        return "binary"
    if LFS_POINTER.match(data):
        return "lfs_pointer"
    return "secret" if _PRIVATE_KEY.match(data[:4096]) else ""
