from __future__ import annotations

import re
from statistics import mode
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from rings.access import Visitor, experts_too, membership_of, visitor_of
from rings.models import Membership
from rings.text import storable
from tournaments.access import seats_of
from tournaments.models import Comment, Participant, Ruling, Run, title_of
from tournaments.people.awaited import awaited_of
from tournaments.reports.briefs.wording import flatten, name_solution
from tournaments.reports.shape import Written
from tournaments.scheduler.stored_runs import unpack
from verdion_site.pages import home_filters
from verdion_site.pages.team.imports import list_imports

PAGE = 20
NEEDS_SHOWN = 5
IMPORTS_SHOWN = 5
_SEARCH_WORDS = 12
# What is typed may have other quotation marks and apostrophes than what was written.
_BREAKS = re.compile(r"[\s\"'‘’‚“”„«»]+")
_PUNCTUATION = ".,;:!?()[]…¿¡"


@experts_too
def draw_home(request: HttpRequest) -> HttpResponse:
    visitor = visitor_of(request)
    if visitor.links and not visitor.memberships:
        return redirect("inbox")
    me = membership_of(request)
    team = me.team
    keyless = team.ring_set.exclude(seats__neuron__kind="model")
    filters = home_filters.offer_filters(team, request.GET)
    welcome = {
        "filters": filters,
        "imports": list_imports(team)[:IMPORTS_SHOWN],
        "me": me,
        "starter": keyless.exclude(example="").order_by("pk").first(),
        "has_model": team.neuron_set.filter(kind="model").exists(),
        "has_runs": team.run_set.exists(),
    }
    return render(request, "home/home.html", list_runs(visitor, me, request.GET) | welcome)


def list_runs(visitor: Visitor, me: Membership, query: QueryDict) -> dict[str, Any]:
    """Runs are picked by their ids, and only those on show are read."""
    seats, runs = seats_of(visitor), me.team.run_set.filter(parent=None).order_by("-pk")
    my_turn = set(awaited_of(seats).values_list("family", flat=True))
    # Runs from the terminal have no owner, so they are everyone's to look after.
    mine = Q(owner=me.user_id) | Q(owner=None)
    if me.is_admin:
        mine |= ~Q(owner__in=me.team.members.all())
    stuck = Q(status="paused") | Q(result__in=["rejection", "refusal"], settlement=None)
    needing = runs.filter(Q(pk__in=my_turn) | mine & stuck)
    if my_turn:
        needing = needing.alias(my_turn=Q(pk__in=my_turn)).order_by("-my_turn", "-pk")
    search, only_needs = query.get("q", "").strip(), "needs" in query
    wanted = home_filters.read_filters(query)
    found = (needing if only_needs else runs).filter(wanted).values_list("pk", flat=True)
    # A search reads every task, so it is not done a second time for the count.
    ids = list(_search(found, search, me, seats)) if search else found
    page: Any = Paginator(ids, PAGE).get_page(query.get("page"))
    first_view = page.number == 1 and not (search or only_needs or wanted)
    needs = list(needing.values_list("pk", flat=True)[:NEEDS_SHOWN]) if first_view else []
    shown = (
        Run.objects.select_related("settlement", "owner")
        .defer("outcome", "facts", "lineup", "panels", "frozen_spec", "answer", "subject", "reply")
        .defer("words")
        .annotate(opening=Left("task__text", 400), said=Left("answer", 2000))
        .annotate(form=F("task__answer_form"), crux=F("facts__map__crux"))
        .annotate(option=F("facts__ranking__0__name"), conclusions=F("facts__conclusions"))
        .in_bulk([*page, *needs])
    )
    for run in shown.values():
        vars(run)["line"] = _sum_up(run)
    page.object_list = [shown[pk] for pk in page if pk in shown]
    return {
        "page": page,
        "search": search,
        "only_needs": only_needs,
        "filtered": bool(wanted),
        "first_view": first_view,
        "query": query,
        "my_turn": my_turn,
        "needs": [shown[pk] for pk in needs if pk in shown],
        "needs_count": needing.count() if first_view else 0,
    }


def _sum_up(run: Any) -> str:
    """Words a result as its brief does, from the few columns that a list can afford."""
    if run.kind == "convergence":
        if not (run.result in ("converged", "majority") and run.conclusions):
            return ""
        conclusions = unpack(run, {"all": run.conclusions})["all"]
        side = mode(each["side"] for each in conclusions)
        return next(title_of(each["statement"]) for each in conclusions if each["side"] == side)
    if not (run.result and run.said):
        return flatten(str(run.crux)) if run.result and run.crux else ""
    if run.result == "consensus" and run.option:
        return str(run.option)
    answer, _, text = run.said.partition("\n")
    return name_solution(Written(answer=answer or None, text=text), run.form)


def _search(
    runs: QuerySet[Run, int], search: str, me: Membership, seats: QuerySet[Participant]
) -> QuerySet[Run, int]:
    # A hit in a comment would tell a blind judge what the comment says.
    comments = Comment.objects.filter(run__team=me.team_id).exclude(
        run__in=seats.filter(run__ended_at=None).values("run")
    )
    rulings = Ruling.objects.filter(run__team=me.team_id, run__ended_at__isnull=False)
    words = [word for word in _BREAKS.split(storable(search)) if word]
    for typed in (word[:200] for word in words[:_SEARCH_WORDS]):
        word = typed.strip(_PUNCTUATION) or typed
        runs = runs.filter(
            _holds("title", word)
            | _holds("task__text", word)
            | _holds("task__criteria", word)
            | _holds("answer", word)
            | Q(words__contains=word.casefold())
            | _holds("settlement__note", word)
            | Q(pk__in=rulings.filter(_holds("said__note", word)).values("run"))
            | _holds("ring_name", word)
            | Q(pk__in=comments.filter(_holds("text", word)).values("run"))
            | Q(code=word)
            | Q(ref=typed)
        )
    return runs


def _holds(field: str, word: str) -> Q:
    """In SQLite `icontains` is the quicker, but knows the letter case of ASCII alone."""
    if word.isascii() and not settings.POSTGRES:
        return Q(**{f"{field}__icontains": word})
    return Q(**{f"{field}__iregex": re.escape(word)})
