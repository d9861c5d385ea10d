"""Tell a run's owner that it needs them."""

from __future__ import annotations

from rings.letters import Paragraph, post, quote
from rings.models import Membership, User
from tournaments.models import Run
from tournaments.reports.briefs.messages import word_letter
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import read_report


def paused(run: Run, by: User | None) -> None:
    if not by or by != run.owner:
        why = f"{by} paused it." if by else f"{run.get_pause_display()}."
        _alert(run, "Paused", f"It has paused. {why}", quote(run.cause), button="Open the run")


def escalated(run: Run) -> None:
    if run.owner_id:  # Otherwise nobody is told, and the report need not be read.
        brief = word_letter(write_brief(read_report(run)))
        ways = "Its page lays out the disagreement, and the ways forward."
        _alert(run, "No Consensus", *brief, ways, button="See the disagreement")


def _alert(run: Run, headline: str, *body: Paragraph, button: str) -> None:
    # A run from the terminal has no owner, and the command tells whoever started it.
    if not run.owner_id:
        return
    team = Membership.objects.filter(team_id=run.team_id, user__is_active=True)
    for each in team.filter(user_id=run.owner_id) or team.filter(role=Membership.Role.OWNER):
        post(
            each.user.email,
            f"{headline}: {run.short_title}",
            f"A run of “{run.ring_name}” needs you.",
            quote(run.task.title),
            *body,
            button=button,
            path=run.get_absolute_url(),
        )
