"""Put back the library functions that plain tests use, if a student's code has replaced them."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Libraries:
    """What the master's code uses of them, and which names it does not hold fixed."""

    paths: frozenset[str]  # such as numpy.testing.assert_equal
    spared: frozenset[str]  # attributes that it may replace itself, by assignment or with a mock
    declared: frozenset[str]  # the names that its functions declare global, and so may change
    asked: frozenset[str]  # the names in the answers' stubs, which are the student's to define


@lru_cache(maxsize=16)
def libraries_in(cells: tuple[str, ...], asked: frozenset[str]) -> Libraries:
    nodes = [node for python in cells for node in ast.walk(ast.parse(python))]
    imports = [found for node in nodes for found in _imported(node)]
    paths, spared = {path for _, path in imports}, set()
    meanings = dict(imports)
    for node in nodes:
        match node:
            case ast.Attribute(ctx=ast.Load()):
                root, _, rest = ast.unparse(node).partition(".")
                paths |= {f"{meanings[root]}.{rest}"} if root in meanings else set()
            case ast.Attribute(attr=name) | ast.Constant(str(name)):
                spared.add(name.rpartition(".")[2])
    steps = [path.split(".") for path in paths]
    prefixes = {".".join(parts[: end + 1]) for parts in steps for end in range(len(parts))}
    declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return Libraries(frozenset(prefixes), frozenset(spared), frozenset(declared), asked)


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import gives, with what it stands for."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            root = alias.name.partition(".")[0]
            yield from [(alias.asname or alias.name, alias.name), (root, root)]
    elif isinstance(node, ast.ImportFrom):
        yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)


def is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


class Pins:
    """Modules and classes, as they were when first seen."""

    def __init__(self, libraries: Libraries) -> None:
        self.spared = libraries.spared
        self.attributes: dict[Any, dict[str, Any]] = {}
        self.modules: dict[str, ModuleType] = {}
        for path in sorted(libraries.paths, reverse=True):  # a submodule adds to its parent
            with suppress(Exception):
                self.add(resolve_name(path))

    def add(self, owner: Any) -> None:
        if not isinstance(owner, ModuleType | type) or owner in self.attributes:
            return
        name = getattr(owner, "__name__", "")
        if name in ("__main__", "builtins"):
            return
        if sys.modules.get(name) is owner and isinstance(owner, ModuleType):
            self.modules[name] = owner
        self.attributes[owner] = {
            name: value
            for name, value in vars(owner).items()
            if is_tool(value) and name not in self.spared
        }

    def restore(self) -> None:
        sys.modules.update(self.modules)
        for owner, attributes in self.attributes.items():
            now = vars(owner)
            for name in [name for name, value in attributes.items() if now.get(name) is not value]:
                setattr(owner, name, attributes[name])
