"""Makes C and C++ parse without running the preprocessor. What is taken out becomes spaces, so nothing moves."""

import bisect
import re
import string

_COMMENT_OR_STRING = re.compile(
    rb"//(?:\\\r?\n|[^\n])*+|/\*.*?(?:\*/|\Z)"
    rb"""|"(?<=R")([^\s()\\]{0,16})\(.*?(?:\)\1"|\Z)|"(?:\\.|[^"\\\n])*+"|'(?<![0-9a-fA-F]')(?:\\.|[^'\\\n]){1,8}'""",
    re.DOTALL,
)
_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(\w*)((?:\\\r?\n|[^\n])*)", re.MULTILINE)
_CONTINUATION = re.compile(rb"\\\r?\n")
_EMPTY_MACRO = re.compile(rb"\s*\w+(?:\([^()]*\))?(?=[ \t][\s\\]*$)")
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_PARTS = {
    "MACRO": r"_{0,2}[A-Z][A-Z0-9_]{2,}+\b",
    "ARGUMENTS": r"\((?:[^();{}]|\([^();{}]*+\))*+\)",
    "NAME": r"(?!(?:const|volatile|return|else|case|operator|if|for|while|do|switch|goto|new|delete)\b)[A-Za-z_]\w*+",
    "SPECIFIER": r"(?:static|extern|inline|virtual|explicit|friend|typedef|constexpr)\b",
    "PRIMITIVE": r"(?:void|char|short|int|long|float|double|bool|auto)\b",
    "KEYWORD": r"(?:signed|unsigned|struct|enum|union|class|template|namespace|using)\b",
}
_MACRO = re.compile(_PARTS["MACRO"].encode())
# Macros that stand where the grammar allows no name. In each pattern, the groups are what is taken out.
_DECORATIONS = [
    re.compile(string.Template(pattern).substitute(_PARTS).encode(), re.MULTILINE)
    for pattern in (
        # `class API Name`
        r"\b(?:class|struct|union)\s+($MACRO(?:$ARGUMENTS)?)\s+(?!final\b)(?=$NAME\s*(?:final\b|[:{<]))",
        # `API(char *) name(`
        r"^(?:$SPECIFIER\s+)*($MACRO\()[\w\s*]++(\))(?=[ \t\r]*+\n?[ \t]*+$NAME\s*\()",
        # `API int name`, `API Type name`, `BEGIN_NAMESPACE class`
        r"(?:^[ \t]*+|> )(?:$SPECIFIER\s+)*+((?:$MACRO(?:$ARGUMENTS)?\s++){1,4}?)(?=$SPECIFIER|$PRIMITIVE|$KEYWORD"
        r"|(?:const\s+)?$NAME(?:::\w+)*+(?:<[^;(){}]*>)?[\s*&]++(?:const\b[\s*&]*)?[A-Za-z_])",
        # `void WINAPI name(`, `(CDECL *name)(`
        r"^(?:$SPECIFIER\s+)*+(?:const\s+)?(?!$KEYWORD)$NAME[ \t*]++($MACRO)(?=\s+$NAME\()",
        r"\(($MACRO)\s*\*\s*$NAME\)\s*\(",
        # `f() const NOEXCEPT {`
        r"^[ \t]*+(?!(?:if|for|while|else|return|switch)\b)(?=[\w~])(?:operator[^\w\s(]+|[^;{}()=\n])*+"
        r"$ARGUMENTS"
        r"(?:\s*+(?:const|override)\b)*+\s++((?:$MACRO(?:$ARGUMENTS)?\s*+){1,3})(?=[{;]|= ?(?:0|default|delete)|: )",
        # `int count GUARDED_BY(mutex);`
        r"[\w>*&] [*&]*+(?=[a-z_])$NAME(?:\[[^\]\n]*\])?\s++($MACRO$ARGUMENTS)(?=\s*[;=])",
        # `container_of(item, struct list, head)`
        r", ?(struct)(?= $NAME ?,)",
        # A line of its own at the end of a struct or a file, such as `COMMON_FIELDS` or `END_NAMESPACE`
        r"[;{}]\s++((?:$MACRO[ \t\r]*+\n\s*+){1,6})(?=\}\s*\w*;|\Z|public:|private:)",
    )
]


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_TO_SPACES)


def simplified(source: bytes) -> tuple[bytes, list[tuple[int, str]]]:
    """What to parse, and the line and name of each macro that was taken out."""
    parsed = bytearray(source)
    # The same without comments, strings and directives, for patterns to search.
    code = bytearray(source)
    for found in _COMMENT_OR_STRING.finditer(source):
        is_comment = found[0].startswith(b"/")
        _blank(code, found.start() + (not is_comment), found.end() - (not is_comment))
        if is_comment:
            _blank(parsed, *found.span())
            for continuation in _CONTINUATION.finditer(source, *found.span()):
                parsed[continuation.start()] = code[continuation.start()] = ord("\\")
    _drop_conditions(parsed, code)
    starts = []
    for pattern in _DECORATIONS:
        for found in pattern.finditer(bytes(code)):
            starts.append(found.start(1))
            for group in range(1, pattern.groups + 1):
                _blank(code, *found.span(group))
                _blank(parsed, *found.span(group))
    line_ends = [found.start() for found in re.finditer(rb"\n", source)]
    macros = filter(None, (_MACRO.match(source, start) for start in starts))
    return bytes(parsed), [(bisect.bisect(line_ends, macro.start()) + 1, macro[0].decode()) for macro in macros]


def _drop_conditions(parsed: bytearray, code: bytearray) -> None:
    """Keep every branch of an `#if`; but only the first, if they share the rest of a statement."""
    # For each open `#if`, where its branches start, and whether each is ever compiled.
    nested: list[list[tuple[int, bool]]] = []
    for directive in _DIRECTIVE.finditer(bytes(code)):
        word, (start, end) = directive[1], directive.span()
        _blank(code, start, end)
        if word != b"define":
            _blank(parsed, start, end)
        elif empty := _EMPTY_MACRO.match(directive[2]):
            # Or the grammar would take the next line for its body.
            parsed[directive.start(2) + empty.end()] = ord(";")
        if word.startswith(b"if"):
            nested.append([])
        if nested and word.startswith((b"if", b"el")):
            nested[-1].append((end, directive[2].strip() != b"0"))
        elif nested and word == b"endif":
            branches, is_taken = nested.pop(), False
            for (first, is_compiled), (last, _) in zip(branches, [*branches[1:], (start, True)], strict=True):
                if is_compiled and not (is_taken and not _is_whole(bytes(code[first:last]))):
                    is_taken = True
                else:
                    _blank(code, first, last)
                    _blank(parsed, first, last)


def _is_whole(branch: bytes) -> bool:
    is_balanced = branch.count(b"{") == branch.count(b"}") and branch.count(b"(") == branch.count(b")")
    return is_balanced and branch.rstrip()[-1:] in (b"", b";", b"}", b",", b":")
