"""Whether a failure in Monty could be Monty's own. Where that is in doubt, it is."""

from __future__ import annotations

import ast
import builtins
import importlib
import re
import types
from collections.abc import Iterable, Sequence

# Monty has a part of each. No other name from untrusted code is ever imported to be looked at.
_MODULES = {
    *("asyncio", "base64", "bisect", "collections", "copy", "csv", "dataclasses", "datetime"),
    *("decimal", "functools", "hashlib", "itertools", "json", "math", "os", "pathlib", "random"),
    *("re", "statistics", "string", "time", "typing", "unicodedata"),
}
_TYPES = {"NoneType": types.NoneType, "function": types.FunctionType}
_SPECIAL_METHODS = re.compile(
    r"__(init|post_init|repr|str|eq|hash|iter|next|contains|call|[gs]etitem|enter|exit|neg"
    r"|r?(add|sub|mul|truediv|floordiv|mod|pow))__"
)
_ADMITTED = re.compile(
    r"""[Mm]onty | not\ yet\ support | not\ supported\ in\ this\ environment
    | ^(NotImplementedError|ModuleNotFoundError|PermissionError):
    | ^LookupError:\ unknown\ encoding
    | ^OverflowError:.*\ C\ ssize_t
    | ^ValueError:\ pow\(\)\ 2nd
    | ^TypeError:\ (
        'list'\ object\ is\ not\ an\ iterator | cannot\ create | first\ argument\ must\ be\ string
        | (Pattern|Match)\. | unsupported\ operand.*timedelta'\ and\ 'float'
        | .*'typing\.
    )""",
    re.VERBOSE,
)
_NO_NAME = re.compile(r"NameError: name '(\w+)'")
_NO_IMPORT = re.compile(r"ImportError: cannot import name '(?P<name>\w+)' from '(?P<of>[\w.]+)'")
_NO_ATTRIBUTE = re.compile(
    r"AttributeError: (?P<module>module )?(type object )?'(?P<of>[\w.]+)' (object )?"
    r"has no attribute '(?P<name>\w+)'"
)
_NO_KEYWORD = re.compile(r"TypeError: (?:[\w.]+\.)?(\w+)\(\) .*keyword argument")


def is_gap(error: str, nodes: Sequence[ast.AST]) -> bool:
    """Of an error that Monty raised, as `Type: message`."""
    defined = {n.name for n in nodes if isinstance(n, ast.ClassDef | ast.FunctionDef)}
    if found := _NO_NAME.match(error):
        starred = (n for n in nodes if isinstance(n, ast.ImportFrom) and n.names[0].name == "*")
        homes = [builtins, *(_module(n.module or "") for n in starred if n.module != "solution")]
        return any(_may_have(home, found[1]) for home in homes)
    if found := _NO_IMPORT.match(error):
        return _may_have(_module(found["of"]), found["name"])
    if found := _NO_ATTRIBUTE.match(error):
        if found["of"] in defined:
            return found["name"].startswith("__")
        owner = _module(found["of"]) if found["module"] else _type(found["of"])
        return owner is types.FunctionType or _may_have(owner, found["name"])
    if found := _NO_KEYWORD.match(error):
        return found[1] not in defined
    return bool(_ADMITTED.search(error))


def silent_gap(nodes: Iterable[ast.AST]) -> str:
    """What the code uses that Monty gets wrong without an error."""
    for node in nodes:
        match node:
            case ast.FunctionDef(name=name) if name.startswith("__") and name.endswith("__"):
                if not _SPECIAL_METHODS.fullmatch(name):
                    return f"It does not call the method {name}."
            case ast.Call(ast.Name("hasattr" | "getattr"), [_, ast.Constant(str(name)), *_]):
                if any(hasattr(each, name) for each in (str, list, dict, set, int, float, len)):
                    return f"It cannot look up {name} on a built-in type."
    return ""


def _may_have(owner: object, name: str) -> bool:
    return owner is None or hasattr(owner, name)


def _module(name: str) -> object:
    return importlib.import_module(name) if name in _MODULES else None


def _type(dotted: str) -> object:
    module, _, name = dotted.rpartition(".")
    return _TYPES.get(dotted) or getattr(_module(module) if module else builtins, name, None)
