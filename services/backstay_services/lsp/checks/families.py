"""The languages whose projects have checkers of their own. `others` sends the rest to their language servers."""

from .c import standard as c
from .go import standard as go
from .java import standard as java
from .model import Family
from .python import standard as python
from .rust import standard as rust
from .script import standard as script

FAMILIES: tuple[Family, ...] = (
    python,
    go,
    script,
    rust,
    java,
    c,
)
