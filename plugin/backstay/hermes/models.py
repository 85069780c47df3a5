"""The models that Hermes lends to tools."""

from typing import Any

from ..common.catalog import Json
from ..common.errors import BackstayError, Code

_RECALL_TOKENS = 2048


def ask(ctx: Any, prompt: str) -> str:
    return str(ctx.llm.complete([{"role": "user", "content": prompt}]).text)


def for_recall(messages: list[Json], tools: list[Json], seconds: float) -> Json:
    try:
        from agent.auxiliary_client import call_llm

        reply = call_llm(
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
        return {"content": message.content, "tool_calls": calls}
    except Exception as error:  # Each of Hermes's providers raises its own kinds.
        message = f"The model failed ({type(error).__name__}); check `auxiliary.recall` in Hermes's config.yaml."
        raise BackstayError(Code.UNAVAILABLE, message) from None
