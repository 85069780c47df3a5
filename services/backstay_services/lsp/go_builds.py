"""Which build includes a Go file. The go command and gopls see one build at a time, and ignore the other files."""

import functools
import itertools
import platform
import posixpath
import re
import sys
from dataclasses import dataclass

# Each system with the processor that it is usually built for, likeliest first.
_SYSTEMS = {
    **dict.fromkeys(("linux", "windows", "darwin", "freebsd", "openbsd", "netbsd", "dragonfly"), "amd64"),
    **dict.fromkeys(("solaris", "illumos", "plan9"), "amd64"),
    **dict.fromkeys(("js", "wasip1"), "wasm"),
    **dict.fromkeys(("android", "ios"), "arm64"),
    "aix": "ppc64",
}
_PROCESSORS = (
    *("amd64", "arm64", "386", "arm", "riscv64", "ppc64le", "ppc64", "s390x", "loong64"),
    *("mips", "mipsle", "mips64", "mips64le"),
)
_PLATFORMS = [*_SYSTEMS.items(), *(("linux", each) for each in _PROCESSORS), ("windows", "arm64"), ("darwin", "arm64")]
_PLATFORM_TAGS = {*_SYSTEMS, *_PROCESSORS, "wasm", "unix", "zos", "hurd", "nacl", "sparc64"}
_NOT_UNIX = ("windows", "plan9", "js", "wasip1")
_COUNTS_AS = {"android": "linux", "ios": "darwin", "illumos": "solaris"}
# No build sets these with `-tags`: by convention they keep a file out of all, or the toolchain sets them itself.
_NEVER_SET = re.compile(r"ignore|tools|generate|gccgo|race|msan|asan|boringcrypto|cgo|gc|\w+\..+")
_MOST_TAGS = 8
_COMMENTS = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)


@dataclass(frozen=True)
class Build:
    system: str
    processor: str
    tags: tuple[str, ...] = ()
    # Only the stack's own platform has a C compiler.
    cgo: bool = False

    @property
    def variables(self) -> dict[str, str]:
        """What tells the go command to make this build rather than the usual one."""
        wanted = {
            "GOOS": self.system if self.system != USUAL.system else "",
            "GOARCH": self.processor if self.processor != USUAL.processor else "",
            "CGO_ENABLED": "0" if self._is_native and not self.cgo else "",
            "GOFLAGS": f"-tags={','.join(self.tags)}" if self.tags else "",
        }
        return {name: value for name, value in wanted.items() if value}

    @property
    def _is_native(self) -> bool:
        return (self.system, self.processor) == (USUAL.system, USUAL.processor)

    def name_for(self, program: str) -> str:
        """Such as `go vet (GOOS=windows -tags=soak)`."""
        settings = " ".join(f"{name}={value}" for name, value in self.variables.items()).replace("GOFLAGS=", "")
        return f"{program} ({settings})" if settings else program

    def has(self, tag: str) -> bool:
        if tag == "unix":
            return self.system not in _NOT_UNIX
        if tag == "cgo":
            return self.cgo
        return tag in (self.system, self.processor, _COUNTS_AS.get(self.system), "gc", *self.tags) or tag[:4] == "go1."


_MACHINE = platform.machine().lower()
USUAL = Build(
    sys.platform.rstrip("0123456789"), {"x86_64": "amd64", "aarch64": "arm64"}.get(_MACHINE, _MACHINE), cgo=True
)


def written_constraint(text: str) -> str:
    """The `//go:build` line above the package clause, or the older `// +build` lines in its form."""
    top = text[: after_comments(text, 0)]
    if line := re.search(r"(?m)^//go:build\s(.*)", top):
        return line[1].strip()
    lines = re.findall(r"(?m)^// *\+build\s(.*)", top)
    return " && ".join(f"({' || '.join(line.split()).replace(',', ' && ')})" for line in lines)


def after_comments(text: str, start: int) -> int:
    found = _COMMENTS.match(text, start)
    return found.end() if found else start


def build_of(path: str, constraint: str) -> Build | None:
    """The plainest build that includes the file. None if there is none, as for `//go:build ignore`."""
    name = posixpath.basename(path)
    if name.startswith(("_", ".")):
        return None
    parts = name.partition(".")[0].removesuffix("_test").split("_")[1:]
    needed = [part for part in parts[-1:] if part in _PLATFORM_TAGS and part != "unix"]
    if needed and needed[0] not in _SYSTEMS:
        needed += [part for part in parts[-2:-1] if part in _SYSTEMS]
    return _plainest(" && ".join([*needed, f"({constraint})"] if constraint else needed))


@functools.lru_cache(4096)
def _plainest(constraint: str) -> Build | None:
    tokens = re.findall(r"[\w.]+|&&|\|\||\S", constraint)
    names = {token for token in tokens if re.fullmatch(r"[\w.]+", token)}
    own = sorted(name for name in names - _PLATFORM_TAGS if not _NEVER_SET.fullmatch(name))[:_MOST_TAGS]
    native = (USUAL.system, USUAL.processor)
    places = [(*native, True), (*native, False), *((*each, False) for each in _PLATFORMS)]
    for count in range(len(own) + 1):
        for tags, (system, processor, cgo) in itertools.product(itertools.combinations(own, count), places):
            build = Build(system, processor, tags, cgo)
            try:
                if not tokens or _either(tokens[::-1], build):
                    return build
            except (IndexError, RecursionError):
                return USUAL  # Where the go command will say what is wrong with the line.
    return None


def _either(tokens: list[str], build: Build) -> bool:
    """Evaluates `a && b || c`, taking its tokens off the end of the list."""
    terms = [[_operand(tokens, build)]]
    while tokens and tokens[-1] != ")":
        if tokens.pop() == "||":
            terms.append([])
        terms[-1].append(_operand(tokens, build))
    return any(map(all, terms))


def _operand(tokens: list[str], build: Build) -> bool:
    token = tokens.pop()
    if token == "!":
        return not _operand(tokens, build)
    if token == "(":
        value = _either(tokens, build)
        tokens.pop()
        return value
    return build.has(token)
