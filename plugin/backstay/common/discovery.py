"""The two tools that reach all others, for the client and the gateway alike."""

import math
import re
from collections.abc import Sequence

from . import catalog
from .catalog import Json, Tool
from .errors import BackstayError, Code

_MATCHES = 5
_NAME_WEIGHT = 2


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(ing|ed|es|e|s)$", "", word) for word in re.findall(r"[a-z0-9]+", text.lower())}


def search(query: str, tools: Sequence[Tool]) -> Json:
    """Rank tools by the query's words, rare words and words in the name first."""
    names = [_stems(" ".join([tool.name, *tool.aliases])) for tool in tools]
    texts = [_stems(tool.description) | name for tool, name in zip(tools, names, strict=True)]
    rarity = {word: math.log(1 + len(tools) / n) for word in _stems(query) if (n := sum(word in t for t in texts))}
    scored = [
        (sum(rarity[word] * (_NAME_WEIGHT if word in name else 1) for word in text & rarity.keys()), tool)
        for tool, name, text in zip(tools, names, texts, strict=True)
    ]
    scored.sort(key=lambda pair: (query.strip() not in (pair[1].name, *pair[1].aliases), -pair[0]))
    if results := [tool.summary() for score, tool in scored[:_MATCHES] if score]:
        return {"results": results}
    toolsets: dict[str, list[str]] = {}
    for tool in tools:
        toolsets.setdefault(tool.toolset, []).append(tool.name)
    return {"results": [], "toolsets": toolsets}


def reachable(name: str) -> Tool:
    """Find the tool for `backstay_call`. Hosts approve by the outer name, so it must not hide a risky tool."""
    tool = catalog.find(name)
    if tool.name == "backstay_call":
        raise BackstayError(Code.INVALID_ARGUMENT, "backstay_call cannot call itself; name the tool that you want.")
    if tool.needs_approval:
        raise BackstayError(
            Code.PERMISSION_DENIED,
            f"{name} runs commands or changes files, so it must be called by its own name. "
            f"To list it, start the host with BACKSTAY_TOOLSETS={tool.toolset}.",
        )
    return tool
