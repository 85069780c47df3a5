"""`omni_compress`: secrets and excess stay on this machine, and text that was not cut comes from here too."""

from ...common import api
from ...common.clipping import keep_ends
from ...common.errors import BackstayError
from ...common.redaction import redact
from ...core.caller import Caller
from . import options


def compress(client: Caller, arguments: api.CompressRequest) -> api.CompressResponse:
    chosen, original = options.load(), arguments["text"]
    if not chosen.enabled:
        return {"text": original, "hash": "", "note": f"The distiller is turned off; see {options.config_path()}."}
    budget = min(arguments.get("max_output_chars", chosen.max_output_chars), chosen.max_output_chars)
    text = keep_ends(original, chosen.max_input_chars)
    request: api.CompressRequest = {
        "text": redact(text),
        "command": redact(arguments.get("command", "")),
        "session": arguments.get("session", ""),
        "max_output_chars": budget,
    }
    if "exit_code" in arguments:
        request["exit_code"] = arguments["exit_code"]
    try:
        reply = api.OMNI_COMPRESS.send(client, request)
    except BackstayError as error:
        if not error.is_outage or not chosen.preserve_raw_on_omni_failure:
            raise
        return {"text": keep_ends(original, budget), "hash": "", "note": f"Not distilled. {error.message}"}
    # The stack's copy has its secrets marked, and an agent may write what it gets to a file. The marks can also
    # make a text longer than it was.
    return reply if reply["hash"] and len(reply["text"]) < len(original) else {"text": text, "hash": ""}


TOOLS = dict([api.OMNI_COMPRESS.answered_by(compress)])
