"""A judge who is blind tries every route and socket of the site, and is sent no author."""

import json
import re
from copy import deepcopy
from itertools import product

import pytest
from django.db import transaction
from django.db.models import Q
from django.urls import reverse

from judging import tasks
from judging.models import Call
from rings.experts import Invitee
from tests.support.driving import play
from tests.support.listening import first_message, next_after
from tests.support.panel import SEATS
from tests.support.reviewing import find, review, script
from tests.support.routes import ROUTES, SOCKETS
from tests.support.visitors import HTMX, Caller, Person, member
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.actions.comments import add_comment
from tournaments.actions.runs import cancel_run, pause_run
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Assignment, Participant, Run
from tournaments.scheduler import queue
from tournaments.scheduler.stored_runs import view_of
from verdion_site.urls import socket_routes

NAME = re.compile(rf"\b({'|'.join(SEATS)})\b")
WRITTEN = re.compile(r"Plan \d|The \w+ say \d")
# Who sits in the Ring is no secret, as long as nothing there tells of a solution.
SEAT_LIST = re.compile(r'(?s)id=\\?"ring\\?">.*?</section>|"seats": \[.*?\]')
JUDGE = [Invitee("ada@example.com", submits=False)]
# These parts of an address say nothing of a run.
UNRELATED = (
    *("token", "uidb64", "id", "content_type_id", "entry", "name", "model"),
    *("channel_id", "saved_id", "seat_id", "import_code"),
)


def after_a_revision(ring, panel, client):
    panel.on("revise", {"action": "revise", "text": "Plan 9"}, seats=["ann"])
    ada = Person(play(ring, guests=JUDGE), "ada", client)
    ada.vote()
    assert len(view_of(ada.run).solutions) == 5
    return ada


def with_a_combined_text(ring, panel, client):
    panel.on("combine", {"text": "Plan 4"})
    ada = Person(play(ring, guests=[Invitee("ada@example.com", judges=False)]), "ada", client)
    ada.client.post(ada.form(), {"text": "Plan 1b"}, headers=HTMX)
    while not view_of(ada.run).combining:
        tasks.work(next(iter(queue.openings())))
    return ada


def in_a_stacks_last_ring(ring, panel, client):
    run = play(make_flow("stack", flows_file(panel)), guests=JUDGE)
    Person(run.children.get(ended_at=None), "ada", client).send(decision="accept")
    return Person(run.children.get(ended_at=None), "ada", client)


def in_a_convergence_test(ring, panel, client):
    run = play(ring, guests=JUDGE, test=Plan("2"))
    return Person(run.children.filter(ended_at=None).first(), "ada", client)


def list_parts(root):
    """Every value that each part of an address can take in this run. A new part fails."""
    runs = Run.objects.filter(Q(pk=root.pk) | Q(root=root)).order_by("-pk")
    # Its latest part, its first, and itself.
    runs = {runs[0], *runs.reverse()[:2]}
    views = [view_of(run) for run in runs]
    matches = {match.kind: match.id for view in views for match in view.all_matches()}
    drafts = Assignment.objects.filter(run__in=runs, work="submit")
    return dict.fromkeys(UNRELATED, ("1",)) | {
        **dict.fromkeys(("code", "run"), tuple(run.code for run in runs)),
        "match_id": matches.values(),
        "solution_id": {id_ for view in views for id_ in view.solutions},
        "assignment_id": [drafts.earliest("pk").pk],
        "person_id": [Participant.objects.latest("pk").pk],
        "comment_id": [root.comments.get().pk],
        "object_id": {root.pk, Call.objects.earliest("pk").pk},
        "team_id": [root.team_id],
        "ring_id": [root.ring_id or 1],
        "app_label": ["tournaments"],
        "finding_id": ["f1"],
        "number": [1],
        "format": ["csv", "sarif", "docx"],
    }


