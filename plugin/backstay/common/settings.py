"""Settings of the client, and the limits that client and stack both apply."""

from .environment import Settings, setting


class SnapshotLimits(Settings):
    """Snapshots (client and stack)."""

    max_files: int = setting(200_000, "Files in one snapshot. A larger tree is refused.")
    max_file_bytes: int = setting(2_000_000, "Size of one file. Larger files are skipped and counted.")
    max_package_file_bytes: int = setting(16_000_000, "Size of one file of an installed package, such as tsc.")


class ClientSettings(Settings):
    """Client."""

    home: str = setting("", "Folder for all state. Default: `backstay` in the user's data folder.")
    url: str = setting("", "The gateway. Default: the one saved by `backstay connect`, else the embedded stack.")
    token: str = setting("", "The bearer token. A stack started with it set takes it as an admin token.")
    allow_http: bool = setting(False, "Send the token and code over plain HTTP to another machine.")
    timeout: float = setting(120.0, "Seconds that one call may take, sync included.")
    start_timeout: float = setting(60.0, "Seconds to wait for the embedded stack to start.")
    autostart: bool = setting(True, "Start the embedded stack when no URL is configured and none is running.")
    warm_up: bool = setting(True, "Let hosts start indexing the repository when a conversation starts.")
    toolsets: str = setting("", "Toolsets that hosts list besides the default tools, comma-separated, or `all`.")
    exclude_tools: str = setting("", "Tools to hide from hosts, comma-separated.")
    python_env: str = setting("", "The project's Python environment, when it is not found by itself.")
    max_dependency_bytes: int = setting(96_000_000, "Size of a dependency snapshot; imported packages go first.")
    max_checker_bytes: int = setting(
        128_000_000, "Size of the project's own tsc, ESLint and Prettier, with their plugins."
    )
    max_binary_bytes: int = setting(1_000_000_000, "Size of a project's jars, crate archives and Rust's binary files.")
    max_tree_bytes: int = setting(4_000_000_000, "Text in one working tree. A larger tree is refused.")
