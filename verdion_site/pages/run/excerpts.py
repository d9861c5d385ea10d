"""What a template gets of a run, for any viewer but a member who may read it all.

These are lists of what is shown, so a new field stays hidden until it is named here.
"""

from __future__ import annotations

from typing import Any

from tournaments.models import Run, Task

_OUTLINE = (
    *("code", "get_absolute_url", "kind", "ring_name", "depth", "depth_note", "started_at"),
    *("short_title", "status", "stage", "standing", "result", "ended", "pause"),
    *("ring_id", "parent_id", "breaks_id", "team_id"),
)
_WHO_ASKED = ("team", "owner")
_FOR_THE_TEAM = (
    *("cause", "get_pause_display", "budget_usd", "budget_calls"),
    *("calls", "unpriced_calls", "estimated_calls", "cautious_calls", "cost", "saved"),
    *("input_tokens", "output_tokens", "cached_tokens"),
)
_TASK = (
    *("title", "text", "criteria", "answer_form", "options", "files", "noted_files"),
    *("tolerance", "hide_check"),
)
# What a tie-break, a pair or a file's run puts before its judges.
_PUT_TO_JUDGES = (
    *("note", "crux", "disputed", "unsettled", "pattern", "noun", "blind"),
    *("a", "b", "rows"),
)


class Excerpt:
    """An object that has only the named attributes of another, and those given in their place."""

    def __init__(self, whole: object, names: tuple[str, ...], **given: object) -> None:
        self._whole, self._names = whole, names
        vars(self).update(given)

    def __getattr__(self, name: str) -> Any:
        if name not in self._names:
            raise AttributeError(name)
        return getattr(self._whole, name)


def outline(run: Run, *further: str) -> Excerpt:
    """Gives enough of a run to link to it, and to say how it stands."""
    return Excerpt(run, (*_OUTLINE, *further))


def excerpt_run(run: Run, *, member: bool, invited: bool, replies: bool) -> Excerpt:
    """The seed is never given, since it would tell who drew which letter."""
    names: tuple[str, ...] = _OUTLINE
    names += _WHO_ASKED if member or invited else ()
    names += _FOR_THE_TEAM if member else ()
    names += ("reply",) if replies else ()
    subject = {key: said for key, said in run.subject.items() if replies or key in _PUT_TO_JUDGES}
    # A template calls these if it needs them.
    return Excerpt(
        run,
        names,
        subject=subject,
        task=lambda: _excerpt_task(run.task, memory=member or invited),
        spec=lambda: Excerpt(run.spec, ("wins", "rounds", "revision")),
        parent=lambda: run.parent and outline(run.parent),
    )


def _excerpt_task(task: Task, *, memory: bool) -> Excerpt:
    context = {key: given for key, given in task.context.items() if memory or key != "memory"}
    check_source = "" if task.hide_check else task.check_source
    return Excerpt(task, _TASK, context=context, check_source=check_source)
