"""Specs, issues and staff, as a person types them."""

from ...core.verbs import Command, Verb

ORCHESTRA = Command(
    "Specs and issues",
    {
        "status": Verb("orchestra_status"),
        "init": Verb("orchestra_init", "proposal overview"),
        "ready": Verb("orchestra_ready"),
        "propose": Verb("orchestra_propose", "name overview"),
        "plan": Verb("orchestra_plan", "proposal"),
        "validate": Verb("orchestra_validate", "spec"),
        "track": Verb("orchestra_track", "title"),
        "claim": Verb("orchestra_claim", "issue_id"),
        "close": Verb("orchestra_update", "issue_id note", {"status": "closed"}),
        "archive": Verb("orchestra_archive", "change"),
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
