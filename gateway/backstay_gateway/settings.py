"""Settings of the gateway."""

from backstay.common.environment import Settings, setting


class GatewaySettings(Settings):
    """Gateway."""

    port: int = setting(7433, "The HTTP port.")
    bind: str = setting("127.0.0.1", "The addresses of a gateway that runs on its own, as in Compose.")
    max_timeout: float = setting(1800.0, "The most seconds that a caller may ask for.")
    default_timeout: float = setting(120.0, "Seconds for a call without the header `X-Backstay-Timeout`.")
    max_request_bytes: int = setting(64_000_000, "Size of a request's body.")
    reply_chars: int = setting(40_000, "Size of a reply. Past it, lists are shortened and the field `cut` says so.")
    rate_limit: int = setting(120_000, "Requests per minute for a token without a limit of its own; 0 means any.")
    quota_bytes: int = setting(
        5_000_000_000,
        "Disk for a user's files, memory, rewinds and tasks, each, unless their token has a quota; 0 means any.",
    )
    verdict_history: int = setting(1000, "Verdicts that are kept for each user, for the console; 0 keeps none.")
    history_days: float = setting(90.0, "Days for which verdicts, their daily counts and idle workspaces are listed.")
    console_hours: float = setting(168.0, "Hours after which a session of the console ends.")
    console_hosts: str = setting("", "Names besides `localhost` under which the console signs in over plain HTTP.")
    redis_url: str = setting("", "Where gateways share rate limits. Default: each counts in its own memory.")