def list_addresses(routes, parts, table=None):
    for name, wanted in routes.items():
        for values in product(*(parts[part] for part in wanted)):
            yield name, reverse(name, table, kwargs=dict(zip(wanted, values, strict=True)))


def fetch(client, method, path, **options):
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = getattr(client, method)(path, **options)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def draw_everything(root, client, caller):
    parts, sent = list_parts(root), {}
    about = {"follows": root.code, "again": root.code, "like": root.code}
    for name, path in list_addresses(ROUTES, parts):
        if name.startswith("api:"):
            response = fetch((caller or client), "get", path)
        else:
            query = about if name in ("ask", "forecast") else {}
            response = fetch(client, "get", path, data=query, headers=HTMX)
            if response.status_code == 405:
                response = fetch(client, "post", path, data=query, headers=HTMX)
        sent[path] = response.text
    for _, path in list_addresses(SOCKETS, parts, tuple(socket_routes)):
        sent[path] = first_message(path, client) or ""
    return sent


def find_authors(sent):
    """Gives the addresses that name a seat while they tell of the run or of what was written."""
    codes = [*Run.objects.values_list("code", flat=True)]
    return {
        path
        for path, text in sent.items()
        if WRITTEN.search(text) or any(code in path + text for code in codes)
        if NAME.search(SEAT_LIST.sub("", text))
        or any(re.search("Plan|say|holds", seats) for seats in SEAT_LIST.findall(text))
    }


@pytest.mark.parametrize(
    ("scene", "standing"),
    [
        (after_a_revision, "guest"),
        (after_a_revision, "site admin"),
        (with_a_combined_text, "site admin"),
        (in_a_stacks_last_ring, "site admin"),
        (in_a_convergence_test, "site admin"),
    ],
)
def test_no_page_or_socket_message_names_an_author(ring, panel, scene, standing):
    client = caller = None
    if standing == "site admin":
        client = member("ada", "owner")
        client.user.is_superuser = True
        client.user.save()
        caller = Caller(client).client
    ada = scene(ring, panel, client)
    root = ada.run.root or ada.run
    add_comment(root, member("ben").user, "Plan 3 is by dee")

    sent = draw_everything(root, ada.client, caller)
    live = f"/live/runs/{ada.run}/"
    news = json.loads(next_after(live, ada.client, lambda: pause_run(root)))
    sent[f"{live}news"] = json.dumps(news)
    # Once there is a combined text, the page shows no text at all.
    for path in f"/runs/{ada.run}/", live:
        assert 'id="race"' in sent[path].replace("\\", "")
        assert bool(WRITTEN.search(sent[path])) == (scene is not with_a_combined_text)
    assert find_authors(sent) == set()

    # The same search finds them once the run has ended.
    cancel_run(root)
    page = f"/runs/{ada.run}/"
    assert find_authors({page: ada.client.get(page).text}) == {page}


def test_an_examiner_is_sent_no_finder(ring, panel):
    script(panel, ann=[find("Plan 1 is risky")], bob=[find("Plan 1 is risky"), find("Plan 2 too")])
    ada = Person(review(ring, {}, guests=JUDGE), "ada", member("ada", "owner"))
    add_comment(ada.run, member("ben").user, "Plan 2 is by bob")
    sent = draw_everything(ada.run, ada.client, Caller(ada.client).client)
    assert "Plan 2 too" in sent[f"/runs/{ada.run}/desk/"]
    assert find_authors(sent) == set()


def test_a_template_gets_nothing_that_it_would_have_to_hide(ring, panel):
    ada = after_a_revision(ring, panel, member("ada", "owner"))
    shown = ada.client.get(f"/runs/{ada.run}/").context
    assert not NAME.search(repr([shown[name] for name in ("view", "race", "brackets")]))
    for name in "seed", "reply", "frozen_spec", "assignments", "comments":
        assert hasattr(ada.run, name) and not hasattr(shown["run"], name)
    assert not hasattr(shown["access"], "run") and "events" not in shown
