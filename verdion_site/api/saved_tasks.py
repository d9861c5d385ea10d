"""Saved tasks through the API: list them, and start a run from one."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest
from ninja import Header, Router
from pydantic import BaseModel, Field

from rings.errors import BadInput
from tournaments.depths import Depth
from tournaments.saved_tasks import library
from verdion_site.api import shapes
from verdion_site.api.routes import STARTED, member_of, start_run

router = Router(tags=["Saved tasks"], by_alias=True)


class Saved(BaseModel):
    name: str
    ring: str | None
    task: str
    blanks: list[str]


class Library(BaseModel):
    saved_tasks: list[Saved]


class Filling(shapes.Budget):
    blanks: dict[str, str] = Field(default={}, description="A text for each blank, by its name.")
    ring: str | None = Field(default=None, description="In place of the saved one.")
    depth: Depth | None = Field(default=None, description="In place of the saved one.")
    files: list[str] = Field(default=[], description="The ids of uploaded files.")
    options: list[str] = []
    ref: str = Field(default="", max_length=1000)


@router.get("/saved-tasks", response={200: Library, 401: shapes.Fault})
def list_saved_tasks(request: HttpRequest) -> Library:
    found = member_of(request).team.savedtask_set.select_related("ring", "flow")
    return Library(
        saved_tasks=[
            Saved(
                name=each.name,
                ring=each.asked.name if each.asked else None,
                task=each.text,
                blanks=library.blanks_of(each),
            )
            for each in found
        ]
    )


@router.post("/saved-tasks/{path:name}/runs", response=STARTED)
def start_saved_task(
    request: HttpRequest,
    name: str,
    filling: Filling,
    key: str | None = Header(None, alias="Idempotency-Key"),  # type: ignore[type-arg]
) -> Any:
    """Fills in its blanks, and then works as `POST /runs` does."""
    saved = library.called(member_of(request).team, name)
    text, settings = library.filled_in(saved, filling.blanks)
    if not (ring := filling.ring or (saved.asked and saved.asked.name)):
        raise BadInput(f"“{saved}” has no Ring of its own. Name one in `ring`.")
    given = settings | filling.model_dump(exclude={"blanks"}, exclude_none=True)
    question = shapes.Question.model_validate(given | {"ring": ring, "task": text})
    return start_run(request, question, key)
