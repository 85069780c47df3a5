"""`agents_*`: the roster as personas, and the skills in the user's sources."""

from dataclasses import replace

from backstay import BackstayError
from backstay.common import api
from backstay.common.disk import read
from backstay.common.errors import Code
from backstay.common.redaction import redact
from backstay.core.caller import Caller, LocalTool

from ..skills import library, listing
from ..skills.scan import scan
from . import profiles
from .roster import Role, role_named, roles, short_name


def _persona(name: str) -> tuple[Role, str]:
    """The role and its brief. An installed member speaks as the user has edited it."""
    role = role_named(name)
    if role and not profiles.lookup(name):
        return role, role.soul
    profile = profiles.find(name)
    card = profiles.card_data(profile.folder)
    role = role or Role(short_name(profile.name), "", "", (), "")
    role = replace(role, department=card["department"], summary=card["description"], skills=card["skills"])
    return role, read(profile.folder / "SOUL.md") or role.soul


def _summary(role: Role) -> api.Specialist:
    summary: api.Specialist = {
        "name": role.name,
        "department": role.department,
        "description": role.summary,
        "tier": role.tier,
        "read_only": role.read_only,
    }
    if role.aliases:
        summary["aliases"] = list(role.aliases)
    return summary


def _names() -> list[str]:
    return list(dict.fromkeys([*(role.name for role in roles()), *(short_name(p.name) for p in profiles.installed())]))


def list_personas(client: Caller, arguments: api.PersonasRequest) -> api.Personas:
    return {"agents": [_summary(_persona(name)[0]) for name in _names()]}


def get_persona(client: Caller, arguments: api.PersonaRequest) -> api.Specialist:
    role, brief = _persona(arguments["name"])
    return _summary(role) | {"skills": list(role.skills), "text": brief}


def delegate(client: Caller, arguments: api.PersonaTaskRequest) -> api.PersonaTask:
    role, brief = _persona(arguments["agent"])
    if not (task := arguments["task"].strip()):
        raise BackstayError(Code.INVALID_ARGUMENT, "`task` is empty; say what the subagent should do.")
    return {
        "agent": role.name,
        "goal": f"{brief.strip()}\n\nWork in {client.cwd}.\n\nYour task:\n{task}",
        "tier": role.tier,
        "read_only": role.read_only,
        "next": "Nothing has run yet. Pass `goal` to your subagent tool (delegate_task in Hermes).",
    }


def list_skills(client: Caller, arguments: api.SourceSkillsRequest) -> api.SourceSkills:
    skills, notes = listing.available(arguments.get("source", ""))
    end = arguments["offset"] + arguments["limit"]
    if end < len(skills):
        notes.append(f"For more, pass offset {end}; agency_skill_search searches them.")
    return listing.page(skills[arguments["offset"] : end], len(skills), notes)


def get_skill(client: Caller, arguments: api.SourceSkillRequest) -> api.SourceSkillText:
    skill = library.find(arguments["source"], arguments["name"])
    text = skill.text()
    findings = scan({library.MAIN_FILE: text.encode()})
    note = "; ".join(f"line {finding['line']} {finding['message']}" for finding in findings)
    if any(finding["blocks"] for finding in findings):
        raise BackstayError(Code.PERMISSION_DENIED, f"{skill.identifier} is blocked: {note}. Choose another skill.")
    reply: api.SourceSkillText = {"identifier": skill.identifier, "untrusted": listing.UNTRUSTED, "text": redact(text)}
    if note:
        reply["note"] = f"Take care: {note}."
    return reply


def update(client: Caller, arguments: api.SkillSourcesRequest) -> api.SkillSources:
    return listing.source_states(fetch=True)


def status(client: Caller, arguments: api.SkillSourcesRequest) -> api.SkillSources:
    return {"personas": len(_names()), "installed": len(profiles.installed()), **listing.source_states()}


TOOLS: dict[str, LocalTool] = dict(
    [
        api.AGENTS_DELEGATE.answered_by(delegate),
        api.AGENTS_GET.answered_by(get_persona),
        api.AGENTS_GET_SKILL.answered_by(get_skill),
        api.AGENTS_LIST.answered_by(list_personas),
        api.AGENTS_SKILLS.answered_by(list_skills),
        api.AGENTS_STATUS.answered_by(status),
        api.AGENTS_UPDATE.answered_by(update),
    ]
)
