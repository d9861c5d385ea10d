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
        self.waves = 0

    def look_up(self, wants: Sequence[Want]) -> list[Reply | None]:
        """Give the replies that are in. Nothing may be decided until all of them are."""
        replies = [self.source(want) for want in wants]
        given = list(zip(wants, replies, strict=True))
        if any(reply is None for reply in replies):
            self.wanted += [want for want, reply in given if reply is None]
            return replies
        for want, reply in given:
            if isinstance(reply, Gap) and not declined(reply):
                self.note(want, reply)
        # A neuron declines at once, so nobody waits for that.
        self.waves += not all(map(declined, replies))
        return replies

    def wave(self, wants: Sequence[Want]) -> list[Reply] | None:
        """Give all of the replies or none, so that the order of arrival cannot matter."""
        present = [reply for reply in self.look_up(wants) if reply is not None]
        return present if len(present) == len(wants) else None

    def insist(self, wants: Sequence[Want]) -> list[Reply]:
        """Give all of the replies, where nothing else can go on without them."""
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


def declined(reply: Reply | None) -> bool:
    return isinstance(reply, Gap) and reply.gap == "declined"
