"""`agency setup-plugins`."""

import click

from backstay.common.catalog import Json
from backstay.features.agency.profiles import hermes_root

from ...files.changes import apply_all
from ...hosts import hermes
from ...hosts.installation import record_executable
from ...output.options import dry_run_option
from ...output.tables import report
from .staff import profiles


@click.command()
@dry_run_option
@report
def set_up(dry_run: bool) -> Json:
    """Install and enable the plugin in Hermes and all its staff."""
    # A profile that is not staff is left alone, unless it has a copy of the plugin already.
    wanted = {hermes_root(), *(profile.folder for profile in profiles.installed())}
    plans = {
        folder: hermes.connect(folder)
        for folder in hermes.all_folders()
        if folder in wanted or hermes.has_plugin(folder)
    }
    changed = [hermes.profile_name(folder) for folder, plan in plans.items() if apply_all(plan, dry_run=dry_run)]
    if not dry_run:
        record_executable()
    return {"would_set_up" if dry_run else "set_up": changed, "up_to_date": len(plans) - len(changed)}
