"""The names that a piece of source takes from outside itself."""

from __future__ import annotations

import ast
import symtable


def free_in(source: str) -> set[str]:
    """They include the built-ins that it uses."""
    tables = [symtable.symtable(source, "source", "exec")]
    read, bound = set(), set()
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if table is tables[0] or symbol.is_global():
                if symbol.is_assigned() or symbol.is_imported():
                    bound.add(symbol.get_name())
                elif symbol.is_referenced():
                    read.add(symbol.get_name())
    return read - bound


def last_of(node: ast.AST) -> str:
    """It is `raises` for `raises`, `pytest.raises` and `pytest.raises(…)` alike."""
    node = node.func if isinstance(node, ast.Call) else node
    return str(getattr(node, "id", "") or getattr(node, "attr", ""))
