"""Adding, changing and removing a team's channels."""

from __future__ import annotations

from rings.db import locks
from rings.db.transactions import writing
from rings.errors import BadInput
from tournaments.models import Channel
from tournaments.notices.channel_news import lock_of

MOST_CHANNELS = 20


def save_channel(channel: Channel) -> None:
    with writing(locks.team(channel.team_id)):
        others = Channel.objects.filter(team=channel.team_id).exclude(pk=channel.pk)
        if others.filter(name=channel.name).exists():
            raise BadInput(f"The team already has a channel called “{channel}”.")
        if others.count() >= MOST_CHANNELS:
            raise BadInput(f"A team may have up to {MOST_CHANNELS} channels. Remove one first.")
        channel.save()


def delete_channel(channel: Channel) -> None:
    with writing(locks.team(channel.team_id), lock_of(channel.pk)):
        channel.delete()
