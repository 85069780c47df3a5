"""The names and arguments of each real host's own tools, as steps for the scripted model."""

HOOK_HOSTS = ["hermes", "claude", "codex", "gemini", "opencode"]
_SHELLS = {
    "hermes": ("terminal", "command"),
    "claude": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini": ("run_shell_command", "command"),
    "opencode": ("bash", "command"),
}
_WRITERS = {
    "hermes": ("write_file", "path"),
    "claude": ("Write", "file_path"),
    "gemini": ("write_file", "file_path"),
    "opencode": ("write", "filePath"),
}
_READERS = {
    "hermes": ("read_file", "path"),
    "claude": ("Read", "file_path"),
    "gemini": ("read_file", "file_path"),
    "opencode": ("read", "filePath"),
}
_PREFIXES = {
    "claude": "mcp__backstay__",
    "codex": "mcp__backstay__",
    "gemini": "mcp_backstay_",
    "opencode": "backstay_",
}


def shell(host, command):
    tool, key = _SHELLS[host]
    return tool, {key: command} | ({"description": "Run it"} if host == "opencode" else {})


def read(host, file):
    if host == "codex":
        return shell(host, f"sed -n 1,50p {file}")
    tool, key = _READERS[host]
    return tool, {key: str(file)}


def write(host, file, text):
    if host == "codex":
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return shell(host, f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {file}\n{lines}*** End Patch\nEND")
    tool, key = _WRITERS[host]
    return tool, {key: str(file), "content": text}


def ours(host, tool, **arguments):
    return _PREFIXES.get(host, "") + tool, arguments
