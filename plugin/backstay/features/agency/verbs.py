"""Specs, issues and staff, as a person types them."""

from ...core.verbs import Command, Verb

STATUS = Verb("orchestra_status", summary="Count this project's specs, changes and issues.")
INIT = Verb("orchestra_init", summary="Start specs and issues for this project.")
PROPOSE = Verb("orchestra_propose", "name", summary="Write a spec, with its requirements.")
PLAN = Verb("orchestra_plan", "proposal", summary="Turn a spec's requirements into issues.")
VALIDATE = Verb("orchestra_validate", "spec", summary="Check that a spec is complete.")
ARCHIVE = Verb("orchestra_archive", "change", summary="Merge a finished change into its spec.")
TRACK = Verb("orchestra_track", "title", summary="Open an issue.")
READY = Verb("orchestra_ready", summary="List the issues that can be started now.")
CLAIM = Verb("orchestra_claim", "issue_id", summary="Take an issue, so that nobody else works on it.")
UPDATE = Verb("orchestra_update", "issue_id", summary="Change an issue's status, text or dependencies.")

ORCHESTRA = Command(
    "Specs and issues",
    {
        "status": STATUS,
        "init": INIT._replace(takes="proposal overview"),
        "ready": READY,
        "propose": PROPOSE._replace(takes="name overview"),
        "plan": PLAN,
        "validate": VALIDATE,
        "track": TRACK,
        "claim": CLAIM,
        "close": UPDATE._replace(takes="issue_id note", arguments={"status": "closed"}),
        "archive": ARCHIVE,
    },
)
STAFF = Command(
    "Specialist personas and skill sources",
    {
        "status": Verb("agents_status"),
        "list": Verb("agents_list"),
        "get": Verb("agents_get", "name"),
        "delegate": Verb("agents_delegate", "agent task"),
        "skills": Verb("agents_skills", "source"),
        "get-skill": Verb("agents_get_skill", "source name"),
        "update": Verb("agents_update"),
    },
)
