"""The e-mails to people in runs: one for each batch of new work, one reminder, and the outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.timesince import timeuntil

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from rings.letters import Paragraph, post, quote
from rings.models import Expert, Letter, User
from rings.security import rates
from tournaments.models import Assignment, Event, News, Participant, Run
from tournaments.notices import channel_news
from tournaments.people.awaited import awaited_of
from tournaments.people.contribution import contribution
from tournaments.protocol.replies import clip
from tournaments.reports import sentences
from tournaments.reports.briefs.messages import word_letter
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.outsiders import withhold
from tournaments.reports.report import read_report
from tournaments.scheduler import family, queue
from tournaments.scheduler.advance import change
from tournaments.scheduler.family import acting_on
from tournaments.scheduler.stored_runs import view_of
from tournaments.work_kinds import word_for_people

# Someone who has just answered is still on the page, where the next ballot appears by itself.
STILL_THERE = timedelta(minutes=2)
# While an e-mail is unanswered, more work gathers for this long before another goes out.
GATHERING = timedelta(minutes=10)
_LISTED = 5
Told = Assignment.Told


class _Asked(NamedTuple):
    owed: Sequence[Assignment]
    headline: str
    told: int


def write_due_letters() -> None:
    if queue.has_any(Assignment.State.AWAITED):
        _ask_the_awaited()
    _close_the_ended()


def _ask_the_awaited() -> None:
    now = timezone.now()
    awaited = Assignment.objects.filter(state=Assignment.State.AWAITED)
    news = Q(told=Told.NOT_YET)
    halfway = Q(told=Told.ONCE, since__lt=now - (F("due_at") - now), run__status=Run.Status.RUNNING)
    for due, to_tell in (news, _news), (halfway, _reminder):
        waiting = awaited.filter(due, run__participants__seat=F("seat"))
        for expert in Expert.objects.filter(pk__in=waiting.values("run__participants__expert")):
            if to_tell(expert):  # Work can gather for minutes, with no lock on each tick.
                _write(expert, to_tell)


def _close_the_ended() -> None:
    unclosed = Participant.objects.filter(closed=False, run__ended_at__isnull=False)
    for person in unclosed.select_related("run"):
        with acting_on(person.run):
            if fresh := unclosed.filter(pk=person.pk).first():
                unclosed.filter(pk=person.pk).update(closed=True)
                _close(fresh)


def nudge(person: Participant, by: User) -> None:
    with acting_on(person.run):
        if not person.expert or not (owed := list(person.owed())):
            raise BadInput(f"The run is no longer waiting for {person}.")
        rates.NUDGES.spend(person.expert_id)
        Event.objects.create(run=person.run, user=by, action="nudged", detail=person.seat)
        _ask(person.expert, owed, f"{by} is waiting for you", Told.ONCE)


def tell_of_extension(person: Participant, by: User) -> None:
    if person.expert:
        _ask(person.expert, list(person.owed()), f"{by} has given you more time", Told.ONCE)


def is_stale(letter: Letter) -> bool:
    """Whether it asks for work that, while the mail server was busy, ceased to be wanted."""
    if not (letter.expert and letter.asks):
        return False
    codes = awaited_of(letter.expert.participant_set.all()).values_list("run__code", flat=True)
    paths = {path for code in codes for path in (reverse("run", args=[code]), reverse("inbox"))}
    return letter.path not in paths


def _owed(expert: Expert) -> list[Assignment]:
    owed = awaited_of(expert.participant_set.all()).defer("brief")
    return list(owed.order_by("due_at"))


def _write(expert: Expert, to_tell: Callable[[Expert], _Asked | None]) -> None:
    with writing(locks.team(expert.team_id)):
        fresh = Expert.objects.filter(pk=expert.pk).first()
        if fresh and (asked := to_tell(fresh)):
            with writing(*(locks.family(each.family) for each in asked.owed)):
                _ask(fresh, *asked)


def _news(expert: Expert) -> _Asked | None:
    now, owed = timezone.now(), _owed(expert)
    news = [each for each in owed if each.told == Told.NOT_YET]
    gathering = len(news) < len(owed) and expert.told_at and expert.told_at > now - GATHERING
    present = expert.answered_at and expert.answered_at > now - STILL_THERE
    if not news or gathering or present:
        return None
    return _Asked(news, f"{_asker(news[0].run)} asks for your view", Told.ONCE)


def _reminder(expert: Expert) -> _Asked | None:
    just_told = expert.told_at and expert.told_at > timezone.now() - GATHERING
    if not just_told and (owed := [each for each in _owed(expert) if each.told == Told.ONCE]):
        return _Asked(owed, "Reminder", Told.REMINDED)
    return None


def _ask(expert: Expert, owed: Sequence[Assignment], headline: str, told: int) -> None:
    by_run: dict[int, list[Assignment]] = {}
    for each in owed:
        by_run.setdefault(each.run_id, []).append(each)
    first, several = owed[0].run, len(by_run) > 1
    more = len(by_run) - _LISTED
    letter = post(
        expert.email,
        f"{headline}: {f'{len(by_run)} questions' if several else first.task.title}",
        *(said for work in [*by_run.values()][:_LISTED] for said in _request(work, several)),
        f"And {more:,} more." if more > 0 else None,
        "The others who take part may be AI models, programs or people, and nobody who judges "
        "sees who wrote what. You need no account, and you can decline.",
        button="Open your inbox" if several else "Open the task",
        asks=True,
        expert=expert,
        path=reverse("inbox") if several else first.get_absolute_url(),
    )
    Assignment.objects.filter(pk__in=[each.pk for each in owed], told__lt=told).update(told=told)
    Expert.objects.filter(pk=expert.pk).update(told_at=timezone.now())
    expert.participant_set.filter(run__in=by_run).update(letter=letter)
    for run in {each.family: each.run for each in owed}.values():
        channel_news.owe(family.root_of(run), News.Event.WAIT)
    change(first)


def _request(work: Sequence[Assignment], briefly: bool) -> Iterator[Paragraph]:
    run, due_at = work[0].run, min(each.due_at for each in work)
    asker = f"{run.owner.signature} of the team" if run.owner else "The team"
    yield f"{asker} “{run.team}” asks you {word_for_people(work[0].key).asks}:"
    yield quote(run.task.title if briefly else clip(run.task.text.strip(), 600))
    if run.subject.get("note") and not briefly:
        yield from ("They add:", quote(clip(run.subject["note"], 600)))
    # Rounded up to the minute, or a fresh 24 hours would read as 23.
    left = timeuntil(due_at + timedelta(minutes=1), depth=1).replace("\xa0", " ")
    yield f"Please reply by {sentences.deadline(due_at)}, in about {left}."


def _asker(run: Run) -> str:
    return str(run.owner or run.team)


def _close(person: Participant) -> None:
    run = person.run
    parts = Participant.objects.filter(run__in=family.members(run), seat=person.seat)
    theirs = [
        said
        for part in parts.filter(run__kind="tournament")[:_LISTED]
        for said in contribution(view_of(part.run), person.seat)
    ]
    mailed = parts.exclude(letter=None).exists()
    if not person.expert or person.attendance == "declined" or not (mailed or theirs):
        return
    finished = run.status == Run.Status.FINISHED
    outcome: list[Paragraph] = ["The run was cancelled, so nothing more is needed from you."]
    if finished:
        outcome = [*word_letter(write_brief(withhold(read_report(run), sees_files=True)))]
    post(
        person.expert.email,
        f"{'The outcome' if finished else 'Cancelled'}: {run.task.title}",
        f"{_asker(run)} had asked you about this question:",
        quote(run.task.title),
        *outcome,
        " ".join([*theirs, "Thank you."]) if theirs else None,
        button="See how it went",
        expert=person.expert,
        path=run.get_absolute_url(),
    )
