"""What many commands take: `--json`, `--dry-run`, and a client."""

import click

from ..client import Client

# In the context's `meta`, so that an error is printed as JSON too.
WANTS_JSON = "backstay.json"


def _note_json(context: click.Context, option: click.Parameter, wanted: bool) -> bool:
    context.meta[WANTS_JSON] = wanted
    return wanted


json_option = click.option("--json", "as_json", is_flag=True, callback=_note_json, help="Print the reply as JSON.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")


def open_client() -> Client:
    """It is closed when the command ends."""
    return click.get_current_context().with_resource(Client())
