"""Spend by month, member, Ring and model, against the caps."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from rings.access import open_team, visitor_of
from tournaments.models import Usage
from tournaments.scheduler.usage import cap_reached, this_month

MONTHS_SHOWN = 24
_SUMS = {
    "n": Sum("calls", default=0),
    "unpriced": Sum("unpriced_calls", default=0),
    "estimated": Sum("estimated_calls", default=0),
    "cautious": Sum("cautious_calls", default=0),
    "words": Sum("tokens", default=0),
    "usd": Sum("cost", default=0),
    "cached": Sum("cached_tokens", default=0),
    "spared": Sum("saved", default=0),
}


def draw_usage(request: HttpRequest, team_id: int) -> HttpResponse:
    me = open_team(visitor_of(request), team_id)
    ledger = me.team.usage_set.all()
    months = _make_table(ledger, "month", "-month")[:MONTHS_SHOWN]
    by_name = {f"{row['name']:%Y-%m}": row["name"] for row in months}
    month = by_name.get(request.GET.get("month", ""), this_month())
    spent = ledger.filter(month=month)
    names = {user.email: str(user) for user in me.team.members.all()} | {"": "Commands"}
    members = [
        row | {"name": names.get(row["name"], row["name"])} for row in _make_table(spent, "member")
    ]
    shown = {
        "me": me,
        "team": me.team,
        "month": month,
        "current": month == this_month(),
        "total": spent.aggregate(**_SUMS),
        "capped": cap_reached(team_id),
        "tables": {
            "Member": members,
            "Ring": _make_table(spent, "ring"),
            "Model": _make_table(spent, "model"),
        },
        "months": months,
    }
    return render(request, "team/usage.html", shown)


def _make_table(ledger: QuerySet[Usage], by: str, order: str = "-usd") -> list[dict[str, Any]]:
    rows = list(ledger.values(by).annotate(**_SUMS).order_by(order, "-n"))
    most = max((row["usd"] for row in rows), default=0)
    return [{**row, "name": row[by], "share": row["usd"] / most if most else 0} for row in rows]
