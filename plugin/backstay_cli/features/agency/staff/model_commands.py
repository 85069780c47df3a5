"""`models`: choose the staff's providers and models in one place."""

from dataclasses import asdict

import click

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.units import counted

from ....files.changes import copies_folder
from ....output.groups import group
from ....output.options import json_option
from ....output.tables import print_report, report, table
from . import model_sets, models, profiles
from .model_sets import ModelSet
from .roster import find_role

_SET = "SET is a set's name or a YAML file. The default is the set in use."
_set_argument = click.argument("set_name", default="", metavar="[SET]")


def _chosen(set_name: str) -> ModelSet:
    if not (name := set_name or models.active_set()):
        raise BackstayError(Code.INVALID_ARGUMENT, f"No set is in use; name one of {', '.join(model_sets.paths())}.")
    return model_sets.load(name)


@click.command()
@report
def list_sets() -> Json:
    """List the model sets."""
    rows = []
    for name in model_sets.paths():
        try:
            found = model_sets.load(name)
            row = {"origin": found.origin, "description": str(found.content.get("description", ""))}
        except BackstayError as error:
            row = {"origin": "refused", "description": error.message}
        rows.append({"name": name, "in_use": name == models.active_set()} | row)
    return {"results": rows}


@click.command(epilog=_SET)
@_set_argument
@report
def show(set_name: str) -> Json:
    """Print a set."""
    found = _chosen(set_name)
    return {"path": str(found.path), "text": read(found.path).rstrip()}


@click.command(epilog=_SET)
@_set_argument
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@report
def validate(set_name: str, strict: bool) -> Json:
    """Check a set."""
    found = _chosen(set_name)
    if (warnings := found.warnings()) and strict:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{found.path} has warnings; correct it: {'; '.join(warnings)}.")
    return {"text": "\n".join([f"{found.name} is valid.", *(f"Warning: {warning}." for warning in warnings)])}


@click.command()
@click.argument("name")
@click.option("--set", "set_name", default="", metavar="SET", help=_SET)
@report
def resolve(name: str, set_name: str) -> Json:
    """Show which model a member gets, and why."""
    if profile := profiles.lookup(name):
        name, department = profile.name, profiles.card_data(profile.folder)["department"]
    else:
        role = find_role(name)
        name, department = role.profile, role.department
    return {"profile": name} | asdict(_chosen(set_name).choose(name, department))


@click.command(epilog=_SET)
@_set_argument
@report
def plan(set_name: str) -> Json:
    """Show what applying a set would change."""
    return {"results": models.plan(_chosen(set_name))}


@click.command(epilog=_SET)
@_set_argument
@report
def use(set_name: str) -> Json:
    """Choose the set for staff installed from now on."""
    models.use(found := _chosen(set_name))
    return {"text": f"New staff get {found.name}. `backstay models apply` gives it to those already installed."}


def _outcome(reply: Json, details: str = "") -> Json:
    count = len(reply["changed"])
    undo = f"`backstay models restore {reply['backup']}` undoes that"
    text = f"{details}Changed {counted(count, 'profile')}; {undo}. The old files are kept in {copies_folder()}."
    return {"text": text if count else "Nothing to change."}


@click.command(epilog=_SET)
@_set_argument
@click.option("--dry-run", is_flag=True, help="Only show the plan.")
@click.option("--yes", "--backup", is_flag=True, hidden=True, expose_value=False)  # Hermes Agency's scripts pass these.
@json_option
def apply(set_name: str, dry_run: bool, as_json: bool) -> None:
    """Back up the staff's model settings, and write a set into them."""
    rows = models.plan(_chosen(set_name))
    if dry_run:
        print_report({"results": rows}, as_json)
        return
    reply = models.apply(_chosen(set_name))
    print_report(reply if as_json else _outcome(reply, table(rows) + "\n"), as_json)


@click.command()
@click.argument("backup", default="")
@json_option
def restore(backup: str, as_json: bool) -> None:
    """Undo the last apply or restore, or go back to an earlier BACKUP."""
    reply = models.restore(backup)
    print_report(reply if as_json else _outcome(reply), as_json)


model_commands = group(
    "models",
    "Choose the staff's providers and models.",
    {
        "list": list_sets,
        "show": show,
        "validate": validate,
        "resolve": resolve,
        "plan": plan,
        "apply": apply,
        "use": use,
        "restore": restore,
    },
)
