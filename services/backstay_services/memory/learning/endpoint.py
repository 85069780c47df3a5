"""Finds the model: the configured endpoint, or else the one that Hermes uses on this machine."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from backstay.common.files import decode
from backstay.common.hermes import hermes_home

from ..settings import MemorySettings

# Hermes's providers that need no `base_url`, and the variable of each one's key.
_PROVIDERS = {
    "openrouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "openai-api": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
}


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    key: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.model or 'the default model'} at {self.url.partition('//')[2].split('/')[0].split('@')[-1]}"


def find_endpoint(settings: MemorySettings) -> Endpoint | None:
    """Hermes's files are read each time, so a change there needs no restart."""
    if settings.llm_url:
        return Endpoint(settings.llm_url, settings.llm_model, settings.llm_key)
    return _of_hermes(settings.llm_model) if settings.llm_fallback else None


def _of_hermes(chosen_model: str) -> Endpoint | None:
    if not (hermes_home() / "config.yaml").is_file():
        return None
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        model = YAML(typ="safe").load(decode((hermes_home() / "config.yaml").read_bytes()))["model"]
        variables = dict(os.environ) | _dotenv()
        url, name, key, mode, provider = (
            re.sub(r"\$\{(\w+)\}", lambda match: variables.get(match[1], ""), str(model.get(field) or ""))
            for field in ("base_url", "default", "api_key", "api_mode", "provider")
        )
        url = url or _PROVIDERS.get(provider, ("", ""))[0]
        # A key from the environment goes only to the host that issued it.
        host = urlsplit(url).hostname
        key_variable = next((each for known, each in _PROVIDERS.values() if urlsplit(known).hostname == host), "")
    except (OSError, YAMLError, KeyError, TypeError, AttributeError, ValueError):
        return None
    can_sign_in = key or key_variable or provider in ("", "custom", "auto")
    if not url or mode not in ("", "chat_completions") or not can_sign_in:
        return None
    return Endpoint(url, chosen_model or name, key or variables.get(key_variable, ""))


def _dotenv() -> dict[str, str]:
    path = hermes_home() / ".env"
    text = decode(path.read_bytes()) if path.is_file() else ""
    return dict(re.findall(r"""(?m)^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*["']?([^\s"']*)""", text))
