"""One call to an OpenAI-compatible chat endpoint. Errors name the cause, and never quote what was said."""

import http.client
import json
import urllib.error
import urllib.request

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.recalling import answer_in

from .endpoint import Endpoint

_LONGEST_REPLY_BYTES = 4_000_000
# What servers answer to a request that does not fit the model's context.
_TOO_LONG = (400, 413)
_ADVICE = {
    400: " The request may be too long for its context.",
    401: " Check TDAI_LLM_API_KEY.",
    404: " Check TDAI_LLM_BASE_URL and TDAI_LLM_MODEL.",
}


class Unfit(BackstayError):
    """The model is up, but could do nothing with this request. A smaller one may serve."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.UNAVAILABLE, message)


def chat(endpoint: Endpoint, messages: list[Json], tools: list[Json], seconds: float) -> Json:
    """Return the assistant's message, without the reasoning that some models put before their text."""
    body = {"model": endpoint.model, "messages": messages} | ({"tools": tools} if tools else {})
    try:
        url = endpoint.url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        request.add_header("User-Agent", "backstay")
        if endpoint.key:
            request.add_unredirected_header("Authorization", f"Bearer {endpoint.key}")
        with urllib.request.urlopen(request, timeout=seconds) as response:
            reply = response.read(_LONGEST_REPLY_BYTES)
    except urllib.error.HTTPError as error:
        with error:
            wait = error.headers.get("Retry-After", "")
        details = {"retry_after": int(wait)} if wait.isdecimal() else {}
        message = f"The model ({endpoint}) answered {error.code}.{_ADVICE.get(error.code, '')}"
        if error.code in _TOO_LONG:
            raise Unfit(message) from None
        raise BackstayError(Code.UNAVAILABLE, message, details) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        message = f"The model ({endpoint}) could not be reached ({type(error).__name__}). Check TDAI_LLM_BASE_URL."
        raise BackstayError(Code.UNAVAILABLE, message) from None
    try:
        choice = json.loads(reply)["choices"][0]
        said, ending = choice["message"], choice.get("finish_reason")
        answer = {
            "content": answer_in(said.get("content")),
            "tool_calls": [dict(c) for c in said.get("tool_calls") or ()],
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BackstayError(Code.UNAVAILABLE, f"The model ({endpoint}) did not answer with a chat message.") from None
    if ending == "length":
        advice = "Give it a longer context, or a higher limit on its replies."
        raise Unfit(f"The model ({endpoint}) was cut off before the end of its reply. {advice}")
    if ending == "content_filter" or said.get("refusal"):
        raise Unfit(f"The model ({endpoint}) refused to answer.")
    return answer
