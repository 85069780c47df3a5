"""The models that Hermes lends to tools."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..common.catalog import Json
from ..common.errors import BackstayError, Code
from . import internals, support

if TYPE_CHECKING:
    from ..common.recalling import Model
    from .context import Context

_RECALL_TOKENS = 2048


def main(ctx: "Context") -> Callable[[str], str] | None:
    def ask(prompt: str) -> str:
        return str(ctx.llm.complete([{"role": "user", "content": prompt}]).text)

    return ask if support.has("main model for tools") else None


def for_recall() -> "Model | None":
    return _recall if support.has("model for recall") else None


def _recall(messages: list[Json], tools: list[Json], seconds: float) -> Json:
    from ..common.recalling import answer_in

    try:
        reply = internals.CALL_MODEL(
            task="recall", messages=messages, tools=tools or None, max_tokens=_RECALL_TOKENS, timeout=seconds
        )
        message = reply.choices[0].message
        calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.function.name, "arguments": call.function.arguments},
            }
            for call in message.tool_calls or ()
        ]
        answer = {"content": answer_in(message.content), "tool_calls": calls}
        is_cut = getattr(reply.choices[0], "finish_reason", "") == "length"
    except Exception as error:  # Each of Hermes's providers raises its own kinds.
        message = f"The model failed ({type(error).__name__}); check `auxiliary.recall` in Hermes's config.yaml."
        raise BackstayError(Code.UNAVAILABLE, message) from None
    if is_cut:
        raise BackstayError(Code.UNAVAILABLE, "The model was cut off before the end of its reply.")
    return answer
