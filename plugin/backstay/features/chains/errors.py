"""How a step can fail, besides the library's errors."""

from ...effect import TaggedError


class ShellError(TaggedError):
    """A command exited with a code other than 0; see `exit_code` and `output`."""


class FileError(TaggedError):
    """A file could not be read or written."""


class ToolError(TaggedError):
    """A Backstay tool failed; `code` is its error code."""


class DelegationError(TaggedError):
    """A subagent did not finish its task."""


class Refused(TaggedError):
    """The host, one of its plugins or the user did not allow the step."""
