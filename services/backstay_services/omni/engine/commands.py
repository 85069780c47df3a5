"""What a command line says of its output: whether someone asked for exactly these lines."""

import re
import shlex
from enum import Enum, auto


class Intent(Enum):
    # It does some work, or is unknown: the content decides.
    WORK = auto()
    # It prints a file, which is data unless it reads as a log.
    FILE = auto()
    # It prints a log.
    LOG = auto()
    DATA = auto()
    # A chain of work and data, with nothing to show where one ends.
    MIXED = auto()


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FILTERS = _names("grep egrep fgrep zgrep rg ag ack jq yq uniq wc diff select-string findstr")
_LISTERS = _FILTERS | _names(
    "ls dir tree find fd locate du df stat file ps lsof ss netstat env printenv sort cut awk column comm cmp xxd od "
    "hexdump strings nm objdump readelf base64 sha256sum md5sum man history psql mysql sqlite3 duckdb"
)
_READERS = _names("cat zcat bat head tail sed nl less more tac type get-content curl")
_SILENT = _names("cd pushd popd export unset set source . echo printf true false sleep mkdir for done fi pwd")
_WRAPPERS = _names("sudo time env nice nohup command exec timeout xargs do then else if ! { npx uv poetry run")
_QUERIES = _names(
    "diff show log status blame grep ls ls-files ls-tree cat-file branch tag reflog shortlog rev-list format-patch "
    "list get describe inspect ps images freeze tree view template api config outdated search"
)
_HAS_QUERIES = _names("git hg svn jj gh docker podman kubectl helm pip pip3 npm pnpm yarn cargo go brew apt conda")
_OPTIONS_WITH_VALUES = ("-C", "-c", "-n", "--namespace", "--context")
_LOG_FILE = re.compile(r"(?:\.log(?:\.\d+)?(?:\.gz)?|\.out|(?:^|/)syslog)$|/var/log/")
_SOURCE_FILE = re.compile(r"\.(?!txt$|jsonl$|output$)[A-Za-z]\w{0,9}$")
_HERE_DOCUMENT = re.compile(r"""<<-? ?["']?(?P<end>\w++)["']?(?P<rest>.*+)(?:\n.*+)*?\n\t*(?P=end)(?=\n|$)""")
_LONGEST = 10_000


def intent_of(command: str) -> Intent:
    if "omni_rewind" in command or "backstay rewind" in command:
        return Intent.DATA
    intents = {intent for pipeline in _pipelines(command[:_LONGEST]) if (intent := _of_pipeline(pipeline))}
    if len(intents) < 2:
        return intents.pop() if intents else Intent.WORK
    if intents <= {Intent.DATA, Intent.FILE}:
        return Intent.DATA
    return Intent.MIXED if intents & {Intent.DATA, Intent.FILE} else Intent.LOG


def _pipelines(command: str) -> list[list[list[str]]]:
    command = _HERE_DOCUMENT.sub(r"\g<rest>", command.replace("\\\n", " "))
    lexer = shlex.shlex(command, posix=True, punctuation_chars=";&|()\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        words = list(lexer)
    except ValueError:  # An open quote.
        words = command.split()
    pipelines: list[list[list[str]]] = [[[]]]
    for before, word in zip(["", *words], words, strict=False):
        if word in ("|", "|&"):
            pipelines[-1].append([])
        elif word and not word.strip(";&|()\n") and not before.endswith(">"):
            pipelines.append([[]])
        else:
            pipelines[-1][-1].append(word)
    return pipelines


def _unwrapped(words: list[str]) -> tuple[str, list[str]]:
    for index, word in enumerate(words):
        if (word not in _WRAPPERS or index == len(words) - 1) and not re.match(r"\w+=|-|\d", word):
            return word.rpartition("/")[2].lower(), words[index + 1 :]
    return "", []


def _of_pipeline(pipeline: list[list[str]]) -> Intent | None:
    (program, arguments), *later = map(_unwrapped, pipeline)
    if (program in _READERS and {">", ">>"} & set(arguments)) or (program == "sed" and "-i" in arguments):
        return None
    if any(name in _FILTERS for name, _ in later) or program in _LISTERS or "--help" in arguments:
        return Intent.DATA
    if not program or (program in _SILENT and not later):
        return None
    pairs = zip(["", *arguments], arguments, strict=False)
    operands = [word for before, word in pairs if not word.startswith("-") and before not in _OPTIONS_WITH_VALUES]
    if program in _READERS:
        files = [word for word in operands if not _LOG_FILE.search(word)]
        if any(map(_SOURCE_FILE.search, files)) or (program == "sed" and "-n" in arguments):
            return Intent.DATA
        return Intent.LOG if len(files) < len(operands) else Intent.FILE
    if program == "journalctl" or "logs" in operands[:2] or {"--log", "--log-failed"} & set(arguments):
        return Intent.LOG
    subcommands = operands[:2] if program == "gh" else operands[:1]
    if program == "backstay" or (program in _HAS_QUERIES and _QUERIES & set(subcommands)):
        return Intent.DATA
    return Intent.WORK
