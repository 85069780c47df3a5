"""Reaches the resident client, a process that keeps the working trees scanned and the connections open.

It is only ever a short cut: when it is absent, slow or unwilling, the caller does the work itself. A hook with nothing
to say imports no other module, so this one imports only what the interpreter has built in or loaded anyway.
"""

import _socket
import marshal
import os
import sys
import zlib

from ..common.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# What a caller asks for, and the frames that come back.
CALL, HOOK, END = "call", "hook", "end"
ACCEPTED, PROGRESS, ANSWER = "accepted", "progress", "answer"
_ACCEPT_SECONDS = 1.0
_LENGTH_BYTES = 4
# Hosts and the command line may run different Pythons, and all of them read this version.
_MARSHAL_VERSION = 4
# The variables, by their start, that can alter what a scan finds or where it is sent. A resident has no others, and
# serves only callers whose values are the same.
_VARIABLES = (
    *("BACKSTAY_", "HERMES_", "OMNI_", "HOME", "PATH", "TMPDIR", "XDG_", "GIT_CONFIG", "SSL_CERT_"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *("VIRTUAL_ENV", "CONDA_", "MAMBA_", "PYENV_", "POETRY_", "PIPENV_", "HATCH_", "PDM_", "UV_PROJECT", "WORKON_"),
    *("GOPATH", "GOMODCACHE", "GOFLAGS", "GOWORK", "GOENV", "GOROOT", "CARGO_", "RUSTUP_"),
    *("JAVA_HOME", "MAVEN_", "GRADLE_", "CPATH", "C_INCLUDE_", "CPLUS_INCLUDE_", "SDKROOT"),
)


def variables() -> dict[str, str]:
    return {name: os.environ[name] for name in os.environ if name.startswith(_VARIABLES)}


def identity() -> str:
    """All that a caller and its resident must agree on."""
    try:
        # In a container or a sandbox, the same path can be another file.
        mounts = os.readlink("/proc/self/ns/mnt")
    except OSError:
        mounts = ""
    return ascii((VERSION, mounts, sorted(variables().items())))


def folder() -> str:
    """Not under BACKSTAY_HOME, as a socket's path may have only about 100 bytes."""
    parent = os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp"
    return os.path.join(parent, f"backstay-{os.getuid()}")


def address_of(identity: str) -> str:
    return os.path.join(folder(), f"{zlib.crc32(identity.encode()):08x}.sock")


def is_private(folder: str) -> bool:
    """Calls carry a token, and anyone could have made a folder of that name."""
    status = os.lstat(folder)
    return status.st_uid == os.getuid() and status.st_mode & 0o170077 == 0o040000


def is_wanted() -> bool:
    is_off = os.environ.get("BACKSTAY_RESIDENT", "").strip().lower() in ("0", "false", "no", "off")
    home = os.path.expanduser(os.environ.get("BACKSTAY_HOME") or "/")
    return sys.platform != "win32" and not is_off and os.path.isabs(home)


def send(connection: _socket.socket, *message: object) -> None:
    data = marshal.dumps(message, _MARSHAL_VERSION)  # type: ignore[arg-type]
    connection.sendall(len(data).to_bytes(_LENGTH_BYTES) + data)


def receive(connection: _socket.socket) -> "tuple[str, str, bytes]":
    return marshal.loads(_read(connection, int.from_bytes(_read(connection, _LENGTH_BYTES))))  # type: ignore[no-any-return]


def _read(connection: _socket.socket, count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        if not (piece := connection.recv(min(count - len(data), 2**20))):
            raise ConnectionResetError
        data += piece
    return bytes(data)


class Absent(Exception):
    """No resident listens."""


def ask(kind: str, body: bytes, seconds: float, on_progress: "Callable[[bytes], None] | None" = None) -> bytes | None:
    """The resident's answer; None if it gave none. Raises Absent, or TimeoutError if it took the work and is late."""
    who, is_accepted = identity(), False
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(min(seconds, _ACCEPT_SECONDS))
        if not is_private(folder()):
            return None
        connection.connect(address_of(who))
        send(connection, kind, who, body)
        while (frame := receive(connection))[0] != ANSWER:
            is_accepted = True
            connection.settimeout(seconds)
            if frame[0] == PROGRESS and on_progress:
                on_progress(frame[-1])
        return frame[-1]
    except (FileNotFoundError, ConnectionRefusedError):
        raise Absent from None
    except OSError as error:
        if is_accepted and isinstance(error, TimeoutError):
            raise
        return None
    finally:
        connection.close()
