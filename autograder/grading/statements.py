"""Split a cell into statements, and find the names that each reads and binds. Nothing is run."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

MAX_CELL_CHARACTERS = 100_000
# These magics only measure or hide what the code under them does.
_WRAPPERS = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![^\n =])%time[ \t]+")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# These give values to names that cannot be read off the statement. It is said to bind UNSEEN.
_DEFINING = re.compile(r"from \S+ import \*|get_ipython\(\)\.\w+\('(?:run|writefile|file)'")
UNSEEN = "*"

Names = frozenset[str]


@dataclass(frozen=True)
class Statement:
    """Names are global ones. `text` is the statement without comments or layout."""

    text: str
    binds: Names
    reads_now: Names
    reads_later: Names  # inside a function, so when it is called
    alters: Names  # by a method call, or by assigning to an item or attribute
    alters_later: Names
    passes: Names  # the arguments, if the statement is only a call
    calls: Names
    imports: Names  # modules, at any depth
    is_import: bool
    is_definition: bool
    is_stub: bool
    checks: str | None  # the name in check("name")

    @cached_property
    def reads(self) -> Names:
        return self.reads_now | self.reads_later


@dataclass(frozen=True)
class Code:
    """`python` is the cell with IPython's magics spelt as calls."""

    python: str = ""
    statements: tuple[Statement, ...] = ()
    error: str = ""

    @property
    def defines(self) -> Names:
        """The names that are given a value here, not counting stubs and imports."""
        own = [s for s in self.statements if not (s.is_stub or s.is_import)]
        return frozenset(name for statement in own for name in statement.binds)


def parse(source: str) -> Code:
    if len(source) > MAX_CELL_CHARACTERS:
        return Code(error=f"The cell is longer than {MAX_CELL_CHARACTERS:,} characters.")
    return _parse_short(source) if len(source) < 3000 else _parse(source)


def _parse(source: str) -> Code:
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                return _code(source)
            except SyntaxError:
                return _code(_without_magics(source))
        except SyntaxError as error:
            return Code(error=f"{type(error).__name__} on line {error.lineno}: {error.msg}")
        except _UNPARSABLE as error:
            return Code(error=f"The cell cannot be read as Python ({type(error).__name__}).")


# Most cells of a class are the same, and short.
_parse_short = lru_cache(maxsize=1024)(_parse)


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    plain = _WRAPPERS.sub("", source)
    # IPython reads the whole cell again for each magic in it.
    if len(plain) * len(re.findall(r"[%!?]|^\s*[,;/]", plain, re.MULTILINE)) > 1_000_000:
        return plain
    try:
        return str(TransformerManager().transform_cell(plain))
    except Exception:  # Python's own parser describes the fault better
        return plain


def _code(python: str) -> Code:
    return Code(python, tuple(_statement(node) for node in ast.parse(python).body))


def _statement(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    top = symtable.symtable(text, "cell", "exec")
    outer = top.get_symbols()
    inner = [s for table in _nested(top) for s in table.get_symbols() if s.is_global()]
    parts = list(ast.walk(node))
    is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    altered = frozenset(filter(None, map(_altered, parts)))
    alters = frozenset() if is_definition else altered
    inner_reads = frozenset(s.get_name() for s in inner if s.is_referenced())
    defers = is_definition or any(isinstance(part, ast.Lambda) for part in parts)
    outer_reads = alters | {s.get_name() for s in outer if s.is_referenced()}
    binds = frozenset(s.get_name() for s in outer + inner if s.is_assigned() or s.is_imported())
    return Statement(
        text,
        binds=binds | {UNSEEN} if _DEFINING.match(text) else binds,
        reads_now=outer_reads if isinstance(node, ast.FunctionDef) else outer_reads | inner_reads,
        reads_later=inner_reads if defers else frozenset(),
        alters=alters,
        alters_later=altered & inner_reads,
        passes=_passed(node),
        calls=frozenset(_root(p.func) for p in parts if isinstance(p, ast.Call)),
        imports=frozenset(module for part in parts for module in _modules(part)),
        is_import=is_import,
        is_definition=is_definition,
        is_stub=_is_stub(node),
        checks=_checked_name(node),
    )


def _nested(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _nested(child)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _altered(node: ast.AST) -> str:
    match node:
        case ast.Expr(ast.IfExp(body=value) | ast.ListComp(elt=value)):
            return _altered(ast.Expr(value))
        case ast.Expr(ast.Call(ast.Attribute() as target)) | ast.AugAssign(target):
            return _root(target)
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            return _root(node)
    return ""


def _passed(node: ast.stmt) -> Names:
    match node:
        case ast.Expr(ast.Call(args=args)):
            return frozenset(arg.id for arg in args if isinstance(arg, ast.Name))
    return frozenset()


def _modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module or ""] if isinstance(node, ast.ImportFrom) else []


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body):
            return all(_is_stub(part) or isinstance(part, ast.Pass) for part in body)
        case ast.Raise(ast.Call(ast.Name("NotImplementedError")) | ast.Name("NotImplementedError")):
            return True
        case ast.Assign(value=ast.Constant(value)):
            return value is Ellipsis
        case ast.Expr(ast.Constant()):
            return True
    return False


def _checked_name(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
            return name
    return None
