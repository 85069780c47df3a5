"""pytest's fixtures: a parameter of a test, or of a fixture, names one."""

import re
from typing import TYPE_CHECKING

from ....runtime.paths import folders_above
from ...facts import container, inside
from ...tree import FileTree, Paths, join
from ...values import ITSELF, LOST, Symbol, Value, Values

if TYPE_CHECKING:
    from ...resolver import Resolver

# Imported like a module. It ends as a real import of those files would, which makes its clue.
CONFTESTS = ".*.conftest"
# The flag of a fixture's definition, and the key among a file's aliases of the modules in its `pytest_plugins`.
FIXTURE, PLUGINS = "fixture", "pytest plugins"
_DECORATOR = re.compile(r"(?:[\w.]+\.)?fixture\b")
_OWN_NAME = re.compile(r"""\bname ?= ?["'](\w+)""")
_STRING = re.compile(r"""["']([\w, ]+)["']""")
_FIRST_ARGUMENT = re.compile(r"""parametrize\( ?(?:argnames ?= ?)?("[^"]*"|'[^']*'|[(\[][^)\]]*)""")


def fixture_name(function: str, decorators: tuple[str, ...]) -> str:
    """The name under which it is a fixture, if it is one."""
    for decorator in filter(_DECORATOR.match, decorators):
        return own[1] if (own := _OWN_NAME.search(decorator)) else function
    return ""


def renamed_key(name: str) -> str:
    """Among a file's aliases, for a fixture whose function has another name."""
    return f"{name} {FIXTURE}"


def parametrized(decorators: tuple[str, ...]) -> set[str]:
    """The parameters that get their values from the decorators."""
    direct = (each for each in decorators if "indirect" not in each)
    return {name for each in direct if (found := _FIRST_ARGUMENT.search(each)) for name in re.findall(r"\w+", found[1])}


def used(decorators: tuple[str, ...]) -> list[str]:
    return [name for each in decorators if "usefixtures(" in each for name in _STRING.findall(each)]


def conftests(tree: FileTree, importer: str) -> Paths:
    """Nearest first."""
    return tuple(path for folder in folders_above(importer) if (path := join(folder, "conftest.py")) in tree.paths)


def find(resolver: "Resolver", asking: Symbol, name: str) -> Values:
    """In its class, its module, the `conftest.py` files above, and their plugins. A fixture never gets itself."""

    def usable(found: Values) -> Values:
        return tuple(each for each in found if each.symbol != asking and resolver.has_flag(each, FIXTURE))

    def in_file(path: str) -> Values:
        return usable(resolver.in_file(path, renamed_key(name)) or resolver.in_file(path, name))

    owner = asking.name
    while owner := container(owner):
        renamed = resolver.all(asking.path, resolver.alias(asking.path, renamed_key(inside(owner, name))))
        if found := usable(renamed or resolver.inherited(Value(ITSELF, Symbol(asking.path, owner)), name)):
            return found
    paths = [asking.path, *(file.symbol.path for file in resolver.imported(asking.path, CONFTESTS))]
    for path in paths:
        if found := in_file(path):
            return found
    plugins = (plugin for path in paths for plugin in resolver.all(path, resolver.alias(path, PLUGINS)))
    return next(filter(None, (in_file(plugin.symbol.path) for plugin in plugins if not plugin.form)), LOST)
