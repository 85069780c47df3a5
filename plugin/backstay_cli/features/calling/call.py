"""`call`, apart from its command line, so that it can run without click."""

import json
import sys

from backstay import BackstayError
from backstay.common.errors import Code
from backstay.common.files import decode

from ...client import Client
from ...output.progress import call_with_progress


def call_and_print(tool: str, given: str = "{}") -> None:
    text = decode(sys.stdin.buffer.read()) if given == "-" else given
    try:
        arguments = json.loads(text.strip() or "{}")
        if not isinstance(arguments, dict):
            raise ValueError("not an object")
    except (ValueError, RecursionError) as error:
        example = """'{"query": "retry logic"}'"""
        message = f"The arguments must be a JSON object, such as {example}: {error}."
        raise BackstayError(Code.INVALID_ARGUMENT, message) from None
    with Client() as client:
        print(json.dumps(call_with_progress(client, tool, arguments), indent=2))
