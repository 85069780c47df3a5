"""Whether each host, and each Hermes profile, has the Backstay of this command."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from backstay import BackstayError, Client
from backstay.common.hermes import hermes_home
from backstay.hermes.support import turned_off

from ..features.agency.staff import profiles
from ..hosts import HOSTS, hermes
from . import Finding

_FIX = "run `backstay doctor --fix`"


def check(client: Client) -> Iterator[Finding]:
    for name in HOSTS:
        try:
            yield from _host(name)
        except BackstayError as error:
            yield Finding("fail", name, error.message)
    staff = {profile.folder for profile in profiles.installed()}
    for folder in profiles.all_folders():
        subject = f"hermes profile {profiles.profile_name(folder)}"
        if folder != hermes_home() and hermes.has_plugin(folder):
            yield from _plugin_copy(subject, folder)
        elif folder in staff and not hermes.has_plugin(folder):
            yield Finding("warn", subject, "It lacks the plugin; run `backstay agency setup-plugins`.")


def _host(name: str) -> Iterator[Finding]:
    host = HOSTS[name]
    if not host.is_connected():
        if "backstay" in host.plugins():
            yield Finding("ok", name, "connected as a plugin")
        elif shutil.which(name):
            yield Finding("warn", name, f"Installed but not connected; run `backstay connect {name}`.")
    elif host is hermes:
        yield from list(_plugin_copy(name, hermes_home())) or [Finding("ok", name, "connected")]
        for piece, missing in turned_off().items():
            yield Finding("warn", name, f"Turned off: {piece}. This Hermes has no {missing}.")
    elif stale := [change for change in host.connect() if change.is_needed()]:
        yield Finding("fail", name, f"Its set-up is out of date; {_FIX}.", stale)
    else:
        yield Finding("ok", name, "connected")


def _plugin_copy(subject: str, folder: Path) -> Iterator[Finding]:
    if (renewal := hermes.plugin_copy(folder)).is_needed():
        yield Finding("fail", subject, f"Its copy of the plugin is out of date; {_FIX}.", [renewal])
    try:
        # The user may have meant it, so `--fix` leaves this alone.
        if "backstay" not in hermes.plugins(folder):
            command = f"hermes -p {profiles.profile_name(folder)} plugins enable backstay"
            yield Finding("warn", subject, f"The plugin is turned off; `{command}` turns it on.")
    except BackstayError as error:
        yield Finding("fail", subject, error.message)
