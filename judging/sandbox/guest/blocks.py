"""Which of an answer's blocks of code are the solution.

It is the first block by which all that the check uses has been defined, with the other blocks that
it needs. The rest are examples or alternatives.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from . import modules, names

_DEFINITION = re.compile(r"^(?:async def|def|class) (\w+)", re.MULTILINE)
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class _Block:
    defines: set[str] = field(default_factory=set)
    # A bare signature, or an import from a module that does not exist, only stands for a name.
    mentions: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)
    imports_all: bool = False


def choose(sources: Sequence[str], wanted: set[str] | None) -> list[int]:
    """`wanted` is None for a check that uses the solution without naming any part of it."""
    blocks = [_read(source) for source in sources]
    defined = {name for block in blocks for name in block.defines}
    for block in blocks:
        block.defines |= block.mentions - defined
    if wanted is None:
        return _with_needs(blocks, next((b.defines for b in blocks if b.defines), set()))
    # With nothing that the check names, the first block still shows what is wrong.
    return _with_needs(blocks, wanted) or ([0] if blocks and wanted else [])


def _with_needs(blocks: Sequence[_Block], wanted: set[str]) -> list[int]:
    def homes(name: str) -> list[int]:
        return [n for n, block in enumerate(blocks) if name in block.defines]

    wanted = {name for name in wanted if homes(name)}
    if not wanted:
        return []
    main = max(homes(name)[0] for name in wanted)
    helpers = [n for n, block in enumerate(blocks) if not block.defines & wanted]
    chosen = [*{max(n for n in homes(name) if n <= main) for name in wanted}]
    chosen += [n for n in helpers if n < main and blocks[n].imports_all]
    for user in chosen:
        for name in blocks[user].needs:
            if earlier := [n for n in homes(name) if n <= max(user, main)]:
                home = max([n for n in earlier if n < user] or earlier[:1])
                found = [
                    home,
                    *(n for n in helpers if home < n < main and name in blocks[n].changes),
                ]
            else:
                found = [n for n in homes(name) if n in helpers and not hasattr(builtins, name)][:1]
            chosen += [n for n in found if n not in chosen]
    return sorted(chosen)


def _read(source: str) -> _Block:
    for whole in source, f"{source} ...":  # The second completes a signature that is only quoted.
        try:
            tree, block = ast.parse(whole), _Block(needs=names.free_in(whole))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        for node in _outside_scopes(tree):
            _note(node, block)
        return block
    # A broken block is still the one that is recommended, and no later one stands in for it.
    return _Block(defines=set(_DEFINITION.findall(source)))


def _note(node: ast.AST, block: _Block) -> None:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            (block.mentions if _is_stub(node) else block.defines).add(node.name)
            block.changes |= {_root(each) for each in node.decorator_list}
        case ast.Import(aliases):
            block.defines |= {each.asname or each.name.partition(".")[0] for each in aliases}
        case ast.ImportFrom(module, aliases):
            real = bool(module) and module != "solution" and modules.exists(module or "")
            (block.defines if real else block.mentions).update(a.asname or a.name for a in aliases)
            block.imports_all |= real and aliases[0].name == "*"
        case ast.AugAssign(ast.Name(name)):
            block.needs.add(name)
        case ast.Name(name, ast.Store()):
            block.defines.add(name)
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            block.changes.add(_root(node))
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            block.changes.add(_root(method))


def _outside_scopes(node: ast.AST) -> Iterator[ast.AST]:
    """What a block does when it is imported, which leaves out its `__main__` part."""
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
                continue
        yield child
        if isinstance(
            child, ast.stmt | ast.ExceptHandler | ast.Tuple | ast.List
        ) and not isinstance(child, _SCOPES):
            yield from _outside_scopes(child)


def _is_stub(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return all(map(_is_stub, node.body))
        case ast.ClassDef():
            has_methods = any(isinstance(each, ast.FunctionDef) for each in node.body)
            return has_methods and all(map(_is_stub, node.body))
        case ast.Raise(ast.expr() as error):
            return names.last_of(error) == "NotImplementedError"
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return str(getattr(node, "id", ""))
