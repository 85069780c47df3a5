"""Failures as data: each has a tag, a message and fields, and comes back from JSON as it went in."""

from typing import Any, ClassVar


class TaggedError(Exception):
    """A subclass's name is its tag."""

    kinds: ClassVar[dict[str, type["TaggedError"]]] = {}

    def __init_subclass__(cls) -> None:
        TaggedError.kinds[cls.__name__] = cls

    def __init__(self, message: str, /, **fields: Any) -> None:
        super().__init__(message)
        self.tag = type(self).__name__
        self.message = message
        self.fields = fields

    def to_json(self) -> dict[str, Any]:
        return {"_tag": self.tag, "message": self.message, **self.fields}

    @staticmethod
    def from_json(data: Any) -> "TaggedError":
        """A tag that no class here has is kept, on a plain TaggedError."""
        match data:
            case {"_tag": str(tag), "message": str(message), **fields}:
                # A subclass may have a constructor of its own.
                kind = TaggedError.kinds.get(tag, TaggedError)
                error = kind.__new__(kind)
                TaggedError.__init__(error, message)
                error.tag, error.fields = tag, {str(name): value for name, value in fields.items()}
                return error
        raise ValidationError("A tagged error is an object with the texts `_tag` and `message`.")


class ValidationError(TaggedError):
    """A value is not what it must be."""


class NotFoundError(TaggedError):
    """What was named does not exist."""


class CycleError(TaggedError):
    """A service would depend on itself; `cycle` is the path."""


class Timeout(TaggedError):
    """The time ran out."""


class Interrupted(TaggedError):
    """The work was cancelled."""


class Defect(TaggedError):
    """An exception that nobody expected; `exception` is its class."""

    @classmethod
    def of(cls, exception: BaseException) -> "Defect":
        defect = cls(str(exception) or repr(exception), exception=type(exception).__name__)
        defect.__cause__ = exception
        return defect
