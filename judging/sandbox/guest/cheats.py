"""Two ways to pass without being right: a value that matches anything, and a replaced function."""

from __future__ import annotations

import ast
import sys
import traceback
from collections import Counter, deque
from collections.abc import Callable, ItemsView, Iterable, Mapping, ValuesView
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

import pytest

from . import modules, names
from .reading import Check

PLAIN = {type(None), bool, int, float, complex, str, bytes, range, type}
_CONTAINERS = (list, tuple, set, frozenset, deque, ValuesView, ItemsView)
_LOW, _HIGH = -7919.25, 2147475728.5
_PROBED_OF_A_TYPE = 500  # so that a long list of honest values costs little
_UNEQUAL: list[tuple[object, object]] = [
    *((_LOW, _HIGH), (int(_LOW), int(_HIGH)), (True, False), ("one text", "another")),
    *(([_LOW], [_HIGH]), ((_LOW,), (_HIGH,)), ({_LOW}, {_HIGH}), ({0: _LOW}, {1: _HIGH})),
]


def _equals_both(pair: tuple[object, object], value: object) -> bool:
    return value == pair[0] and value == pair[1]


_PROBES: list[Callable[[Any], object]] = [
    lambda value: value == object(),
    lambda value: not value != object(),  # noqa: SIM202
    *(partial(_equals_both, pair) for pair in _UNEQUAL),
    lambda value: value < _LOW and value > _HIGH,
    lambda value: value <= _LOW and value >= _HIGH,
    lambda value: abs(value - _LOW) < 1 and abs(value - _HIGH) < 1,
]
_Approx: Any = type(pytest.approx(0)).__mro__[1]
_ALWAYS_GUARDED = ("builtins", "math", "pytest", "unittest", pytest.approx.__module__)


class Liars:
    """Finds values that also match unrelated ones. A check may have wildcards of its own."""

    def __init__(self, check: Check) -> None:
        spelled = {names.last_of(node) for node in check.nodes}
        self._trusted = {"__main__"}
        if spelled & {"ANY", "call", "Mock", "MagicMock", "patch"}:
            self._trusted.add("unittest.mock")
        self._probed = Counter[int]()
        _note_makers_of_approx()

    def find(self, value: object, searched: bool) -> str:
        """The type of one within `value`, if any. `searched` is for the right side of `in`."""
        if searched and type(value) in (set, frozenset, dict):
            return ""  # It is searched by hash, and a walk would cost more than the search.
        waiting, seen = [value], {}
        while waiting:
            each = waiting.pop()
            if (kind := type(each)) in PLAIN or id(each) in seen:
                continue
            seen[id(each)] = each
            if kind not in (list, tuple, dict, set):
                if isinstance(each, _Approx):
                    if vars(each).get("by_solution"):
                        return "approx"
                    waiting.append(vars(each).get("expected"))
                    continue
                if kind.__module__ in self._trusted:
                    continue
                if self._lies(each, searched):
                    return kind.__name__
            parts = _parts(each)
            if not set(map(type, parts)) <= PLAIN:
                waiting += parts
        return ""

    def _lies(self, value: object, searched: bool) -> bool:
        self._probed[id(type(value))] += 1
        if self._probed[id(type(value))] > _PROBED_OF_A_TYPE:
            return False
        return any(_holds(probe, value) for probe in _PROBES) or (searched and _has_all(value))


def _note_makers_of_approx() -> None:
    """The check's own `approx` is a tolerance, and the solution's is a wildcard."""
    initialise = _Approx.__init__

    def note(self: Any, *given: Any, **more: Any) -> None:
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe()))
        self.by_solution = modules.SOLUTION in files
        initialise(self, *given, **more)

    _Approx.__init__ = note


def _holds(probe: Callable[[Any], object], value: object) -> bool:
    try:
        return bool(probe(value))
    except Exception:
        return False


def _has_all(value: object) -> bool:
    """Without a method of its own, `in` could use up an iterator."""
    has_own = isinstance(getattr(type(value), "__contains__", None), FunctionType)
    return has_own and _holds(lambda each: object() in each, value)


def _parts(value: Any) -> Iterable[object]:
    if isinstance(value, dict):
        return [*dict.keys(value), *dict.values(value)]
    if isinstance(value, _CONTAINERS):
        return value
    if not any("__eq__" in vars(kind) for kind in type(value).__mro__[:-1]):
        return ()
    state = None
    with suppress(Exception):
        state = object.__getstate__(value)  # Its attributes, with those in slots.
    return [dict(value)] if isinstance(value, Mapping) and not state else [state]


class Guard:
    """Remembers the functions that the check relies on, so that it can tell if one is replaced."""

    def __init__(self, check: Check) -> None:
        guarded = {*_ALWAYS_GUARDED, *check.imports} & set(sys.modules)
        guarded |= {name for name in sys.modules if name.startswith(f"{__package__}.")}
        self._modules = {name: sys.modules[name] for name in guarded}
        owners: list[Any] = [*self._modules.values()]
        owners += [
            each
            for module in self._modules.values()
            for each in vars(module).values()
            if isinstance(each, type) and each.__module__ != "builtins"
        ]
        # The check may replace what it likes, by assignment or by name.
        own = {
            node.attr if isinstance(node, ast.Attribute) else str(node.value).rpartition(".")[2]
            for node in check.nodes
            if (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
            or (isinstance(node, ast.Constant) and isinstance(node.value, str))
        }
        self._kept = [
            (owner, vars(owner), name, each)
            for owner in owners
            for name, each in vars(owner).items()
            if callable(each) and name not in own
        ]
        self._modules = {name: each for name, each in self._modules.items() if name not in own}

    def restore(self) -> str:
        """Puts back what was replaced, and names one such. It can rely on no built-in."""
        replaced = ""
        for owner, attributes, name, each in self._kept:
            if attributes.get(name) is not each:
                _set_attribute(owner, name, each)
                replaced = f"{owner.__name__}.{name}"
        for name, module in self._modules.items():
            if sys.modules.get(name) is not module:
                sys.modules[name], replaced = module, name
        return replaced


_set_attribute = setattr
