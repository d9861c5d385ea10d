"""Saved tasks through the API: list them, and start a run from one."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest
from ninja import Header, Router
from pydantic import BaseModel, Field

from rings.errors import BadInput
from rings.models import Team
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

    @classmethod
    def of(cls, team: Team) -> Library:
        return cls(
            saved_tasks=[
                Saved(
                    name=each.name,
                    ring=each.asked.name if each.asked else None,
                    task=each.text,
                    blanks=library.blanks_of(each),
                )
                for each in team.savedtask_set.select_related("ring", "flow")
            ]
        )


class Filling(shapes.Budget):
    blanks: dict[str, str] = Field(default={}, description="A text for each blank, by its name.")
    ring: str | None = Field(default=None, description="In place of the saved one.")
    depth: Depth | None = Field(default=None, description="In place of the saved one.")
    files: list[str] = Field(default=[], description="The ids of uploaded files.")
    options: list[str] = []
    ref: str = Field(default="", max_length=1000)

    def question(self, team: Team, name: str) -> shapes.Question:
        saved = library.called(team, name)
        text, settings = library.filled_in(saved, self.blanks)
        if not (ring := self.ring or (saved.asked and saved.asked.name)):
            raise BadInput(f"“{saved}” has no Ring of its own. Name one as its `ring`.")
        given = settings | self.model_dump(exclude={"blanks"}, exclude_none=True)
        return shapes.Question.model_validate(given | {"ring": ring, "task": text})


@router.get("/saved-tasks", response={200: Library, 401: shapes.Fault})
def list_saved_tasks(request: HttpRequest) -> Library:
    return Library.of(member_of(request).team)


@router.post("/saved-tasks/{path:name}/runs", response=STARTED)
def start_saved_task(
    request: HttpRequest,
    name: str,
    filling: Filling | None = None,
    key: str | None = Header(None, alias="Idempotency-Key"),  # type: ignore[type-arg]
) -> Any:
    """Fills in its blanks, and then works as `POST /runs` does. The body is optional."""
    return start_run(request, (filling or Filling()).question(member_of(request).team, name), key)
