"""All that the graph knows of each language. A language without a row is read by graphify, and linked by names."""

import functools
import re

from ..files import language_of
from .c import C, ObjectiveC
from .go import Go
from .java import Java, Jvm
from .language import Language
from .python import Python
from .rust import Rust
from .script import Script

# By the names of `backstay.common.languages`.
LANGUAGES: dict[str, Language] = {
    "c": C(),
    "cpp": C(),
    "go": Go(),
    "groovy": Jvm(),
    "java": Java(),
    "javascript": Script(),
    "kotlin": Jvm(),
    "objc": ObjectiveC(),
    "python": Python(),
    "rust": Rust(),
    "scala": Jvm(),
    "typescript": Script(),
}
_OTHER = Language()
_CONFIGURATION = re.compile(rf"(^|/)({'|'.join(name for each in LANGUAGES.values() for name in each.configuration)})$")


@functools.lru_cache(maxsize=2**18)
def language_for(path: str) -> Language:
    return LANGUAGES.get(language_of(path), _OTHER)


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.search(path))
