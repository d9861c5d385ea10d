"""What a check's source shows before it is run: what it uses, what it asserts, and its faults."""

from __future__ import annotations

import ast
import builtins
import importlib
import sys
from collections.abc import Iterator

from . import modules, names

_INPUTS = {"text", "answer"}
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
_EXPECTING = {"raises", "warns", "deprecated_call", "RaisesGroup"}
_BY_REFLECTION = {"eval", "exec", "globals"}
# They can be imported, but cannot do their work.
_UNUSABLE = {"subprocess", "multiprocessing"} | (
    {"threading", "concurrent", "socket"} if sys.platform == "wasi" else set()
)


class Refusal(Exception):
    """The check cannot be used, whatever the solution."""


class Check:
    def __init__(self, source: str) -> None:
        self.source = source
        try:
            self.tree = modules.parse(source, modules.CHECK)
            # The parser alone lets a `return` outside a function through.
            compile(self.tree, modules.CHECK, "exec", dont_inherit=True)
            self._free = names.free_in(source)
        except SyntaxError as error:
            where = f" at line {error.lineno}" if error.lineno else ""
            raise Refusal(f"The check has a syntax error{where}: {error.msg}.") from None
        self.nodes = list(ast.walk(self.tree))
        self.functions = {node.name for node in self.nodes if isinstance(node, _FUNCTIONS)}
        called = {getattr(n.func, "id", "") for n in self.nodes if isinstance(n, ast.Call)}
        # One that it calls is the solution's own function.
        self.inputs = (self._free & _INPUTS) - called
        self.built_ins = {name for name in self._free if hasattr(builtins, name)}
        self.imports = list(_imports(self.tree))
        self.wanted = self._find_wanted()

    def _find_wanted(self) -> set[str] | None:
        """The names that it takes from the solution, or None if it does not spell them out."""
        wanted = self._free - self.inputs - self.built_ins - {"pytest", "__file__"}
        aliases = set()
        for node in self.nodes:
            match node:
                case ast.Import():
                    aliases |= {a.asname or a.name for a in node.names if a.name == "solution"}
                case ast.ImportFrom("solution"):
                    wanted |= {alias.name for alias in node.names} - {"*"}
                case ast.ImportFrom(str(module), [ast.alias("*")]) if module in sys.modules:
                    wanted -= set(vars(sys.modules[module]))
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in aliases:
                wanted.add(node.attr)
        wanted = {name for name in wanted if not name.startswith("__")}
        return wanted if wanted or not (aliases or self._free & _BY_REFLECTION) else None

    def is_assertion(self, node: ast.AST) -> bool:
        """An assert, a call such as `assertEqual` or `raises`, or a branch that ends in failure."""
        match node:
            case ast.Assert(test):
                return not _is_always_true(test)
            case ast.Expr(ast.Call() as call) | ast.Expr(ast.Await(ast.Call() as call)):
                return self.is_asserting(call)
            case ast.With(items):
                return any(self.is_asserting(item.context_expr) for item in items)
            case ast.If(test, body, others):
                return "__name__" not in ast.unparse(test) and any(map(_fails, body + others))
            case ast.Try(body, handlers, others):
                handled = [line for handler in handlers for line in handler.body]
                return any(map(_fails, body + handled + others))
        return False

    def is_asserting(self, call: ast.expr) -> bool:
        name = names.last_of(call)
        if not isinstance(call, ast.Call) or name in self.functions:
            return False
        if name in ("assertTrue", "assert_") and call.args and _is_always_true(call.args[0]):
            return False
        return name.startswith("assert") or name in _EXPECTING

    def refuse_mistakes(self) -> None:
        tests = [n for n in self.nodes if isinstance(n, _FUNCTIONS) and n.name.startswith("test")]
        # Deeper down, a comparison may be there for the error that it raises.
        for line in [*self.tree.body, *(line for test in tests for line in test.body)]:
            if isinstance(line, ast.Expr) and isinstance(line.value, ast.Compare):
                raise Refusal(f"Line {line.lineno} of the check compares, but has no “assert”.")
        for node in self.nodes:
            if isinstance(node, ast.Assert | ast.Call) and (why := _slip(node)):
                raise Refusal(f"The assertion on line {node.lineno} of the check {why}.")
            if isinstance(node, ast.AsyncFunctionDef) and "fixture" in map(
                names.last_of, node.decorator_list
            ):
                raise Refusal(f"The check's {node.name} is an async fixture, which cannot be run.")
        if not any(map(self.is_assertion, self.nodes)):
            raise Refusal("The check tests nothing: it has no assert that could fail.")

    def refuse_missing_modules(self) -> None:
        for module in self.imports:
            try:
                if module.partition(".")[0] in _UNUSABLE:
                    raise ImportError
                importlib.import_module(module)
            except ImportError as error:
                # A file of the task's may itself import the solution.
                if error.name != "solution":
                    raise Refusal(
                        f"The check needs {error.name or module}, which the sandbox lacks. To "
                        "import the code that is being checked, write “from solution import …”."
                    ) from None
            except Exception:
                continue  # The trial run meets it again.


def _imports(node: ast.AST) -> Iterator[str]:
    """An import inside `try` is one that the check can do without."""
    match node:
        case ast.Import():
            yield from (alias.name for alias in node.names if alias.name != "solution")
        case ast.ImportFrom(str(module)) if module != "solution":
            yield module
        case ast.Try(handlers=[_, *_]) | ast.If(ast.Name("TYPE_CHECKING")):
            return
    for child in ast.iter_child_nodes(node):
        yield from _imports(child)


def _fails(line: ast.stmt) -> bool:
    match line:
        case ast.Raise(ast.expr() as error):
            return names.last_of(error) != "SkipTest"
        case ast.Assert(ast.Constant(value)):
            return not value
        case ast.Expr(ast.Call(args=[ast.Constant(status)]) as call) if (
            names.last_of(call) == "exit"
        ):
            return bool(status)
        case ast.Expr(ast.Call() as call):
            return names.last_of(call) == "fail"
    return False


def _is_always_true(test: ast.expr) -> bool:
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.Tuple([_, *_]) | ast.List([_, *_]) | ast.Set() | ast.Dict([_, *_]):
            return True
        case ast.GeneratorExp() | ast.Lambda() | ast.JoinedStr():
            return True
        case ast.ListComp(ast.Compare(), loops):
            return not any(loop.ifs for loop in loops)
        case ast.BoolOp(ast.Or(), values):
            return any(map(_is_always_true, values))
        case ast.Compare(ast.Name(left), [ast.Eq() | ast.Is()], [ast.Name(right)]):
            return left == right
    return False


def _slip(node: ast.Assert | ast.Call) -> str:
    """How an assertion fails to say what its author meant. `assert True` means no more."""
    if isinstance(node, ast.Assert):
        test, message = node.test, node.msg
    elif names.last_of(node) == "assertTrue" and node.args:
        test, message = node.args[0], node.args[1] if node.args[1:] else None
    else:
        return ""
    if isinstance(test, ast.Tuple) and test.elts:
        return "is on a tuple, so it cannot fail. Take away the brackets"
    if _is_always_true(test) and not isinstance(test, ast.Constant | ast.Compare):
        return "is always true, so it cannot fail"
    if isinstance(test, ast.Call) and isinstance(message, ast.Constant):
        return "" if isinstance(message.value, str) else "has a comma where “==” belongs"
    return ""
