"""Blindness holds in the bytes sent."""

import re

import pytest

from judging.models import Call
from rings.experts import Invitee
from tests.support.driving import all_stored, play
from tests.support.listening import first_message
from tests.support.panel import SEATS, higher_text
from tests.support.visitors import HTMX, Person, member, play_out, ring_with
from tournaments.actions.comments import add_comment
from tournaments.actions.runs import cancel_run
from tournaments.scheduler.stored_runs import view_of

SEED = 987654321


@pytest.fixture(params=["guest", "member", "owner", "site admin"])
def seat(request, ring):
    """Seats ada in a new run, with that standing in the team."""
    client = None if request.param == "guest" else member("ada", request.param.replace("site ", ""))
    if request.param == "site admin":
        client.user.is_superuser = True
        client.user.save()

    def seated(**job):
        run = play(ring, seed=SEED, guests=[Invitee("ada@example.com", **job)])
        return Person(run, "ada", client)

    return seated


def everything_sent(person):
    run, client = person.run, person.client
    view = view_of(run)
    paths = [f"/runs/{run}/{part}" for part in ("", "desk/", "export.json", "export.md")]
    paths += [f"/runs/{run}/matches/{match.id}/" for match in view.matches()]
    paths += [f"/runs/{run}/solutions/s{n}/" for n in range(1, 8)]
    paths += ["/", "/inbox/", f"/ask/?follows={run}", f"/admin/tournaments/run/{run.pk}/change/"]
    calls = Call.objects.filter(assignment__run=run)
    paths += [f"/admin/judging/call/{calls.first().pk}/change/", f"/admin/judging/call/?q={run}"]
    sent = [client.get(path, headers=HTMX, follow=True).text for path in paths]
    sockets = f"/live/runs/{run}/", "/live/inbox/"
    return "\n".join([*sent, *(first_message(path, client) for path in sockets)])


def run_pages(person):
    """What is sent of the run itself, less what differs between any two runs."""
    run, client = person.run, person.client
    parts = ["", "desk/", *(f"matches/{match.id}/" for match in view_of(run).matches())]
    parts += [f"solutions/{id_}/" for id_ in view_of(run).solutions]
    sent = [client.get(f"/runs/{run}/{part}", headers=HTMX).text for part in parts]
    text = "\n".join([*sent, first_message(f"/live/runs/{run}/", client).replace('\\"', '"')])
    for noise in (
        rf"{run}(/(desk/|people/)?\d+)*",
        r'<time.*?</time>|value="\w{64}"|data-(now|since|step)=".*?"|person-\d+|"step": ".*?"',
        r"<dt>Calls</dt>(\s|\\n)*<dd>(\s|\\n)*\d+",
    ):
        text = re.sub(noise, "", text)
    return text


def test_one_who_owes_a_first_draft_is_sent_no_solution(seat):
    ada = seat()
    assert "Plan 0" in all_stored()
    assert not re.search(r"Plan \d", everything_sent(ada))


def test_a_judge_is_sent_no_ballot_comment_or_seed_until_the_end(seat):
    ada = seat(submits=False)
    add_comment(ada.run, member("ben").user, "A is by dee")
    before = everything_sent(ada)
    play_out(ada.run, ada)
    after = everything_sent(ada)
    assert "Plan 3" in before
    for secret in "goes further", "A is by dee", str(SEED), "Held by", "holds ":
        assert secret not in before
    assert "goes further" in after and "Written by dee" in after


def test_outside_the_list_of_seats_a_judge_is_sent_no_name(seat, panel):
    panel.on("revise", {"action": "revise", "text": "Plan 9"}, seats=["ann"])
    ada = seat(submits=False)
    ada.vote()
    sent = everything_sent(ada)
    assert ada.asked() == "judge" and "Plan 9" in sent
    seating = r'(?s)id=\\?"ring\\?">.*?</section>'
    assert not re.search(rf"\b({'|'.join(SEATS)})\b", re.sub(seating, "", sent))
    for drawn in re.findall(seating, sent):
        assert all(name in drawn for name in SEATS) and not re.search("Plan|holds", drawn)


def test_a_judge_is_sent_the_same_however_the_others_voted(seat, panel):
    def contrary(name, request):
        final = {request["a"]["text"], request["b"]["text"]} == finalists
        return {"verdict": "neither", "explanation": "No."} if final else higher_text(name, request)

    first = seat(submits=False)
    brief = first.desk().context["assignment"].brief
    finalists, sent = {brief["a"]["text"], brief["b"]["text"]}, run_pages(first)
    cancel_run(first.run)
    panel.on("judge", contrary)
    second = seat(submits=False)
    tallies = [[*view_of(each.run).matches()][-1].tally for each in (first, second)]
    assert tallies[0] != tallies[1]
    assert run_pages(second) == sent


def test_revising_shows_the_leader_and_the_criticisms_without_names(seat):
    ada = seat()
    ada.send(text="Plan 2b", revises="on")
    ada.vote()
    shown = ada.desk().text
    assert "Plan 3 goes further" in shown and not re.search(rf"\b({'|'.join(SEATS)})\b", shown)


def test_search_tells_a_judge_nothing_of_the_comments(ring):
    ada, ben = member("ada"), member("ben")
    run = play(ring, guests=[Invitee("ada@example.com")])
    add_comment(run, ben.user, "zebra")
    assert [list(each.get("/?q=zebra").context["page"]) for each in (ada, ben)] == [[], [run]]


def test_a_seated_admin_cannot_tell_who_has_stepped_aside(db, panel, mail):
    admin = member("ada", "admin")
    seats = {"ada": {"submits": False}, "ben": {}, "cai": {"submits": False}}
    run = play(ring_with(panel, seats, self_judging="recused"))
    Person(run, "ben").send(text="Plan 9")
    assert [bool(person.owed()) for person in run.participants.all()] == [True, False, True]
    page = admin.get(f"/runs/{run}/").text
    rows = re.findall(r'(?s)<li id="person-.*?</li>', page)[1:]
    ben, cai = (re.sub(r"ben|cai|\d+|submit and ", "", row) for row in rows)
    assert ben == cai
    for person in run.participants.all():
        tried = admin.post(f"/runs/{run}/people/{person.pk}/", {"extend": ""}, follow=True)
        assert "only for everyone awaited" in tried.text
    admin.post(f"/runs/{run}/people/", {"nudge": ""})
    assert [sent.to for sent in mail.collect() if "is waiting" in sent.subject] == [
        ["cai@example.com"]
    ]
    assert "nudged" not in admin.get(f"/runs/{run}/").text
