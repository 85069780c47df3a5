"""Where Python's imports lead."""

import posixpath

from ....runtime.paths import folders_above
from ...tree import FileTree, Paths, join
from .layout import PythonLayout


def find(tree: FileTree, importer: str, module: str) -> Paths:
    """A package without `__init__.py` is found as the file that it lacks."""
    name, layout = module.lstrip("."), tree.derived(PythonLayout)
    if dots := len(module) - len(name):
        roots = [join(posixpath.dirname(importer), *[".."] * (dots - 1))]
    else:
        roots = [above for above in folders_above(importer) if join(above, "__init__.py") not in tree.paths]
        roots += layout.roots_of.get(name.partition(".")[0], ())
    stems = [join(root, name.replace(".", "/")) for root in roots]
    files = (path for s in stems for path in (join(s, "__init__.py"), f"{s}.py", join(s, "__init__.pyi"), f"{s}.pyi"))
    bare = [join(stem, "__init__.py") for stem in stems if stem in layout.folders]
    # A namespace package has a part under each root that holds its folder.
    found = tree.first(files) or tuple(dict.fromkeys(bare))
    return found or (_in_namespace(tree, name.replace(".", "/")) if "." in name and not dots else ())


def _in_namespace(tree: FileTree, stem: str) -> Paths:
    """Nothing marks the root of a namespace package, so a dotted name is sought under any folder but a package."""
    name = posixpath.basename(stem)
    folders = [join(folder, "__init__.py") for folder in tree.derived(PythonLayout).folders_named.get(name, ())]
    found = []
    for path in (*folders, *tree.by_name.get(f"{name}.py", ())):
        root, is_match, rest = f"/{path}".rpartition(f"/{stem}")
        if is_match and rest in (".py", "/__init__.py") and join(root[1:], "__init__.py") not in tree.paths:
            found.append(path)
    return tree.first(found) or tuple(found)
