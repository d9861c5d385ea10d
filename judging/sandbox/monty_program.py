"""A job as one program for Monty, reworded where Monty would not do what CPython does."""

from __future__ import annotations

import ast
import builtins
import sys
from dataclasses import dataclass, field

from judging.sandbox.jobs import MAIN, SOLUTION, Job
from judging.sandbox.syntax import parse

INPUTS, CAUGHT, BEGUN = "_verdion_inputs", "_verdion_caught", "_verdion_begun"
_OPENING = f"""import itertools as _verdion_tools
{CAUGHT}, _verdion_repr, _verdion_map, _verdion_filter = set(), repr, map, filter"""
_NOTING = f"""
try:
    pass
except Exception as _verdion_error:
    if len({CAUGHT}) < 100:
        {CAUGHT}.add(f"{{type(_verdion_error).__name__}}: {{_verdion_error}}"[:300])
    raise
"""
# The value is cut inside, so that a huge or deep one never enters this process.
_VALUE = "None if _verdion_value is None else _verdion_repr(_verdion_value)[:10_000]"
_SORTING = ("sorted", "sort", "min", "max", "groupby")
_READ_TO_THE_END = ("sum", "list", "tuple", "set", "dict", "sorted", "min", "max", "join")


@dataclass
class Program:
    text: str = ""
    nodes: list[ast.AST] = field(default_factory=list)  # all that the job's own code has
    places: dict[int, tuple[str, ast.stmt]] = field(default_factory=dict)  # by line of `text`
    unparsed: str = ""  # this Python's complaint. Monty knows newer syntax, so it still tries.

    @classmethod
    def of(cls, job: Job) -> Program:
        program = cls(_OPENING)
        program._add(job, SOLUTION, job.solution)
        bound = (f"{name} = {INPUTS}[{name!r}]" for name in job.inputs)
        program.text = "\n".join([program.text, f"{BEGUN}()", "_verdion_value = None", *bound])
        program._add(job, MAIN, job.source)
        program.text += f"\n{_VALUE}"
        return program

    def _add(self, job: Job, name: str, source: str) -> None:
        try:
            tree = parse(source)
            self.nodes += ast.walk(tree)
            if name == MAIN and tree.body and isinstance(last := tree.body[-1], ast.Expr):
                kept = ast.Assign([ast.Name("_verdion_value")], last.value)
                tree.body[-1] = ast.copy_location(kept, last)
            text = ast.unparse(_Rewording(name).visit(tree))
            above = self.text.count("\n") + 1
            for old, new in zip(
                _statements(tree), _statements(parse(text, whole=False)), strict=True
            ):
                for line in range(new.lineno, (new.end_lineno or 0) + 1):
                    self.places[above + line] = name, old
        except (SyntaxError, RecursionError, ValueError) as error:
            if isinstance(error, SyntaxError) and not self.unparsed:
                self.unparsed = job.traceback(
                    [(name, error.lineno or 0)], f"{type(error).__name__}: {error.msg}"
                )
            text = f"exec({source!r})"
            if isinstance(error, SyntaxError) and "outside" in error.msg:  # Monty would allow it.
                text = "raise SyntaxError"
        self.text += f"\n{text}"


def _statements(tree: ast.AST) -> list[ast.stmt]:
    """Outer ones come before those inside them."""
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _expression(source: str) -> ast.expr:
    (statement,) = parse(source, whole=False).body
    assert isinstance(statement, ast.Expr)
    return statement.value


def _in_place_of(node: ast.stmt, source: str) -> list[ast.stmt]:
    tree = parse(source, whole=False)
    for statement in _statements(tree):
        ast.copy_location(statement, node)
    return tree.body


