"""`hermes_codex_write_skill`."""

from ...common import api
from ...common.errors import BackstayError, Code
from ...common.files import write_atomically
from ...common.redaction import redact
from ...common.skills import skill_name, skill_text
from ...core.caller import Caller
from ...sync.project import folder_at


def write_skill(client: Caller, arguments: api.WriteSkillRequest) -> api.SkillWritten:
    name = skill_name(arguments["name"])
    text = skill_text(name, redact(arguments["description"]), [redact(rule) for rule in arguments["rules"]]).encode()
    path = folder_at(client.cwd, arguments.get("skills_root") or "~/.agents/skills") / name / "SKILL.md"
    try:
        if path.exists() and not arguments["overwrite"]:
            raise BackstayError(Code.CONFLICT, f"{path} exists. Choose another name, or pass `overwrite`.")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text, 0o644)
    except OSError as error:
        message = f"Cannot write {path}: {error.strerror}. Choose another `skills_root`."
        raise BackstayError(Code.FAILED_PRECONDITION, message) from None
    return {"name": name, "path": str(path)}
