"""Variables of the packs that Backstay replaces, which would otherwise stop working without a word."""

import os
from collections.abc import Iterator

from backstay import Client

from ..hosts.findings import Finding

_SUCCESSORS = {
    "HERMES_AGENCY_MODEL_SET": "`backstay models apply SET`",
    "HERMES_EFFECT_DEFAULT_TIMEOUT_MS": "the argument `timeout_ms`",
    "HERMES_EFFECT_FIBER_JOIN_TIMEOUT": "the argument `timeout_ms`",
    "HERMES_EFFECT_RETRY_MAX_ATTEMPTS": "a step's `retries`",
    "HERMES_EFFECT_SHELL_TIMEOUT": "BACKSTAY_EFFECT_FIBER_TIMEOUT",
    "HERMES_GRAPHIFY_CACHE_SIZE": "BACKSTAY_GRAPHS",
    "HERMES_GRAPHIFY_QUERY_DEPTH": "the argument `depth`",
    "HERMES_GRAPHIFY_TOKEN_BUDGET": "the argument `token_budget`",
    "HERMES_LSP_CLIENT_TTL": "BACKSTAY_LSP_IDLE_SECONDS",
    "HERMES_LSP_DIAGNOSTICS_TIMEOUT": "BACKSTAY_LSP_TIMEOUT",
    "HERMES_LSP_REQUEST_TIMEOUT": "BACKSTAY_LSP_TIMEOUT",
    "HERMES_MCP_CALL_TIMEOUT": "BACKSTAY_TIMEOUT",
    "HERMES_MCP_EXCLUDE_TOOLS": "BACKSTAY_EXCLUDE_TOOLS",
    "HERMES_MCP_TOOLSETS": "BACKSTAY_TOOLSETS",
    "HERMES_SEMBLE_CACHE_SIZE": "BACKSTAY_SEARCH_INDEXES",
    "HERMES_SEMBLE_INDEX_TIMEOUT": "BACKSTAY_TIMEOUT",
    "HERMES_SEMBLE_SNIPPET_LINES": "the argument `max_snippet_lines`",
    "HERMES_SEMBLE_TOP_K": "the argument `top_k`",
    "TDAI_GATEWAY_API_KEY": "`backstay connect HOST --url URL --token TOKEN`",
    "TDAI_GATEWAY_HOST": "`backstay connect HOST --url URL --token TOKEN`",
    "TDAI_TIMEOUT": "BACKSTAY_TIMEOUT",
}


def check(client: Client) -> Iterator[Finding]:
    for former, successor in _SUCCESSORS.items():
        if os.environ.get(former) and successor not in os.environ:
            yield Finding("warn", "settings", f"{former} is set, but it is not read. Use {successor} in its place.")
