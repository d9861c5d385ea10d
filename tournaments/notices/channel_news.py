"""Owe a team's channels the news of a run, and gather it into few enough notices."""

from __future__ import annotations

from datetime import timedelta

from django.db.models import Max, Min, Q
from django.utils import timezone

from rings.db import locks
from rings.db.transactions import writing
from tournaments.models import Channel, News, Notice, Run
from tournaments.models.notices import NOTICES_KEPT

# A channel gets one notice in this time. What happens meanwhile goes into the next.
QUIET = timedelta(minutes=1)
# The rows of a batch that goes on and on are counted up this often.
LONG_BATCH = timedelta(minutes=30)


def owe(root: Run, event: str) -> None:
    """Stored with the change that it tells of."""
    listening = Channel.objects.filter(team_id=root.team_id, active=True, **{event: True})
    # A calibration or an evaluation is one run, whose rows are its parts.
    of_batch = root.bulk and "rows" not in root.subject
    News.objects.bulk_create(
        News(channel_id=pk, run_id=root.pk, event=event, of_batch=of_batch)
        for pk in listening.values_list("pk", flat=True)
    )


def gather() -> None:
    waiting = News.objects.filter(notice=None)
    piles = waiting.values("channel", "channel__team", "of_batch").order_by("of_batch")
    for pile in piles.annotate(first=Min("at"), last=Max("at")):
        now, channel = timezone.now(), Channel.objects.filter(pk=pile["channel"])
        if pile["of_batch"] and pile["first"] > now - LONG_BATCH:
            rows = Run.objects.filter(team=pile["channel__team"], bulk=True, parent=None)
            going = rows.filter(status=Run.Status.RUNNING).exclude(subject__has_key="rows")
            if pile["last"] > now - QUIET or going.exists():
                continue
        recent = Q(state=Notice.State.OWED) | Q(due_at__gt=now - QUIET)
        busy = Notice.objects.filter(recent, channel=pile["channel"], is_test=False)
        if busy.exists():  # News can gather for an hour, with no lock on each tick.
            continue
        with writing(lock_of(pile["channel"])):
            if (found := channel.first()) and not busy.exists():
                mine = waiting.filter(channel=found, of_batch=pile["of_batch"])
                mine.update(notice=new_notice(found))


def new_notice(channel: Channel, **fields: object) -> Notice:
    with writing(lock_of(channel.pk)):
        past = channel.notice_set.exclude(state=Notice.State.OWED).order_by("-pk")
        channel.notice_set.filter(pk__in=[each.pk for each in past[NOTICES_KEPT - 1 :]]).delete()
        return channel.notice_set.create(**fields)


def lock_of(channel_id: int) -> locks.Lock:
    return locks.leaf(f"channel/{channel_id}")
