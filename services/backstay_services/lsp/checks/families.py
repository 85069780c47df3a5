"""The languages whose projects have checkers of their own. `others` sends the rest to their language servers."""

from .go import standard as go
from .model import Family
from .python import standard as python
from .script import standard as script

FAMILIES: tuple[Family, ...] = (
    python,
    go,
    script,
)
