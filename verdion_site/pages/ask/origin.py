"""What the Ask page starts from: nothing, a run to follow up or to ask again, or a saved task."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.http import Http404, HttpRequest, QueryDict

from rings.access import team_of, visitor_of
from rings.errors import BadInput
from rings.models import Team
from rings.security.tokens import digest
from rings.text import id_in, storable
from tournaments.access import open_run
from tournaments.intake import earlier_reviews, follow_ups
from tournaments.models import Run, SavedTask, Task
from tournaments.saved_tasks import blanks, library
from tournaments.scheduler import family
from verdion_site.pages.run.parts import thread

_OF_ROWS = ("calibration", "evaluation")
BLANK_FIELD = "blank-"


@dataclass
class Origin:
    team: Team
    carried: dict[str, str] = field(default_factory=dict)  # the form's hidden field for it
    ring_name: str = ""
    initial: dict[str, Any] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    options: Sequence[str] = ()
    earlier: Run | None = None
    again: Run | None = None
    saved: SavedTask | None = None

    @property
    def key(self) -> str:
        """Names the browser's draft, which must not bring back a saved task's old wording."""
        version = digest(str(self.initial))[:8] if self.saved else ""
        return "".join(f"{name}/{value}/" for name, value in self.carried.items()) + version

    @property
    def follows_up(self) -> Run | None:
        return follow_ups.before(self.again) if self.again else self.earlier

    @property
    def earlier_review(self) -> Run | None:
        return self.again if self.again and earlier_reviews.has_table(self.again) else None

    def context(self) -> dict[str, Any]:
        if self.earlier:
            return follow_ups.inherited(self.earlier)
        return follow_ups.thread_in(self.again.task) if self.again else {}

    def blanks(self, data: QueryDict) -> dict[str, str]:
        """A form keeps its blanks, since the saved task may have changed or gone meanwhile."""
        posted = {
            storable(name.removeprefix(BLANK_FIELD)): storable(str(value)).replace("\r\n", "\n")
            for name, value in data.items()
            if name.startswith(BLANK_FIELD)
        }
        return posted or dict.fromkeys(library.blanks_of(self.saved) if self.saved else [], "")

    def shown(self, data: QueryDict) -> dict[str, Any]:
        """Gives the context of `ask/_origin.html`."""
        context = {}
        with suppress(BadInput):  # The forecast says why this run cannot be followed up.
            context = self.context()
        return {
            "origin": self,
            "thread": thread.list_earlier(context, self.follows_up),
            "blanks": self.blanks(data).items(),
            "saved_tasks": [] if self.carried else self.team.savedtask_set.only("name", "team")[:5],
        }

    def length(self, data: QueryDict) -> int:
        """Measures what the neurons get besides the form's task."""
        return sum(
            len(str(each)) for each in [*self.context().values(), *self.blanks(data).values()]
        )

    def complete(self, task: Task, data: QueryDict) -> None:
        """Gives the task what the form does not hold."""
        task.context = self.context()
        if "saved" in self.carried:
            values = self.blanks(data)
            task.text = blanks.filled(task.text, values)
            task.criteria = blanks.filled(task.criteria, values)
        if self.again:
            was = self.again.task
            names = dict(zip(was.options, was.option_names, strict=False))
            task.option_names = [
                name or names.get(text.strip(), "")
                for text, name in zip(task.options, task.option_names, strict=True)
            ]


def read_origin(request: HttpRequest) -> Origin:
    given = request.GET.dict() | request.POST.dict()
    if code := given.get("follows"):
        return _follow_up(open_run(visitor_of(request), code, "reads_all").run)
    if code := given.get("again"):
        return _ask_again(open_run(visitor_of(request), code, "reads_all").run)
    team = team_of(request)
    if not (number := given.get("saved")):
        return Origin(team)
    saved = team.savedtask_set.filter(pk=id_in(number)).first()
    if not (saved or request.POST):
        raise Http404
    return _open_saved(saved) if saved else Origin(team, {"saved": number})


def _follow_up(run: Run) -> Origin:
    """A follow-up drops the check, which a right answer to another question would fail."""
    initial = {"criteria": run.task.criteria, "depth": run.depth}
    return Origin(
        run.team, {"follows": run.code}, run.name_now, initial, _list_files(run), earlier=run
    )


def _ask_again(opened: Run) -> Origin:
    """A step of a flow stands for the whole, and a row of a file for itself."""
    run = opened.breaks or opened
    root = family.root_of(run)
    run = run if root.kind in _OF_ROWS else root
    task = run.task
    initial = {name: getattr(task, name) for name in library.OF_THE_TASK} | task.check_as_asked()
    initial["text"] = "\n\n".join([task.text, *task.context.get("clarifications", [])])
    initial |= {"depth": run.depth, "use_memory": "memory" in task.context}
    if run.kind == "convergence":
        initial |= _read_test(run)
    carried = {"again": opened.code}
    return Origin(
        run.team, carried, run.name_now, initial, _list_files(run), task.options, again=run
    )


def _read_test(run: Run) -> dict[str, Any]:
    spec = run.frozen_spec
    others = {each["panel"] for each in spec["runs"]} - {run.ring_name}
    return {
        "runs": "adaptive" if spec["adaptive"] else str(len(spec["runs"])),
        "others": [key for key, each in run.team.askables().items() if each.name in others],
        "alone": any(each["kind"] == "solo" for each in spec["runs"]),
        "expects": spec["expects"],
    }


def _open_saved(saved: SavedTask) -> Origin:
    initial = {"text": saved.text, **saved.settings}
    ring_name = saved.asked.name if saved.asked else ""
    return Origin(saved.team, {"saved": str(saved.pk)}, ring_name, initial, saved=saved)


def _list_files(run: Run) -> list[str]:
    return [file["id"] for file in run.task.files]
