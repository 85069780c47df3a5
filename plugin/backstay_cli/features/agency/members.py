"""`staff`, `models`, `setup-plugins`, and the staff's daily verbs without the word `staff`."""

import argparse
from typing import Any

from backstay.common.catalog import Json
from backstay.features.agency.profiles import hermes_root

from ...hosts import hermes
from ...hosts.changes import apply_all, record_executable
from ...output.tables import add_report
from .staff import commands as staff
from .staff import model_commands as models
from .staff import profiles


def register(verbs: Any) -> None:
    staff.register(verbs)
    staff.add_daily_verbs(verbs)
    models.register(verbs)
    parser = add_report(verbs, "setup-plugins", "install and enable the plugin in Hermes and all its staff", _set_up)
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def _set_up(options: argparse.Namespace) -> Json:
    """A profile that is not staff is left alone, unless it has a copy of the plugin already."""
    wanted = {hermes_root(), *(profile.folder for profile in profiles.installed())}
    plans = {
        folder: hermes.connect(folder)
        for folder in profiles.all_folders()
        if folder in wanted or hermes.has_plugin(folder)
    }
    changed = [
        profiles.profile_name(folder) for folder, plan in plans.items() if apply_all(plan, dry_run=options.dry_run)
    ]
    if not options.dry_run:
        record_executable()
    return {"would_set_up" if options.dry_run else "set_up": changed, "up_to_date": len(plans) - len(changed)}
