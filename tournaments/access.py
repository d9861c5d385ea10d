"""The one check of access to a run, for pages, sockets, exports and admin, and who is blind."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from rings.access import Visitor
from rings.models import Membership, User
from rings.security.tokens import digest
from tournaments.kinds.registry import kind_of
from tournaments.models import Participant, Run
from tournaments.scheduler import family

Right = Literal["sits", "reads_all", "steers", "rules", "owns", "reads_trails"]
_SHOWN_WITH = ("task", "owner", "team")
_REFUSALS = {
    "sits": "You have no seat in this run.",
    "reads_all": "This is for the team, and for those with a seat only once the run has ended.",
    "reads_trails": "You have a seat, so trails open to you when the run ends.",
    "steers": "Only the run's owner or an admin of the team can do this.",
    "rules": "Only the run's owner or an admin can rule, and with a seat only once it has stopped.",
    "owns": "Only the run's owner or an admin of the team can do this.",
}


@dataclass(frozen=True)
class Access:
    """What one visitor may see of a run, and do to it."""

    run: Run
    address: str
    member: Membership | None = None
    person: Participant | None = None
    invited: frozenset[str] = frozenset()  # their seats anywhere in the run's family
    blind: bool = False

    @property
    def sits(self) -> bool:
        return self.person is not None

    @property
    def reads_all(self) -> bool:
        """The record, the comments, and whatever else could name an author."""
        return self.member is not None and not self.blind

    @property
    def reads_trails(self) -> bool:
        return not self.blind

    @property
    def owns(self) -> bool:
        member = self.member
        return member is not None and (member.is_admin or member.user_id == self.run.owner_id)

    @property
    def steers(self) -> bool:
        """Runs from the terminal have no owner, so they are everyone's to look after."""
        return self.owns or (self.member is not None and self.run.owner_id is None)

    @property
    def files_at(self) -> str:
        """A share link shows what is cited, and not the files."""
        return reverse("file", args=[self.run.code]) if self.member or self.invited else ""

    @property
    def rules(self) -> bool:
        return self.steers and self.reads_all

    @property
    def user(self) -> User:
        assert self.member
        return self.member.user


def open_run(visitor: Visitor, code: str, right: Right | None = None) -> Access:
    run = get_object_or_404(Run.objects.select_related(*_SHOWN_WITH), code=code)
    return admit(visitor, run, right)


def admit(visitor: Visitor, run: Run, right: Right | None = None) -> Access:
    access = _access(visitor, run)
    if not (access.member or access.invited):
        raise Http404
    if access.blind and not (access.sits or kind_of(run).leads):
        raise PermissionDenied("You have a seat elsewhere in this run, so this opens when it ends.")
    if right and not getattr(access, right):
        raise PermissionDenied(_REFUSALS[right])
    return access


def open_runs(visitor: Visitor, runs: QuerySet[Run]) -> list[Access]:
    """Those of them that are open to this visitor."""
    found = (_access(visitor, run) for run in runs.select_related(*_SHOWN_WITH))
    return [access for access in found if access.member or access.invited]


def _access(visitor: Visitor, run: Run) -> Access:
    root = family.root_of(run)
    seats = list(seats_of(visitor).filter(run__in=[run.pk, root.pk])) if root.people else []
    people = [seat for seat in seats if seat.run_id == run.pk and not kind_of(run).leads]
    # One browser can hold two seats. The link spent last says who is at it.
    held = [link.expert_id for link in visitor.links] if people else []
    people.sort(
        key=lambda each: held.index(each.expert_id) if each.expert_id in held else len(held)
    )
    for person in people:
        person.run = run
    member = visitor.memberships.get(run.team_id)
    own, blind = next(iter(people), None), bool(seats) and not root.ended
    return Access(run, run.get_absolute_url(), member, own, frozenset(s.seat for s in seats), blind)


def open_share(token: str) -> Access:
    shared = Run.objects.filter(
        team__allow_shares=True, shares__user__is_active=True, shares__digest=digest(token)
    )
    return Access(get_object_or_404(shared.exclude(ended_at=None)), reverse("shared", args=[token]))


def seats_of(visitor: Visitor) -> QuerySet[Participant]:
    theirs = Q(expert__in=visitor.experts)
    for link in visitor.links:
        if link.only_run:
            within = Q(run__code=link.only_run) | Q(run__root__code=link.only_run)
            theirs |= Q(expert=link.expert_id) & within
    return Participant.objects.filter(theirs)


def audited_runs(visitor: Visitor) -> QuerySet[Run]:
    """Those whose every prompt and reply this admin may read."""
    assert visitor.user
    # A site admin can be a guest of a team that they are not in.
    invited = Participant.objects.filter(expert__email=visitor.user.email.lower())
    seated = (seats_of(visitor) | invited).filter(run__ended_at=None)
    runs = Run.objects.filter(team__in=visitor.user.administered())
    return runs.exclude(pk__in=seated.values("run")).exclude(root__in=seated.values("run"))
