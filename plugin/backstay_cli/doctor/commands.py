"""`status` and `doctor`: what works, and the fix for what does not."""

import argparse
import json
from dataclasses import replace
from typing import Any

from backstay.common.render import for_person

from .. import doctor as checks
from ..client import Client
from ..hosts.changes import apply_all, record_executable


def register(commands: Any) -> None:
    for name, text, run in (("status", "show the stack's health", status), ("doctor", "check the set-up", doctor)):
        parser = commands.add_parser(name, help=text)
        parser.add_argument("--json", action="store_true")
        parser.set_defaults(run=run)
    commands.choices["doctor"].add_argument("--fix", action="store_true", help="renew stale copies of the plugin")


def status(options: argparse.Namespace) -> int:
    client = Client().observing()
    reply = client.call("backstay_status", {"figures": True}, timeout=checks.TIMEOUT_SECONDS)
    endpoint = client.transport.locator.current()
    reply = {"url": endpoint.url if endpoint else ""} | reply
    print(json.dumps(reply, indent=2) if options.json else for_person(reply))
    return 0 if reply["ready"] else 1


def doctor(options: argparse.Namespace) -> int:
    findings = checks.run_all(Client().observing())
    if options.fix:
        findings = [_repaired(finding) if finding.repair else finding for finding in findings]
    rows = [{"level": finding.level, "subject": finding.subject, "message": finding.message} for finding in findings]
    lines = [f"{finding.level:5} {finding.subject}: {finding.message}" for finding in findings]
    print(json.dumps(rows, indent=2) if options.json else "\n".join(lines))
    return int(any(finding.level == "fail" for finding in findings))


def _repaired(finding: checks.Finding) -> checks.Finding:
    try:
        apply_all(finding.repair)
        record_executable()
    except OSError as error:
        return replace(finding, message=f"It could not be repaired: {error}")
    return replace(finding, level="fixed", message="Brought up to date; restart it.")
