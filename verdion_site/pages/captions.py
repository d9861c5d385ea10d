"""Filters that choose a line's words from one object, so that no template has to."""

from __future__ import annotations

from typing import Any

from django import template
from django.template.defaultfilters import truncatechars
from django.utils.html import format_html

from judging.estimates import Estimate
from rings.models import Letter
from tournaments.models import Channel, Delivery, Notice, title_of
from tournaments.reports.sentences import count, money
from tournaments.reports.shape import Position
from verdion_site.pages.tags import moment

register = template.Library()


@register.filter
def describe_letter(letter: Letter | None) -> str:
    if not letter:
        return "Not e-mailed yet"
    if letter.state == "sent":
        return format_html("E-mailed {}", moment(letter.due_at))
    retried = letter.cause and not letter.undelivered
    state = "Will try the e-mail again" if retried else letter.get_state_display()
    said = f"{state}. {letter.cause}" if letter.cause else state
    if letter.undelivered or letter.cause:
        return format_html('<span class="fault">{}</span>', said)
    return said


@register.filter
def describe_sending(message: Delivery | Notice) -> str:
    state, when = message.get_state_display(), moment(message.due_at)
    if message.state == "owed":
        if not message.cause:
            return state
        state = "Will try again"
    return format_html("{} {}{}", state, when, f". {message.cause}" if message.cause else "")


@register.filter
def describe_channel(channel: Channel) -> str:
    news = {
        "results": channel.results,
        "pauses": channel.pauses,
        "ballots that wait": channel.waits,
    }
    said = [name for name, wanted in news.items() if wanted]
    if not said:
        said.append("turned off")
    elif not channel.with_text:
        said.append("no questions or answers")
    return " · ".join([channel.service, *said])


@register.filter
def describe_work(estimate: Estimate | None) -> str:
    """Gives the calls and the cost in short, from drafts that agree to drafts that do not."""
    if not estimate:
        return ""
    ends = estimate.agreeing, estimate.differing
    calls = " to ".join(f"{n:,}" for n in sorted({each.calls for each in ends}))
    cost = " to ".join(dict.fromkeys(map(money, sorted(each.cost for each in ends))))
    return f"About {calls} calls, {cost}" if estimate.differing.cost else f"About {calls} calls"


@register.filter
def describe_holders(entry: dict[str, Any]) -> str:
    if holders := entry["position"].holders:
        return f"Held by {', '.join(holders)}"
    return f"By {entry['solution'].author}, who has moved on"


@register.filter
def describe_dissent(case: Position) -> str:
    said = (
        "Failed the check" if case.check == "failed" else "",
        f"By {case.author}",
        count(len(case.rounds_won), "win"),
        f"held by {', '.join(case.holders)}" if case.holders else "given up",
    )
    return " · ".join(filter(None, said))


@register.filter
def describe_miss(row: dict[str, Any]) -> str:
    """Says how an evaluation's row went wrong."""
    if counts := row["score"].get("counts"):
        return f"Confirmed or upheld {counts[0]['found']} of {row['score']['expected']} expected"
    if not row["cells"].get("expected_check"):
        shown = row["cells"].get("expected_shown") or row["cells"].get("expected", "")
        expected = f"Expected {truncatechars(shown, 80)}"
        got = row["said"] and truncatechars(title_of(row["said"]), 80)
        return f"{expected}, and got {got}" if got else expected
    if row["score"].get("ring") is False:
        return "Failed the hidden check"
    return "The sandbox could not run the hidden check on it" if row["said"] else "No Consensus"
