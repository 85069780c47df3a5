"""`models`: choose the staff's providers and models in one place."""

import argparse
from dataclasses import asdict
from typing import Any

from backstay import BackstayError
from backstay.common.catalog import Json
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.units import counted

from ....output.tables import add_report, table
from ....output.verbs import add_group
from . import model_sets, models, profiles
from .model_sets import ModelSet
from .roster import find_role

_SET = "a set's name, or a YAML file; default: the set in use"


def register(commands: Any) -> None:
    verbs = add_group(commands, "models", "choose the staff's models")
    add_report(verbs, "list", "list the model sets", _list)
    parsers = {
        name: add_report(verbs, name, text, run)
        for name, text, run in (
            ("show", "print a set", _show),
            ("validate", "check a set", _validate),
            ("plan", "show what applying a set would change", _plan),
            ("use", "choose the set for staff installed from now on", _use),
            ("apply", "back up the staff's model settings, and write a set into them", _apply),
        )
    }
    for parser in parsers.values():
        parser.add_argument("set", nargs="?", default="", help=_SET)
    parsers["validate"].add_argument("--strict", action="store_true", help="fail on warnings too")
    parsers["apply"].add_argument("--dry-run", action="store_true", help="only show the plan")
    # Hermes Agency's scripts pass these. Here nothing is asked, and a backup is always made.
    parsers["apply"].add_argument("--yes", "--backup", action="store_true", help=argparse.SUPPRESS)
    parser = add_report(verbs, "resolve", "show which model a member gets, and why", _resolve)
    parser.add_argument("name")
    parser.add_argument("--set", default="", help=_SET)
    parser = add_report(verbs, "restore", "undo the last apply or restore", _restore)
    parser.add_argument("backup", nargs="?", default="", help="an earlier backup instead")


def _chosen(options: argparse.Namespace) -> ModelSet:
    if not (name := options.set or models.active_set()):
        raise BackstayError(Code.INVALID_ARGUMENT, f"No set is in use; name one of {', '.join(model_sets.paths())}.")
    return model_sets.load(name)


def _list(options: argparse.Namespace) -> Json:
    rows = []
    for name in model_sets.paths():
        try:
            found = model_sets.load(name)
            row = {"origin": found.origin, "description": str(found.content.get("description", ""))}
        except BackstayError as error:
            row = {"origin": "refused", "description": error.message}
        rows.append({"name": name, "in_use": name == models.active_set()} | row)
    return {"results": rows}


def _show(options: argparse.Namespace) -> Json:
    found = _chosen(options)
    return {"path": str(found.path), "text": read(found.path).rstrip()}


def _validate(options: argparse.Namespace) -> Json:
    found = _chosen(options)
    if (warnings := found.warnings()) and options.strict:
        raise BackstayError(Code.INVALID_ARGUMENT, f"{found.path} has warnings; correct it: {'; '.join(warnings)}.")
    return {"text": "\n".join([f"{found.name} is valid.", *(f"Warning: {warning}." for warning in warnings)])}


def _resolve(options: argparse.Namespace) -> Json:
    if profile := profiles.lookup(options.name):
        name, department = profile.name, profiles.card_data(profile.folder)["department"]
    else:
        role = find_role(options.name)
        name, department = role.profile, role.department
    return {"profile": name} | asdict(_chosen(options).choose(name, department))


def _plan(options: argparse.Namespace) -> Json:
    return {"results": models.plan(_chosen(options))}


def _use(options: argparse.Namespace) -> Json:
    models.use(found := _chosen(options))
    return {"text": f"New staff get {found.name}. `backstay models apply` gives it to those already installed."}


def _outcome(reply: Json, details: str = "") -> Json:
    count = len(reply["changed"])
    undo = f"`backstay models restore {reply['backup']}` undoes that"
    text = f"{details}Changed {counted(count, 'profile')}; {undo}."
    return {"text": text if count else "Nothing to change."}


def _apply(options: argparse.Namespace) -> Json:
    plan = _plan(options)
    if options.dry_run:
        return plan
    reply = models.apply(_chosen(options))
    return reply if options.json else _outcome(reply, table(plan["results"]) + "\n")


def _restore(options: argparse.Namespace) -> Json:
    reply = models.restore(options.backup)
    return reply if options.json else _outcome(reply)
