"""`backstay edit` and `backstay history`."""

import json
import sys
import textwrap

from backstay.common.catalog import Json
from backstay.common.files import decode
from backstay.common.render import for_person, harmless
from backstay.features.code.verbs import EDIT, HISTORY

from ...output.options import open_client
from ...output.progress import call_with_progress
from ...output.verbs import EXIT_CODES, verb_command

_SHORT_ID = 10


def _read_text(arguments: Json) -> Json:
    if "text" in arguments or arguments["action"] == "delete" or sys.stdin.isatty():
        return arguments
    return arguments | {"text": decode(sys.stdin.buffer.read())}


def _show_edit(tool: str, arguments: Json, as_json: bool) -> int:
    """The patch is applied already, so it is not kept apart for `git apply`."""
    reply = call_with_progress(open_client(), tool, arguments)
    shown = reply | {"patch": reply["patch"].rstrip("\n"), "absolute_path": ""}
    print(json.dumps(reply, indent=2) if as_json else for_person(shown))
    return EXIT_CODES.get(reply["verdict"], 0)


def _show_history(tool: str, arguments: Json, as_json: bool) -> int:
    reply = call_with_progress(open_client(), tool, arguments)
    if as_json:
        print(json.dumps(reply, indent=2))
        return 0
    lines = []
    for commit in reply["commits"]:
        lines.append(f"{commit['id'][:_SHORT_ID]}  {commit['date']}  {commit['author']}  {commit['subject']}")
        if commit["body"]:
            lines.append(textwrap.indent(commit["body"], "    "))
    if companions := reply["changes_with"]:
        lines.append("changes with:")
        lines += [f"  {each['file_path']}  in {each['commits']} of {each['of']} commits" for each in companions]
    if "note" in reply:
        lines.append(f"note: {reply['note']}")
    print(harmless("\n".join(lines)) or "No commit has these lines yet.")
    return 0


edit = verb_command("edit", EDIT, _read_text, _show_edit)
edit.epilog = "Without --text, it reads the text from stdin. It exits with 1 when the change now fails its checks."
history = verb_command("history", HISTORY, show=_show_history)
