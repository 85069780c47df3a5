"""Keeps the outputs in one reply within its size."""

from typing import Any

from ...common.render import for_model
from .settings import EffectSettings

_NOTICE = "\n[{count:,} characters cut here. To see them, run this alone or narrow it.]\n"


def fit(holders: list[Any]) -> None:
    """Cut the middle from the longest `output`s. Short ones stay whole, and leave their share to the others."""
    left = EffectSettings.load().effect_reply_chars
    outputs = [(holder, holder["output"]) for holder in holders if "output" in holder]
    texts = [(holder, output if isinstance(output, str) else for_model(output)) for holder, output in outputs]
    for done, (holder, text) in enumerate(sorted(texts, key=lambda pair: len(pair[1]))):
        share = left // (len(texts) - done)
        if len(text) > share:
            cut = _NOTICE.format(count=len(text) - share)
            holder |= {"output": text[: share // 2] + cut + text[len(text) - share // 2 :], "truncated": True}
        left -= min(share, len(text))
