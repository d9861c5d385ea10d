"""What a notice says.

Anyone may read a channel: someone with a seat, or someone outside the team. So until a run has
ended, a notice has none of its solutions, names nobody, and quotes no provider's error.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.urls import reverse

from tournaments.models import Assignment, Channel, News, Notice, Run
from tournaments.reports import sentences
from tournaments.reports.briefs.messages import word_notice
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.outsiders import withhold
from tournaments.reports.report import read_report

# With this many, the longest notice fits Discord's 2,000 characters.
_LISTED = 4
_AWAITED = Assignment.objects.filter(state=Assignment.State.AWAITED)


@dataclass(frozen=True)
class Item:
    """`headline` and `link` are Verdion's own words. `lines` may hold anyone's."""

    headline: str
    link: str
    path: str
    lines: list[str] = field(default_factory=list)


def items_of(notice: Notice) -> list[Item]:
    """Empty if nothing in it is true any longer."""
    channel, news = notice.channel, notice.news_set.all()
    if notice.is_test:
        words = f"Notices about the runs of the team “{channel.team}” will come here."
        return [Item("A test from Verdion", "Open Verdion", _home(channel), [words])]
    if not channel.active:
        return []

    def runs(event: str) -> QuerySet[Run]:
        return Run.objects.filter(pk__in=news.filter(event=event).values("run"))

    awaits = Exists(_AWAITED.filter(family=OuterRef("pk")))
    waiting = runs(News.Event.WAIT).filter(awaits, status=Run.Status.RUNNING)
    paused = runs(News.Event.PAUSE).filter(status=Run.Status.PAUSED)
    ended = runs(News.Event.RESULT).filter(status=Run.Status.FINISHED)  # A ruling may reopen one.
    if news.filter(of_batch=True).exists():
        return _counted("Rows of a batch", channel, waiting, paused, ended)
    listed = [
        run for some in (waiting, paused, ended) for run in some.order_by("pk")[: _LISTED + 1]
    ]
    items = [_item(run, channel, in_full=len(listed) == 1) for run in listed[:_LISTED]]
    if len(listed) > _LISTED:
        rest = ~Q(pk__in=[run.pk for run in listed[:_LISTED]])
        items += _counted("More runs", channel, *(s.filter(rest) for s in (waiting, paused, ended)))
    return items


def _item(run: Run, channel: Channel, in_full: bool) -> Item:
    lines = [f"Asked of {run.ring_name}"]
    if channel.with_text:
        lines[0] += f": {run.short_title}"
    if run.status == Run.Status.PAUSED:
        headline = "A run has paused"
        lines.append(f"{run.get_pause_display()}.")
    elif not run.ended:
        awaited = _AWAITED.filter(family=run.pk)
        is_ballot = awaited.filter(work="judge").exists()
        headline = "A ballot waits" if is_ballot else "A run waits for a person"
        if due := awaited.aggregate(at=Min("due_at"))["at"]:
            lines.append(f"It is due by {sentences.deadline(due)}.")
    else:
        headline = _result(run.result)
        if channel.with_text and in_full:
            lines += _outcome(run)
    return Item(headline, "Open the run", run.get_absolute_url(), lines)


def _outcome(run: Run) -> list[str]:
    brief = write_brief(withhold(read_report(run), sees_files=False))
    return [*word_notice(brief), *filter(None, [run.depth_note])]


def _counted(
    headline: str,
    channel: Channel,
    waiting: QuerySet[Run],
    paused: QuerySet[Run],
    ended: QuerySet[Run],
) -> list[Item]:
    counts = {"Waiting for a person": waiting.count(), "Paused": paused.count()}
    for result, number in ended.values_list("result").annotate(Count("pk")).order_by("result"):
        counts[_result(result)] = number
    said = ". ".join(f"{what}: {number:,}" for what, number in counts.items() if number)
    return [Item(headline, "See the runs", _home(channel), [f"{said}."])] if said else []


def _result(result: str) -> str:
    return "No Consensus" if result == "rejection" else result.capitalize() or "Finished"


def _home(channel: Channel) -> str:
    return f"{reverse('home')}?team={channel.team_id}"
