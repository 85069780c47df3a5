"""Agent cards, in the A2A protocol's shape. The whole team reads them, so they hold nothing secret."""

import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from backstay.common.catalog import Json
from backstay.common.errors import BackstayError, Code
from backstay.common.redaction import redact

_HOME_FOLDER = re.compile(r"(?<![\w.])(?:/(?:home|Users)/[\w.-]+/|/root/|[A-Z]:\\Users\\)")
_Name = Annotated[str, Field(min_length=1, max_length=200)]


class _Open(BaseModel):
    # A2A has many optional fields, and adds more. They are kept as they come.
    model_config = ConfigDict(extra="allow", strict=True)


class _Skill(_Open):
    id: _Name
    name: str = ""
    description: str = ""
    tags: list[_Name] = []


class _Card(_Open):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]{0,99}$")]
    description: str
    skills: list[_Skill]
    version: str = "1"
    capabilities: dict[str, Any] = {}
    defaultInputModes: list[str] = ["text/plain"]
    defaultOutputModes: list[str] = ["text/plain"]
    metadata: dict[str, Any] = {}


def checked(given: Json) -> Json:
    try:
        card = _Card.model_validate(given).model_dump()
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
        advice = "A card has `name`, `description` and `skills`, each skill with an `id`."
        raise BackstayError(Code.INVALID_ARGUMENT, f"The card is malformed ({faults}). {advice}") from None
    for key, text in _texts("card", card):
        line = f'{key}: "{text}"'
        if redact(line) != line or _HOME_FOLDER.search(text):
            message = f"The card's `{key}` holds a secret or a home folder. Remove it: the whole team reads cards."
            raise BackstayError(Code.INVALID_ARGUMENT, message)
    return card


def _texts(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for inner, item in value.items():
            yield from _texts(inner, item)
    elif isinstance(value, list):
        for item in value:
            yield from _texts(key, item)
