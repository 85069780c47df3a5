"""Settings of the lsp service."""

from backstay.common.environment import Settings, setting


class LspSettings(Settings):
    """Language servers."""

    lsp_languages: str = setting("", "Your own rows of languages and servers. Default: `languages.toml` in the home.")
    lsp_timeout: float = setting(60.0, "Seconds that a server may take to start, or to answer one request.")
    lsp_check_seconds: float = setting(900.0, "Seconds for which `check_change` may go on after its caller has left.")
    lsp_auto_install: bool = setting(
        True, "Install a missing npm server, or a project's version of a checker, under the home on first use."
    )
    lsp_idle_seconds: float = setting(900.0, "A server that is unused for this long is stopped.")
    lsp_max_servers: int = setting(32, "Running servers. Past it, the least recently used idle one is stopped.")
    lsp_max_memory_mb: int = setting(4096, "Memory of all servers together, enforced in the same way.")
    lsp_max_mirrors: int = setting(32, "Mirrors on disk; a workspace has up to two.")
    lsp_mirror_hours: float = setting(24.0, "A mirror that is unused for this long is deleted.")
    lsp_max_probes: int = setting(400, "Mentions of a name that are examined beyond a server's own references.")
    lsp_max_dependents: int = setting(12, "Other files that `lsp_verify` checks when a definition has changed.")
    lsp_max_outlined_files: int = setting(60, "Files outlined in a search for a symbol, likeliest first.")
