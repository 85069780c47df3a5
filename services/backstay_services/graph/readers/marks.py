"""What a file's text shows of its part in a test run: whether it holds tests, and what it may reach without an import.

Patterns find these, not parsers, so they hold for every language and for a file that does not parse.
"""

import re

from ..facts import HAS_TESTS, LOADS_BY_NAME, STARTS_PROGRAMS

_PATTERNS = {
    HAS_TESTS: {
        "python": r"def test",
        "javascript": r"(?m)^[ \t]*(await )?(describe|it|test|suite|context|(Deno|QUnit)\.test)(\.\w+)*[ \t]*[(`<]",
        "go": r"func (Test(?!Main\()|Example|Fuzz)",
        "rust": r"#\[(\w+::)*(\w*test|test_case|quickcheck)\b",
        "java": r"@(\w*Test|TestFactory|TestTemplate|RunWith|Suite)\b|extends TestCase\b",
        "c": r"\bmain\s*\(|\b\w*TEST\w*\s*\(",
    },
    STARTS_PROGRAMS: {
        "python": r"subprocess|os\.(system|popen|exec|spawn)|pexpect|pytester|testdir|script_runner|plumbum",
        "javascript": r"child_process|execa|tinyexec|cross-spawn|shelljs|playwright|puppeteer|Bun\.spawn|Deno\.Command",
        "go": r'"os/exec"|testscript|"go/build"|go/packages"',
        "rust": r"process::Command|assert_cmd",
        "java": r"ProcessBuilder",
    },
    LOADS_BY_NAME: {
        "python": r"import_module|__import__|pkgutil|runpy|spec_from_|SourceFileLoader|entry_points\(|import_string",
        "javascript": r"""import\.meta\.glob|require\.context|(import|require)\((?!\s*(["'])[^"'\n]*\2\s*[,)])""",
    },
}
_LITERAL = re.compile(r""""([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`|//go:embed (.*)""")
_NAME = re.compile(r"[\w@#~$%*{}:./\\+-]{1,200}")
_LIKE_A_PATH = re.compile(r"[\w*][./\\][\w*]")


def marks_in(family: str, text: str) -> tuple[str, ...]:
    return tuple(
        mark for mark, patterns in _PATTERNS.items() if family in patterns and re.search(patterns[family], text)
    )


def quoted_in(text: str) -> tuple[str, ...]:
    """The strings that could name a file or a module. Of a sentence or a command, only the words that look like it."""
    found = []
    for literal in dict.fromkeys(map("".join, _LITERAL.findall(text))):
        if _NAME.fullmatch(literal):
            found.append(literal)
        elif _LIKE_A_PATH.search(literal):
            found += filter(_LIKE_A_PATH.search, _NAME.findall(literal))
    return tuple(dict.fromkeys(found))
