"""One look at some packages: load them, vet those that load, and get the compiler's errors for the rest."""

import posixpath
import re
from collections import defaultdict

from backstay.common.go_modules import SOME_LEFT_OUT

from ....runtime.paths import folders_above
from ...problems import Problem
from ...view import View
from ..files import joined
from . import embeds
from .layout import header_of
from .toolchain import Go, Package, is_standard, version

_NO_MODULE = re.compile(r"GOPROXY=off|cannot find package")
_NEWER_GO = re.compile(r"requires go >= ?([\d.]+)")
_BAD_MANIFEST = re.compile(r"updates to go\.\w+ needed|inconsistent vendoring|missing go\.sum entry|go\.(mod|work)\b")
_NO_HEADER = re.compile(r"fatal error: .*(No such file|not found)|pkg-config")
_LACKS_A_MODULE = "A Go module that it requires is not downloaded. Run `go mod download` in the project."
_TOO_LARGE = "The Go packages that it imports did not all fit. Raise BACKSTAY_MAX_DEPENDENCY_BYTES."
_NO_FOLDER = re.compile(r"replacement directory (\S+) does not exist|open (\S*go\.mod): no such")
_LEFT_OUT = ("build constraints exclude all Go files", "no Go files in", "no non-test Go files")


class Survey:
    def __init__(self, view: View, go: Go, paths: list[str]) -> None:
        self._view, self._go = view, go
        self._files: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._files[posixpath.dirname(path)].append(path)
        self.errors: list[Problem] = []
        self.findings: list[Problem] = []
        # By package, why it was not compiled: the stack lacks something, or an error stands in the way.
        self.lacking: dict[str, str] = {}
        self.blocked: dict[str, str] = {}
        # Files that the go command left out after all, such as those for a later release of Go.
        self.left_out: set[str] = set()
        self._run()
        self._note_undeclared_imports()

    def _run(self) -> None:
        listed, said = self._go.listed(list(self._files))
        if listed and self._stand_in_for_embedded_files(listed):
            listed, said = self._go.listed(list(self._files))
        if not listed:
            self._note_unloadable_module(said)
            return
        self._note_errors(listed)
        for package in self._own(listed):
            self.left_out.update(joined(self._folder(package), name) for name in package.get("IgnoredGoFiles", ()))
        built = {self._folder(p) for p in self._own(listed) if not _is_left_out(p)}
        if not (loaded := sorted(built - self.lacking.keys() - self.blocked.keys())):
            return
        self.findings, failure = self._go.vet(loaded)
        if failure:
            self._note_failure(loaded, failure)
        for package in self._own(listed):
            self._require_main(package)

    def _own(self, listed: list[Package]) -> list[Package]:
        """Those that were asked for, and their variants with tests."""
        asked = (package for package in listed if "Dir" in package and not package.get("DepOnly"))
        return [p for p in asked if self._folder(p) in self._files and not p["ImportPath"].endswith(".test")]

    def _folder(self, package: Package) -> str:
        return self._go.path_of(package["Dir"])

    def _sources(self, package: Package) -> list[str]:
        paths = (joined(self._folder(package), n) for kind in ("GoFiles", "CgoFiles") for n in package.get(kind, ()))
        return [path for path in paths if path in self._view.mirror.files]

    def _stand_in_for_embedded_files(self, listed: list[Package]) -> bool:
        patterns = []
        for package in listed:
            for pattern in embeds.unmatched(package):
                self.errors += embeds.problems(self._view, self._sources(package), pattern)
                patterns.append(f"{package['Dir']}/{pattern}")
        if patterns:
            self._go.options = [f"-overlay={embeds.overlay(self._view, patterns)}"]
        return bool(patterns)

    def _note_unloadable_module(self, said: str) -> None:
        manifest = self._go.path_of("go.mod")
        is_at_fault = _BAD_MANIFEST.search(said) and manifest in self._view.mirror.files
        if self._lack_in(said) or not is_at_fault:
            self.lacking = dict.fromkeys(self._files, self._lack_in(said) or f"go says: {self._go.brief(said)}")
            return
        whole = Problem(manifest, 1, 1, "error", self._go.brief(said), "module", "go")
        self.errors += self._go.problems_in(said, "module") or [whole]
        self.blocked = dict.fromkeys(self._files, f"go cannot load its module: {self._go.brief(said)}")

    def _lack_in(self, said: str) -> str:
        """The cause and the cure, if the fault is the stack's."""
        if newer := _NEWER_GO.search(said):
            return f"It needs Go {newer[1]}, and the stack has {version()}. Install a later Go where the stack runs."
        if _NO_MODULE.search(said):
            return _TOO_LARGE if SOME_LEFT_OUT in self._view.mirror.dependency_files else _LACKS_A_MODULE
        if (absent := _NO_FOLDER.search(said)) and posixpath.isabs(self._go.path_of(absent[1] or absent[2])):
            return f"Only a module in the repository, or in a folder beside it, can be sent: {self._go.brief(said)}"
        if header := _NO_HEADER.search(said):
            return f"The stack lacks a C library that it needs ({self._go.brief(header[0])}). Install it there."
        return ""

    def _note_errors(self, listed: list[Package]) -> None:
        faulty = {package["ImportPath"]: package for package in listed if "Error" in package}
        for package in self._own(listed):
            if _is_left_out(package):
                continue
            folder, name = self._folder(package), package["ImportPath"]
            for cause in (faulty[each] for each in (name, *package.get("Deps", ())) if each in faulty):
                said = cause["Error"]["Err"]
                if lack := self._lack_in(said):
                    self.lacking[folder] = lack
                    continue
                self.errors += self._errors_of(package, cause)
                # The compiler lists all of a package's type errors, unless something stops it before it gets there.
                if cause is not package or not said.startswith("#") or "syntax error" in said:
                    what = cause["ImportPath"].partition(" ")[0]
                    self.blocked.setdefault(folder, f"It cannot be compiled until {what} can: {self._go.brief(said)}")

    def _errors_of(self, package: Package, cause: Package) -> list[Problem]:
        """What is wrong with the package itself, or with its import of `cause`."""
        error, sources = cause["Error"], self._sources(package)
        said = error["Err"]
        if placed := self._go.problems_in(said):
            return placed
        if cause is package:
            chain = " imports ".join(error.get("ImportStack") or ()) if "cycle" in said else ""
            message = self._go.brief(f"{said}: {chain}" if chain else said)
            anywhere = [Problem(path, 1, 1, "error", message, "compile", "go") for path in sources[:1]]
            return self._go.problems_in(f"{error.get('Pos')}: {message}") or anywhere
        name, message = cause["ImportPath"].partition(" ")[0], self._go.brief(said)
        if said.startswith("#") or "cycle" in said or cause["ImportPath"] not in package.get("Imports", ()):
            return []
        return [problem for path in sources for problem in self._at_import(path, name, message)]

    def _at_import(self, path: str, name: str, message: str) -> list[Problem]:
        numbers = [n for n, line in enumerate(self._view.mirror.text(path).lines, 1) if f'"{name}"' in line]
        return [Problem(path, number, 1, "error", message, "import", "go", unresolved=name) for number in numbers[:1]]

    def _note_undeclared_imports(self) -> None:
        """With a module missing, go will not say that none provides a package. But go.mod would have to name it."""
        mirror, own = self._view.mirror, self._go.path_of("go.mod")
        packages = [package for package, reason in self.lacking.items() if reason == _LACKS_A_MODULE]
        if not packages or own not in mirror.files:
            return
        manifests = [p for p in mirror.files if p.endswith("go.mod")] if self._go.is_in_workspace else [own]
        # Before Go 1.17, a dependency's dependency could be imported with a line in go.sum alone.
        manifests += [path for path in [self._go.path_of("go.sum")] if path in mirror.files]
        declared = {word.strip('"') for path in manifests for word in mirror.text(path).content.split()}
        for path in (path for package in packages for path in self._files[package]):
            for name in sorted(header_of(mirror.text(path).content).imports):
                if declared.isdisjoint(folders_above(f"{name}/")) and not is_standard(name):
                    self.errors += self._at_import(path, name, f"no required module provides package {name}")

    def _note_failure(self, packages: list[str], failure: str) -> None:
        """vet gives only the first error of a package's tests, and does not say which packages it passed over."""
        before = (len(self.errors), len(self.lacking), len(self.blocked))
        self._note_errors(self._go.listed(packages, compiled=True)[0])
        if before == (len(self.errors), len(self.lacking), len(self.blocked)):
            self.errors += self._go.problems_in(failure)
            self.blocked |= dict.fromkeys(packages, f"go vet says: {self._go.brief(failure)}")

    def _require_main(self, package: Package) -> None:
        """Only the linker would notice."""
        sources = self._sources(package)
        is_program = package.get("Name") == "main" and "ForTest" not in package and sources
        if is_program and not any(re.search(rb"\bfunc\s+main\s*\(", self._view.mirror.read(p)) for p in sources):
            message = "function main is undeclared in the main package"
            self.errors.append(Problem(sources[0], 1, 1, "error", message, "link", "go"))


def _is_left_out(package: Package) -> bool:
    return str(package.get("Error", {}).get("Err")).startswith(_LEFT_OUT)
