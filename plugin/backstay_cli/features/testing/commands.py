"""`backstay test`."""

import click

from backstay.common.catalog import Json
from backstay.features.code.runners.consent import Consent
from backstay.features.code.runners.table import runners_for
from backstay.features.code.verbs import TEST
from backstay.sync.project import folder_at
from backstay.sync.roots import git_root

from ...output.options import open_client
from ...output.verbs import call_and_show, verb_command


def _show(tool: str, arguments: Json, as_json: bool) -> int:
    if (is_allowed := arguments.pop("allow", None)) is None:
        return call_and_show(tool, arguments, as_json)
    client = open_client()
    if not (root := git_root(folder_at(client.cwd, arguments.get("repo", "")))):
        raise click.UsageError("Turns are checked only in a git repository. Change to one, or name it with --repo.")
    if is_allowed:
        runners_for(client.home, root)  # Rows that cannot be read are refused now, not at the end of a turn.
        Consent(client.home, root).give()
        print(f"The tests of {root} now run at the end of each turn, with whatever the agent has written in them.")
    else:
        Consent(client.home, root).withdraw()
        print(f"The tests of {root} run only when asked.")
    return 0


test = verb_command("test", TEST, show=_show)
test.params.append(
    click.Option(["--allow/--deny"], default=None, help="Let this project's tests run at the end of each turn, or not.")
)
test.epilog = "It exits with 1 when failed, 2 when inconclusive, 3 on an error."
