"""What every part of a report can do, and the marks that a key can bear."""

from __future__ import annotations

from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, SerializerFunctionWrapHandler, model_serializer

from tournaments.protocol.replies import Json


class Mark(Enum):
    UNCHECKED = auto()  # Replies cannot show it, so `verify` names it and takes it on trust.
    OCCASIONAL = auto()  # The JSON has the key only where it was given.
    LATER = auto()  # A release gave it first, so an export that lacks it makes no claim about it.


T = TypeVar("T")
Unchecked = Annotated[T, Mark.UNCHECKED]
Occasional = Annotated[T, Mark.OCCASIONAL]
Later = Annotated[T, Mark.LATER]


@cache
def keys_marked(part: type[BaseModel], mark: Mark) -> frozenset[str]:
    return frozenset(name for name, field in part.model_fields.items() if mark in field.metadata)


def _require_usual_keys(schema: Json, part: type[BaseModel]) -> None:
    occasional = keys_marked(part, Mark.OCCASIONAL)
    schema["required"] = [key for key in schema["properties"] if key not in occasional]


class Part(BaseModel):
    # Unknown keys pass through, since clients must expect new ones and `verify` must see them.
    model_config = ConfigDict(
        extra="allow",
        serialize_by_alias=True,
        json_schema_extra=_require_usual_keys,
        defer_build=True,
    )

    # A return type would take the place of the fields in the API's schema.
    @model_serializer(mode="wrap")
    def _omit_keys_not_given(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        dumped: dict[str, Any] = dump(self)
        for key in keys_marked(type(self), Mark.OCCASIONAL) - self.model_fields_set:
            dumped.pop(key, None)
        return dumped

    def as_json(self) -> Json:
        return self.model_dump(mode="json")
