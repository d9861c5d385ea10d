"""How the rules ask for replies, a wave at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tournaments.protocol.history import Missing, View
from tournaments.protocol.replies import Gap, Reply
from tournaments.protocol.wants import Want

Source = Callable[[Want], Reply | None]


class Waiting(Exception):
    """The replies go no further than this."""


class Ledger:
    """Looks replies up, and keeps the list of those still wanted."""

    def __init__(self, source: Source, view: View) -> None:
        self.source, self.view = source, view
        self.wanted: list[Want] = []

    def wave(self, wants: Sequence[Want]) -> list[Reply] | None:
        """All of the replies or none, so that the order of arrival cannot matter."""
        replies = [self.source(want) for want in wants]
        present = [reply for reply in replies if reply is not None]
        if len(present) < len(wants):
            self.wanted += [w for w, reply in zip(wants, replies, strict=True) if reply is None]
            return None
        for want, reply in zip(wants, present, strict=True):
            if isinstance(reply, Gap) and reply.gap != "declined":
                self.note(want, reply)
        return present

    def insist(self, wants: Sequence[Want]) -> list[Reply]:
        """As `wave`, where nothing else can go on meanwhile."""
        replies = self.wave(wants)
        if replies is None:
            raise Waiting
        return replies

    def note(self, want: Want, gap: Gap) -> None:
        what = (want.seat, want.work, gap.gap, gap.cause)
        for known in self.view.gaps:
            if (known.neuron, known.work, known.kind, known.cause) == what:
                known.count += 1
                return
        self.view.gaps.append(Missing(*what))
