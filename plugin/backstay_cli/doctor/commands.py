"""The command, which prints the findings and makes the repairs."""

import json

import click

from backstay import BackstayError

from ..files.changes import about_copies, apply_all
from ..hosts.findings import Finding
from ..hosts.installation import record_executable
from ..output.options import json_option, open_client
from . import checks


@click.command()
@click.option("--fix", is_flag=True, help="Renew stale copies of the plugin, and hosts' stale settings.")
@json_option
def doctor(fix: bool, as_json: bool) -> int:
    """Check the whole set-up, and say how to fix what is wrong."""
    findings = list(checks.run_all(open_client().observing()))
    if fix:
        findings = [_repaired(finding) if finding.repair else finding for finding in findings]
    rows = [{"level": finding.level, "subject": finding.subject, "message": finding.message} for finding in findings]
    lines = [f"{finding.level:5} {finding.subject}: {finding.message}" for finding in findings]
    print(json.dumps(rows, indent=2) if as_json else "\n".join(lines))
    return 1 if any(finding.level == "fail" for finding in findings) else 0


def _repaired(finding: Finding) -> Finding:
    try:
        applied = apply_all(finding.repair)
        record_executable()
    except (OSError, BackstayError) as error:
        return finding._replace(message=f"It could not be repaired: {error}")
    return finding._replace(level="fixed", message=f"Brought up to date; restart it. {about_copies(applied)}".strip())
