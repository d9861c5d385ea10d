"""What runs in a check: the solution's Python, and then the check with its tests called."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from judging.sandbox.syntax import parse
from rings.errors import BadInput
from tournaments.text.code_blocks import PYTHON, as_pasted, fenced
from tournaments.text.markup import block

_DEFINES = re.compile(
    r"^(?:(?:async )?def \w+\(|class \w+[(:]|import \w|from [\w.]+ import )", re.MULTILINE
)
Function = ast.FunctionDef | ast.AsyncFunctionDef


def python_in(text: str) -> str:
    """Its blocks of Python. Failing those, unlabelled code that is plainly Python."""
    blocks = fenced(text)
    found = [as_pasted(each.code) for each in blocks if each.language in PYTHON]
    if not found:
        bare = [each.code for each in blocks if not each.language] if blocks else [text]
        found = [code for code in map(as_pasted, bare) if _DEFINES.search(code)]
        found = found if blocks else list(filter(_parses, found))
    if len(found) > 1:  # An explanation may quote a fragment, or show a session at the prompt.
        found = [code for code in found if _parses(code) or _DEFINES.search(code)] or found
    return "\n\n".join(found)


def with_fence(text: str) -> str:
    """Bare code would lose its indents on a page, and tell judges that a person wrote it."""
    return block(code, "python") if not fenced(text) and (code := python_in(text)) else text


def runnable(check: str) -> str:
    """With a call of each test. It refuses a check that is broken, or that nothing could fail."""
    try:
        tree = parse(check)
    except SyntaxError as error:
        where = f" at line {error.lineno}" if error.lineno else ""
        raise BadInput(f"The check has a syntax error{where}: {error.msg}.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare) and _idle(node, tree):
            raise BadInput(f"Line {node.lineno} of the check compares, but has no “assert”.")
    acts = [s for s in tree.body if not isinstance(s, Function | ast.ClassDef)]
    done = [node for statement in acts for node in ast.walk(statement)]
    called = {ast.unparse(node.func) for node in done if isinstance(node, ast.Call)}
    calls = [call for call in _calls(tree) if call.removesuffix("()") not in called]
    if not (calls or called or any(isinstance(node, ast.Assert | ast.Raise) for node in done)):
        raise BadInput(
            "The check tests nothing. Give it an assert, or a function whose name begins with test."
        )
    return "\n".join([check, *calls])


def inputs_read(check: str) -> set[str]:
    """Which of `text` and `answer` it reads. One that it calls is the solution's own function."""
    nodes = list(ast.walk(parse(check)))
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    read = {node.id for node in nodes if isinstance(node, ast.Name) and id(node) not in called}
    return read & {"text", "answer"}


def _idle(statement: ast.stmt, tree: ast.Module) -> bool:
    """Deeper down, a comparison may be there for the error that it raises."""
    tests = (each for each in tree.body if isinstance(each, Function))
    return statement in tree.body or any(statement in test.body for test in tests)


def _calls(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, Function) and node.name.startswith("test"):
            if _arguments(node) == 0:
                yield _call(node, node.name)
            elif node.name.startswith("test_") and not _is_used(node.name, tree):
                raise BadInput(f"The check's {node.name} takes arguments, which nothing gives it.")
        elif isinstance(node, ast.ClassDef):
            yield from _method_calls(node)


def _method_calls(node: ast.ClassDef) -> Iterator[str]:
    unit = any(ast.unparse(base).endswith("TestCase") for base in node.bases)
    if not (unit or node.name.startswith("Test")):
        return
    for test in node.body:
        if not (isinstance(test, Function) and test.name.startswith("test")):
            continue
        if unit:
            yield f"{node.name}.setUpClass(); {node.name}({test.name!r}).debug()"
        elif _arguments(test) > 1:
            raise BadInput(f"The check's {test.name} takes arguments besides self.")
        else:
            yield _call(test, f"{node.name}().{test.name}")


def _call(test: Function, name: str) -> str:
    is_async = isinstance(test, ast.AsyncFunctionDef)
    return f"import asyncio; asyncio.run({name}())" if is_async else f"{name}()"


def _arguments(test: Function) -> int:
    return len(test.args.posonlyargs) + len(test.args.args) - len(test.args.defaults)


def _is_used(name: str, tree: ast.Module) -> bool:
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(tree))


def _parses(code: str) -> bool:
    try:
        parse(code)
    except SyntaxError:
        return False
    return True
