"""What a language server says of a function's callers. Its answers are kept, by commit, beside the peers."""

import json
import re
import subprocess

_TS_MODIFIERS = r"\s*((override|abstract|async|static|public|private|protected) )*"
_IN_C = re.compile(r"\.(c|h|cc|cpp)$")
_ALIAS = re.compile(r"[^=(]*[=:] *[\w$.]*?([\w$]+)[;,]?")
_MOST_ALIASES = 3


class ServerCallers:
    def __init__(self, bench, client, root, functions):
        self._client, self._root = client, root
        self._definitions = {(each["path"], each["line"], each["name"]) for each in functions}
        commit = subprocess.check_output(["git", "-C", root, "rev-parse", "--short", "HEAD"], text=True).strip()
        self._file = bench.options.peers / "callers" / f"{root.name}-{commit}.json"
        self._answers = json.loads(self._file.read_text()) if self._file.exists() else {}

    def _ask(self, tool, path, line, column):
        if (key := f"{tool} {path}:{line}:{column}") not in self._answers:
            position = {"filepath": path, "line": line - 1, "character": column}
            rows = self._client.call(tool, position, timeout=600)["results"]
            self._answers[key] = [(row["file_path"], row["line"], row["column"]) for row in rows]
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(json.dumps(self._answers))
        return self._answers[key]

    def text(self, path, line):
        file = self._root / path
        return file.read_text(errors="replace").split("\n")[line - 1] if file.is_file() else ""

    def _columns(self, name, path, line):
        return [found.start() for found in re.finditer(rf"(?<![\w$]){re.escape(name)}\b", self.text(path, line))]

    def referring_calls(self, function):
        """The lines among its references on which it is called."""
        name, path = function["name"], function["path"]
        # A result's type may have a line of its own.
        lines = (n for n in range(function["line"], function["end_line"] + 1) if self._columns(name, path, n))
        line = next(lines, function["line"])
        columns = self._columns(name, path, line) or [0]
        column = next((c for c in columns if self.text(path, line)[c + len(name) :][:1] in "(<["), columns[0])
        places = self._ask("lsp_references", path, line, column)
        return {(p, n) for p, n, c in places if (p, n) != (path, line) and self._is_call(name, p, n, c - 1)}

    def _is_call(self, name, path, line, column):
        text = self.text(path, line)
        before, after = text[:column], text[column:]
        if (path, line, name) in self._definitions and not re.search(rf"\b{re.escape(name)}\b", before):
            return False
        if re.search(r"\b(def|function\*?|fn) $", before) or re.match(r"\s*(\*\s|//|/\*)", before):
            return False
        if _IN_C.search(path) and re.fullmatch(r"\w[\w\s*()]*[ *]", before):  # A prototype.
            return False
        if path.endswith(".ts") and re.fullmatch(_TS_MODIFIERS, before) and re.search(r"(\(|[^>] {|\): .*)$", after):
            return False
        is_java_reference = path.endswith(".java") and before.endswith("::")
        is_decorator = re.fullmatch(r"\s*@[\w.]*", before)
        is_applied = re.match(r"[\w$]+(\?\.|!)?((::)?<.*>)? ?\(|\w+![\[{ ]", after)
        return bool(is_java_reference or is_decorator or (is_applied and self._is_spelled(name, path, after)))

    def _is_spelled(self, name, path, after):
        """clangd puts a call that a macro's body makes at each use of the macro."""
        return after.startswith(name) or not _IN_C.search(path)

    def leads_to(self, function, declarations, path, line):
        """Whether "go to definition" on a call leads to the function, past any aliases. None if it leads nowhere."""
        columns = self._columns(function["name"], path, line)
        columns = columns or [found.start() for found in re.finditer(r"[\w$]+\(", self.text(path, line))]
        targets = [place for column in columns for place in self._definitions_of(path, line, column)]
        if not targets:
            return None
        own = [function, *declarations]
        return any(p == each["path"] and each["line"] <= n <= each["end_line"] for p, n, _ in targets for each in own)

    def _definitions_of(self, path, line, column, aliases=_MOST_ALIASES):
        for place in self._ask("lsp_definition", path, line, column):
            yield place
            if aliases and (alias := _ALIAS.fullmatch(self.text(*place[:2]))):
                yield from self._definitions_of(*place[:2], alias.start(1), aliases - 1)
