"""What client and stack agree on about C and C++."""

import re

# In a dependency snapshot, headers from outside the tree lie under this folder by their absolute paths.
OUTSIDE = "c/outside/"
# A JSON object there. Its paths start at a mirror's folder, but for those of `units` and `stale`, which are the tree's.
#   commands   each with `compiler`, `version` and `flags`
#   units      for each source file, the numbers of its commands
#   compiler   with `version`, the user's usual one
#   folders    for `local` and `system`, where that compiler looks for headers
#   stale      the build files that are newer than the database
#   withheld   the names of headers that are there, and are not sent
#   cure       the command that writes the database
COMMANDS = "c/commands.json"

C_SOURCES = (".c",)
CPP_SOURCES = (".cpp", ".cc", ".cxx", ".c++", ".C")
SOURCES = (*C_SOURCES, *CPP_SOURCES)
HEADERS = (".h", ".hpp", ".hh", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".def")
BUILD_FILES = ("CMakeLists.txt", ".cmake", "meson.build", "Makefile", "Makefile.am", "configure.ac", ".mk")
FLAGS_FILE = "compile_flags.txt"
# The value of each of these is a path.
PATH_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros")

# A macro that holds a header's name counts too, as FreeType and Boost include by such macros.
_INCLUDE = re.compile(
    rb"""(?:\#[ \t]*(?:include(?:_next)?|import|embed)|__has_include(?:_next)?[ \t]*\()[ \t]*([<"][^>"\r\n]+)[>"]
      | \#[ \t]*define[ \t]+\w+(?:\(\))?[ \t]+([<"][\w./+-]+\.h\w*)[>"]""",
    re.VERBOSE,
)


def includes_in(data: bytes) -> list[bytes]:
    """In order, each after its opening `<` or `"`. Conditions are not weighed, so there may be too many."""
    found = (first or second for first, second in _INCLUDE.findall(data))
    return list(dict.fromkeys(name.decode(errors="ignore").encode() for name in found))
