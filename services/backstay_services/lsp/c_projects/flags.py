"""Chooses among a build's flags. A compiler has many that load programs or write files, so only known ones pass."""

import re
from collections.abc import Iterable, Iterator

from backstay.common.c import OUTSIDE, PATH_FLAGS
from backstay.common.snapshots import TREE, is_safe_path

_FEATURES = (
    *("exceptions", "rtti", "permissive", "signed-char", "unsigned-char", "short-enums", "short-wchar", "char8_t"),
    *("ms-extensions", "plan9-extensions", "declspec", "blocks", "coroutines", "concepts", "openmp", "openmp-simd"),
    *("freestanding", "hosted", r"builtin(-\w+)?", "common", "gnu89-inline", "gnu-keywords", "asm", "operator-names"),
    *("PIC", "pic", "PIE", "pie", "fast-math", "wrapv", "strict-aliasing", "strict-overflow", "access-control"),
    *("aligned-new", "aligned-allocation", "sized-deallocation", "lax-vector-conversions", "dollars-in-identifiers"),
    *("delayed-template-parsing", "threadsafe-statics", "experimental-library", "inline", "delete-null-pointer-checks"),
    *(
        r"(template|constexpr|bracket)-[a-z-]+=\d+",
        r"strict-flex-arrays(=\d)?",
        r"visibility=\w+",
        r"sanitize=[a-z,-]+",
    ),
)
_SAFE = re.compile(
    rf"""-D\w+(\([\w,. ]*\))?(=.*)? | -U\w+ | -std=[\w+:]+ | -stdlib=[\w+]+ | --target=[\w.-]+
      | -W[\w+#-]*(=[\w+#-]+(=\w+)?)? | -w | -pedantic(-errors)? | -ansi | -trigraphs | -pthread
      | -O\w* | -m(?!llvm|odule)[\w.-]+(=[\w.+-]+)? | -xc | -xc\+\+ | -f(no-)?({"|".join(_FEATURES)})""",
    re.VERBOSE,
)
# These come with the stack's compiler, whose own headers must stay ahead of them.
_SYSTEMS = re.compile(rf"{OUTSIDE}(usr/include(/[\w-]+-linux-gnu)?|.*/(include/c\+\+|lib/gcc|lib/clang)/.*)")


def safe(flags: Iterable[str]) -> Iterator[str]:
    """Paths start at the mirror's folder, and stay inside it."""
    words = iter(flags)
    for word in words:
        if word in PATH_FLAGS:
            path = next(words, "")
            is_searched = word in ("-include", "-imacros") and re.match(r"\w", path)
            if (
                is_safe_path(path)
                and (is_searched or f"{path}/".startswith((TREE, OUTSIDE)))
                and not _SYSTEMS.fullmatch(path)
            ):
                yield from (word, path)
        elif _SAFE.fullmatch(word):
            yield word


def is_about_warnings(flag: str) -> bool:
    return flag.startswith(("-W", "-pedantic"))


def makes_errors(flag: str) -> bool:
    """Whether it turns warnings into errors."""
    return flag.startswith(("-Werror", "-pedantic-errors"))