class _Rewording(ast.NodeTransformer):
    def __init__(self, name: str) -> None:
        self.name = name
        self.reads_annotations = sys.version_info < (3, 14)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt | list[ast.stmt]:
        """Monty skips annotations, so it would pass code that forgot to import `List`."""
        hints = [
            node.returns,
            *(a.annotation for a in ast.walk(node.args) if isinstance(a, ast.arg)),
        ]
        parts = (part for hint in hints if hint for part in ast.walk(hint))
        names = sorted({part.id for part in parts if isinstance(part, ast.Name)} - {*dir(builtins)})
        self.generic_visit(node)
        if not (names and self.reads_annotations) or getattr(node, "type_params", None):
            return node
        return [*_in_place_of(node, f"_verdion_hints = {', '.join(names)}"), node]

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_own = node.id == "__name__" and self.name == SOLUTION and isinstance(node.ctx, ast.Load)
        return ast.Constant("solution") if is_own else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        if node.module == "__future__":
            self.reads_annotations &= "annotations" not in (alias.name for alias in node.names)
            return _in_place_of(node, "pass")
        if node.module == "solution":
            names = (f"{a.asname} = {a.name}" for a in node.names if a.asname)
            return _in_place_of(node, "\n".join(["pass", *names]))
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        """Monty makes a whole list, so `any` would not stop early and `next` would fail."""
        self.generic_visit(node)
        if any(isinstance(each, ast.NamedExpr | ast.Await) for each in ast.walk(node)):
            return node
        loop, *inner = node.generators
        items = ast.unparse(loop.iter)
        if isinstance(loop.target, ast.Name) and not inner:  # This form is much the quicker.
            for test in loop.ifs:
                items = f"_verdion_filter(lambda {loop.target.id}: ({ast.unparse(test)}), {items})"
            each = f"lambda {loop.target.id}: ({ast.unparse(node.elt)})"
            return _expression(f"_verdion_map({each}, {items})")
        loop.iter = _expression("(_verdion_item,)")
        each = ast.unparse(ast.ListComp(node.elt, node.generators))
        lists = f"_verdion_tools.starmap(lambda _verdion_item: {each}, "
        lists += f"_verdion_tools.batched(({items}), 1))"
        return _expression(f"_verdion_tools.chain.from_iterable({lists})")

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Monty can call a built-in type's method, but not pass it on, as in `key=counts.get`."""
        if _name_of(node.func) in _READ_TO_THE_END and node.args:
            first = node.args[0]
            if isinstance(first, ast.GeneratorExp):  # Monty's own list is quicker still.
                node.args[0] = ast.ListComp(first.elt, first.generators)
        self.generic_visit(node)
        if node.args and isinstance(node.func, ast.Name) and node.func.id in ("map", "filter"):
            node.args[0] = _called(node.args[0])
        for keyword in node.keywords:
            if keyword.arg == "key" and _name_of(node.func) in _SORTING:
                keyword.value = _called(keyword.value)
        return node

    def visit_Delete(self, node: ast.Delete) -> ast.stmt | list[ast.stmt]:
        self.generic_visit(node)
        lines = []
        for target in node.targets:
            if not isinstance(target, ast.Subscript) or getattr(target.slice, "step", None):
                return node
            if isinstance(target.slice, ast.Slice):
                lines.append(f"{ast.unparse(target)} = []")
            else:
                lines.append(f"({ast.unparse(target.value)}).pop({ast.unparse(target.slice)})")
        return _in_place_of(node, "\n".join(lines))

    def visit_Try(self, node: ast.Try) -> ast.stmt:
        """A handler could swallow the very error that shows what Monty lacks."""
        self.generic_visit(node)
        if node.handlers:
            (noting,) = _in_place_of(node, _NOTING)
            assert isinstance(noting, ast.Try)
            noting.body, node.body = node.body, [noting]
        return node


def _name_of(function: ast.expr) -> str:
    return str(getattr(function, "id", "") or getattr(function, "attr", ""))


def _called(function: ast.expr) -> ast.expr:
    if not isinstance(function, ast.Attribute):
        return function
    if ast.unparse(function.value) == "str":
        return _expression(f"lambda text, *rest: text.{function.attr}(*rest)")
    return _expression(f"lambda *_verdion_given: {ast.unparse(function)}(*_verdion_given)")
