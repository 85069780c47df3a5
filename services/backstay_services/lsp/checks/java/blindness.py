"""Tells the errors that are the code's from those that come of something that the stack lacks."""

import functools
import posixpath
import re

from backstay.common.java.model import SourceSet, lacks

from ..files import is_within
from .compiler import Compilation, Said
from .layout import Layout

OTHER_LANGUAGES = (".kt", ".groovy", ".scala")
_PACKAGE = re.compile(r"package ([\w.$]+) does not exist")
_SYMBOL = re.compile(r"symbol: (?:class|variable|static) ([A-Z][\w$]*)(?:.*location: package ([\w.$]+))?")
_CLASS_FILE = re.compile(r"class file for ([\w.$]+) not found")
# Whether one type extends another cannot be told while a class between them is missing.
_ABOUT_ANCESTRY = (
    "unreported.exception",
    "prob.found.req",
    "except.never.thrown",
    "override.meth",
    "not.within.bounds",
)


class Blindness:
    def __init__(
        self, layout: Layout, source_set: SourceSet, compilation: Compilation, processor_jars: list[str]
    ) -> None:
        self._layout, self._set, self._seen = layout, source_set, layout.seen_from(source_set)
        self._cure = f"Check with `{source_set.command}`." if source_set.command else "Check with the project's build."
        self._everywhere = self._unprocessed(compilation, processor_jars)
        errors = [each for each in compilation.said if each.is_error]
        # By path, why none of the file's errors can be trusted, syntax aside.
        self.reasons = {each.path: reason for each in errors if (reason := self._cause(each))}
        blind = {name: reason for path, reason in self.reasons.items() if path for name in layout.sources[path].types}
        for each in errors:
            if each.code.startswith(_ABOUT_ANCESTRY) and (names := blind.keys() & re.findall(r"[\w$]+", each.message)):
                self.reasons.setdefault(each.path, blind[min(names)])

    def _unprocessed(self, compilation: Compilation, processor_jars: list[str]) -> str:
        """Lombok changes classes in place, so without it any error may be false."""
        if compilation.processor_failure:
            return f"An annotation processor did not run on the stack ({compilation.processor_failure}). {self._cure}"
        has_lombok = any("lombok" in posixpath.basename(jar) for jar in processor_jars)
        sources = self._layout.sources
        if not has_lombok and any(" lombok." in sources[path].imports for path in self._layout.visible(self._set)):
            return self._lacks() or f"The code uses Lombok, which is not among the build's processors. {self._cure}"
        return ""

    def _lacks(self) -> str:
        return next(filter(None, (lacks(each, self._layout.left_out) for each in self._seen)), "")

    def _cause(self, error: Said) -> str:
        if self._everywhere:
            return self._everywhere
        package, symbol = missing_package(error), _SYMBOL.search(error.message)
        name = symbol[1] if symbol else package
        if name and (other := self._in_other_language(name)):
            return f"It uses {name}, which is in {other}, and only Java is compiled here. {self._cure}"
        if name and (waiting := [each for each in self._seen if each.ungenerated]):
            return lacks(waiting[0], self._layout.left_out)
        package = package or (symbol and symbol[2]) or ""
        if not _CLASS_FILE.search(error.message) and (not package or package in self._layout.packages):
            return ""
        if self._set.kind == "loose" and not self._lacks():
            return f"No build names its jars, and none in lib or libs has {package or 'a class'}. {self._cure}"
        return self._lacks()

    @functools.cached_property
    def _others(self) -> list[str]:
        folders = [each.folder if each.kind == "loose" else posixpath.join(each.folder, "src") for each in self._seen]
        paths = (path for path in self._layout.files.paths if path.endswith(OTHER_LANGUAGES))
        return [path for path in paths if any(is_within(path, folder) for folder in folders)]

    def _in_other_language(self, name: str) -> str:
        """The file that defines a class or a package."""
        declaration = re.compile(rf"\b(class|interface|object|trait|enum|package|JvmName\()[\s\"]*{re.escape(name)}\b")
        for path in self._others:
            stem = posixpath.basename(path).partition(".")[0].lower()
            if name.lower() in (stem, f"{stem}kt") or declaration.search(self._layout.files.text(path)):
                return path
        return ""


def missing_package(error: Said) -> str:
    """`order.total()` with no `order` reads to javac as a package, so a name with no dot is not taken for one."""
    found = _PACKAGE.search(error.message)
    return found[1] if found and ("." in found[1] or found[1][0].isupper() or found[1] == "lombok") else ""
