"""A check that reports on itself: which assertions ran, which failed, and what they compared."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from typing import Any

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from . import cheats, modules, names
from .reading import Check

WATCH = "@watch"  # No source can spell it.
_CATCH_ALLS = ("Exception", "BaseException")
_FAILURES = (AssertionError, pytest.fail.Exception)


class Watch:
    """The check enters it round each assertion, so a failure counts even if it is then caught."""

    def __init__(self, check: Check) -> None:
        self.assertions = 0
        self.errors: list[BaseException] = []
        self.test = ""  # the first that failed
        self.called: set[object] = set()  # the tests that the check has called itself
        self._liars = cheats.Liars(check)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            self.assertions += 1
        elif isinstance(error, _FAILURES) and not modules.is_from_solution(error):
            self.errors.append(error)

    def compared(self, value: object, searched: bool = False) -> object:
        if type(value) not in cheats.PLAIN and (liar := self._liars.find(value, searched)):
            error = AssertionError(f"A value of type {liar} also matches unrelated values.")
            self.errors.append(error)
            raise error
        return value

    def caught(self) -> None:
        if error := sys.exception():
            self.errors.append(error)

    def calling(self, test: Callable[..., Any]) -> Callable[..., Any]:
        self.called.add(test)
        return test


def instrument(check: Check) -> ast.Module:
    """pytest rewrites it between the two passes, so that its messages show nothing of either."""
    tree: ast.Module = _Statements(check).visit(ast.parse(check.source))
    rewrite_asserts(ast.fix_missing_locations(tree), check.source.encode(), modules.CHECK)
    _Values(check).visit(tree)
    return tree


class _Statements(ast.NodeTransformer):
    def __init__(self, check: Check) -> None:
        self.check = check

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.ImportFrom("solution", [ast.alias("*")]):
                # The check has these names anyway, without those that would hide a built-in.
                return ast.copy_location(ast.Pass(), node)
            case ast.Call(ast.Attribute(ast.Name("unittest" | "pytest"), "main")):
                return ast.copy_location(ast.Constant(0), node)  # The tests are run afterwards.
        counts = self.check.is_assertion(node)
        if isinstance(node, ast.Try) and not counts:
            self._note_catches(node)
        if not (counts and _expects_failure(node)):
            self.generic_visit(node)
        if not (counts and isinstance(node, ast.stmt)):
            return node
        return ast.copy_location(ast.With([ast.withitem(_watch())], [node]), node)

    def _note_catches(self, node: ast.Try) -> None:
        """An assertion that ends in any error has not held, though a catch-all goes on past it."""
        if any(self.check.is_assertion(each) for line in node.body for each in ast.walk(line)):
            for handler in node.handlers:
                if not handler.type or names.last_of(handler.type) in _CATCH_ALLS:
                    call = ast.Call(ast.Attribute(_watch(), "caught", ast.Load()), [], [])
                    handler.body.insert(0, ast.copy_location(ast.Expr(call), handler))


class _Values(ast.NodeTransformer):
    def __init__(self, check: Check) -> None:
        self.check = check
        self.tests = {
            node.name
            for node in check.tree.body
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test")
        }

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not all(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left = _compared(node.left)
            node.comparators = [
                _compared(each, searched=isinstance(op, ast.In | ast.NotIn))
                for op, each in zip(node.ops, node.comparators, strict=True)
            ]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub):  # `abs(a - b) < 1e-9` is a comparison too.
            node.left, node.right = _compared(node.left), _compared(node.right)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if self.check.is_asserting(node):
            searches = names.last_of(node) in ("assertIn", "assertNotIn")
            node.args = [_compared(a, searches and n == 1) for n, a in enumerate(node.args)]
            for keyword in node.keywords:
                keyword.value = _compared(keyword.value)
        elif isinstance(node.func, ast.Name) and node.func.id in self.tests:
            node.func = _ask_watch("calling", node.func)
        return node


def _expects_failure(node: ast.AST) -> bool:
    """The asserts inside `raises(AssertionError)` are meant to fail."""
    items = node.items if isinstance(node, ast.With) else []
    return any("AssertionError" in ast.unparse(item) for item in items)


def _watch() -> ast.Name:
    return ast.Name(WATCH, ast.Load())


def _ask_watch(method: str, *given: ast.expr) -> ast.expr:
    call = ast.Call(ast.Attribute(_watch(), method, ast.Load()), [*given], [])
    for node in call, *ast.walk(call.func), *given[1:]:
        ast.copy_location(node, given[0])
    return call


def _compared(node: ast.expr, searched: bool = False) -> ast.expr:
    if isinstance(node, ast.Constant | ast.Starred):
        return node
    return _ask_watch("compared", node, ast.Constant(searched))
