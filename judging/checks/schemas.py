"""A check that is a JSON Schema. It runs no code, fetches nothing, and has a time limit."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from judging.evidence.index import compile_pattern
from rings.errors import BadInput, check_length
from tournaments.intake.checks import MAX_CHECK
from tournaments.protocol.replies import Checked, Json, clip
from tournaments.text.json_text import find_json, read_json

SECONDS = 2.0
_FAULTS = 5  # that an author is told of


def vet(source: str) -> None:
    check_length("A schema", source, MAX_CHECK)
    try:
        schema = read_json(source)
        _pick_dialect(schema).check_schema(schema, format_checker=None)
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
        for part in _walk(schema):
            # The library matches these names itself, with no limit on the time.
            if "patternProperties" in part:
                raise ValueError("Verdion takes no `patternProperties`. Use `propertyNames`")
            if isinstance(target := part.get("$ref"), str):
                resolver.lookup(target)
            if isinstance(pattern := part.get("pattern"), str):
                compile_pattern(pattern)
        list(_find_faults(schema, {}))
    except SchemaError as error:
        cause = f"At {error.json_path}: {clip(error.message, 300)}"
    except Unresolvable as error:
        cause = f"`$ref` names “{clip(error.ref, 200)}”, which is not within the schema"
    except (RecursionError, TimeoutError):
        cause = "It is nested too deeply, or refers to itself without end"
    except (ValueError, regex.error) as error:
        cause = str(error).removesuffix(".")
    else:
        return
    raise BadInput(f"The JSON Schema cannot be used. {cause}.")


def check(source: str, solution: str) -> Checked:
    try:
        given = read_json(find_json(solution))
    except ValueError as error:
        return _fail(f"The solution is not JSON: {error}. It belongs in a ```json block.")
    try:
        faults = list(islice(_find_faults(read_json(source), given), _FAULTS))
    except (RecursionError, TimeoutError, OverflowError, Unresolvable):
        return _fail("The JSON could not be held against the schema within the limits.")
    if faults:
        return _fail("\n".join(clip(f"At {e.json_path}: {e.message}", 400) for e in faults))
    return Checked(check="passed")


def _fail(why: str) -> Checked:
    return Checked(check="failed", check_output=why)


def _pick_dialect(schema: Json) -> Any:
    named = isinstance(schema.get("$schema"), str)
    return validators.validator_for(schema if named else {}, Draft202012Validator)


def _find_faults(schema: Json, given: Any) -> Iterator[ValidationError]:
    dialect, until = _pick_dialect(schema), time.monotonic() + SECONDS

    def match(_: Any, pattern: str, value: Any, __: Any) -> Iterator[ValidationError]:
        left = max(until - time.monotonic(), 0.001)
        if isinstance(value, str) and not compile_pattern(pattern).search(value, timeout=left):
            yield ValidationError(f"{value!r} does not match {pattern!r}")

    def limit(keyword: Callable[..., Any]) -> Callable[..., Any]:
        def limited(*arguments: Any) -> Any:
            if time.monotonic() > until:
                raise TimeoutError
            return keyword(*arguments)

        return limited

    keywords = dialect.VALIDATORS | {"pattern": match}
    timed = validators.extend(dialect, {name: limit(each) for name, each in keywords.items()})
    # At each `$schema`, the library would go back to its own validator, which has no limit.
    for part in list(_walk(schema)):
        if isinstance(part.get("$schema"), str):
            del part["$schema"]
    yield from timed(schema, registry=Registry()).iter_errors(given)


def _walk(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _walk(each)
