"""After a Rejection, a person is asked to break the tie."""

from datetime import timedelta
from html import unescape

import pytest
from django.test import Client
from django.utils import timezone

from rings.experts import Invitee, remove_expert, seat_expert
from rings.models import Expert, Team
from rings.security import rates
from tests.support.driving import drain, play
from tests.support.panel import first_shown, higher_text
from tests.support.visitors import Caller, Person, copied_link, member, pass_hours, ring_with
from tests.tournaments.kinds.flows.scenes import asked, flows_file, make_flow, ring_of, split_in
from tournaments.actions.deletion import delete_expired
from tournaments.intake.follow_ups import earlier_result
from tournaments.models import Outcome, Run
from tournaments.protocol.rules3.tiebreak import leaders
from tournaments.reports.records import export
from tournaments.reports.report import markdown, report
from tournaments.reports.verification import Mismatch, verify

ADA = {"email": "ada@example.com", "name": "Ada", "deadline_hours": 10}


@pytest.fixture
def asker(db):
    return member("asker")


@pytest.fixture
def run(ring, panel, asker):
    panel.on("judge", first_shown)
    return play(ring, owner=asker.user)


def post(client, run, door="tiebreak", **given):
    return unescape(client.post(f"/runs/{run}/{door}/", given, follow=True).text)


def page(client, run):
    return unescape(client.get(f"/runs/{run}/").text)


def latest():
    return Run.objects.filter(kind="tiebreak").latest("pk")


def ask(client, run, **given):
    post(client, run, **ADA | given)
    return Person(latest(), (ADA | given)["email"].partition("@")[0])


def shown(person):
    brief = person.desk().context["assignment"].brief
    return [brief[side]["text"] for side in "ab"]


def test_a_guests_choice_is_recorded_as_theirs(run, asker, mail):
    mail.collect()
    waiting = post(asker, run, **ADA, note="You ran <b>the last one</b>.")
    assert "Waiting for <bdi>Ada</bdi>" in waiting and "Choose it" not in waiting
    (letter,) = mail.collect()
    assert "break a tie" in letter.text and "You ran <b>the last one</b>." in letter.text
    ada = Person(tie := latest(), "ada", Client())
    ada.client.post(letter.path)
    assert ada.client.get(f"/runs/{run}/").status_code == 404
    desk = ada.desk().text
    assert "changed their minds with the order" in desk and "&lt;b&gt;the last" in desk
    first, second = shown(ada)
    labels = {case["text"]: case["position"] for case in report(run)["dissent"][:2]}
    assert {first, second} == labels.keys()

    assert "Give your reason" in ada.send(verdict="b")
    form, given = ada.form(), {"verdict": "b", "explanation": "The second is cheaper."}
    assert "Your decision is in" in ada.send(form, **given)
    assert "Your decision is in" in ada.send(form, **given)
    assert "already answered" in ada.send(form, verdict="a", explanation="On second thoughts")

    reported, label = report(run), labels[second]
    assert (reported["result"], reported["solution"]) == ("rejection", None)
    settled, reason = reported["settlement"], f"Position {label} is cheaper."
    assert (settled["by"], settled["position"], settled["note"]) == ("Ada", label, reason)
    assert reported["tiebreaks"] == [settled["tiebreak"]] and settled["tiebreak"]["blind"]
    assert all(words in page(asker, run) for words in (f"Ada chose {label}", reason, "no authors"))
    assert f"Ada broke the tie for position {label}, which is not a Consensus" in markdown(run)
    assert earlier_result(run)["solution"]["text"] == second
    assert (Outcome.objects.get().position, Outcome.objects.get().user) == (label, None)
    assert "Ada ·" in asker.get(f"/teams/{run.team_id}/neurons/?ring={run.ring_id}").text
    (news,) = mail.collect("asker@example.com")
    assert news.subject == "The tie is broken: Which plan?" and reason in news.text
    record = export(tie)
    assert (verify(export(run)), verify(record)) == ("rejection", "tiebreak")
    assert reason in markdown(tie) and reason in page(ada.client, tie)
    record["report"]["position"] = labels[first]
    with pytest.raises(Mismatch):
        verify(record)


def test_they_get_the_crux_and_two_texts_alike_with_no_author(ring, panel, asker):
    def write(seat, request):
        if seat in ("ann", "bob"):
            return {"text": "Yes, it is safe.", "answer": "Safe", "key_points": ["Cheap"]}
        return {"text": "No, it can burn."}

    def read(seat, request):
        quotes = [{"label": each["label"], "quote": each["text"]} for each in request["solutions"]]
        sides = {
            side: [quote for quote in quotes if quote["quote"].startswith(word)]
            for side, word in (("for", "Yes"), ("against", "No"))
        }
        return {
            "points": [{"statement": said, **sides} for said in ("Camp for", "One site will do")],
            "camps": [
                {"conclusion": f"Camp {name}", "labels": [each["label"] for each in side]}
                for name, side in sides.items()
            ],
            "crux": "Whether a fire is likely",
            "unsettled": ["The risk"],
        }

    panel.on("submit", write)
    panel.on("map", read)
    panel.on("judge", first_shown)
    ada = ask(asker, play(ring, owner=asker.user))
    seen = ada.desk().text + page(ada.client, ada.run)
    assert all(
        said in seen for said in ("Whether a fire is likely", "One site will do", "The risk")
    )
    assert sorted(shown(ada)) == ["No, it can burn.", "Yes, it is safe."]
    assert not [hint for hint in ("bob", "Safe", "Cheap", " of 4", "Seed") if hint in seen]
    assert ada.run.subject["disputed"] == ["One site will do"]


def test_a_model_that_names_itself_is_masked(ring, panel, asker):
    panel.on("submit", lambda seat, _: {"text": f"As gpt-4o, I say {seat}."})
    panel.on("judge", first_shown)
    run = play(ring, owner=asker.user)
    run.lineup["ann"] |= {"kind": "model", "model": "openai/gpt-4o"}
    run.save()
    assert "gpt-4o" not in str(shown(ask(asker, run)))


def test_the_leading_two_come_from_different_camps():
    a, b, c = dissent = [{"position": label} for label in "ABC"]
    camps = [{"positions": [*labels], "stance": "objects"} for labels in ("AB", "C")]
    assert leaders({"dissent": dissent, "camps": camps}) == [a, c]
    assert leaders({"dissent": dissent, "camps": camps[:1]}) == [a, b]
    assert leaders({"dissent": dissent, "camps": None}) == [a, b]
    assert leaders({"dissent": dissent, "camps": camps, "ranking": [c, b, a]}) == [c, b]


def test_of_options_they_get_the_first_two(ring, panel, asker):
    panel.on("judge", first_shown)
    run = play(ring, owner=asker.user, task={"options": ["Oak", "Elm", "Fir"]})
    ada, (*two, third) = ask(asker, run), [each["text"] for each in report(run)["ranking"]]
    assert sorted(shown(ada)) == sorted(two) and third not in page(ada.client, ada.run)
    ada.send(verdict="a", explanation="The first option lasts.")
    settled = report(run)["settlement"]
    assert settled["note"] == f"Option {settled['position']} lasts."
    assert verify(export(ada.run)) == "tiebreak"


@pytest.mark.parametrize(
    ("state", "words", "happen"),
    [
        ("neither", "Both leak", lambda ada: ada.send(verdict="neither", explanation="Both leak")),
        ("declined", "Not my field", lambda ada: ada.attend(reason="Not my field")),
        ("absent", "No answer by the deadline", lambda ada: pass_hours(10.1)),
        ("absent", "No longer asked", lambda ada: remove_expert(Expert.objects.get())),
    ],
)
def test_with_no_choice_the_asker_is_told_and_every_way_is_open(
    run, asker, mail, state, words, happen
):
    ada = ask(asker, run)
    mail.collect()
    happen(ada)
    (news,) = mail.collect("asker@example.com")
    assert news.subject.startswith("Still no decision") and words in news.text
    reported, again = report(run), page(asker, run)
    assert (reported["settlement"], reported["tiebreaks"][0]["state"]) == (None, state)
    assert words in again and "Choose it" in again and "Ask them" in again
    assert verify(export(latest())) == "tiebreak" and words in page(asker, latest())
    ask(asker, run, email="ben@example.com", name="").send(verdict="a", explanation="Safer")
    assert report(run)["settlement"]["by"] == "ben"


def test_one_request_at_a_time_until_it_is_withdrawn(run, asker):
    ada = ask(asker, run)
    form = ada.form()
    post(asker, run, **ADA)
    assert latest() == ada.run
    assert "Withdraw that request first" in post(asker, run, **ADA | {"email": "b@example.com"})
    refused = post(asker, run, "settle", way="rerun", clarification="Mind the cost")
    assert "Withdraw that request first" in refused and "Mind the cost" in refused
    watching = page(member("mate"), run)
    assert "Waiting for" in watching and "Withdraw the request" not in watching

    assert "was withdrawn" in post(asker, run, withdraw=ada.run.code)
    late = ada.send(form, verdict="a", explanation="An hour's thought")
    assert "cancelled before this arrived" in late and "An hour's thought" in late
    ask(asker, run)
    assert "Nobody is awaited" in post(asker, run, withdraw=ada.run.code)
    post(asker, run, withdraw=latest().code)
    assert "Asker chose A" in post(asker, run, "settle", way="choose", position="A")
    assert "already settled" in post(asker, run, **ADA)


def test_whoever_could_see_the_authors_is_not_called_blind(panel, asker):
    panel.on("judge", first_shown)
    ring = ring_with(panel, {"eve": {"submits": False}})
    mate = member("mate")
    for name in "mate", "eve", "ada":
        run = play(ring, owner=asker.user)
        Person(run, "eve").attend()
        post(asker, run, **ADA | {"email": f"{name}@example.com"})
        person = Person(latest(), name, mate if name == "mate" else None)
        assert ("you were not blind" in person.desk().text) == (name != "ada")
        person.send(verdict="a", explanation="Safer", **{"knew": "on"} if name == "ada" else {})
        assert "They were not blind" in page(asker, run)
        assert report(drain(run))["settlement"]["by"].lower() == name
    assert Outcome.objects.first().user == mate.user


def test_bad_input_is_explained_and_what_was_typed_is_kept(run, asker, ring):
    for given, fault in (
        ({"email": "ada"}, "valid email"),
        ({"deadline_hours": 0}, "greater than or equal to 1"),
        ({"name": "x" * 61}, "at most 60"),
    ):
        back = post(asker, run, **ADA | given, note="My words")
        assert fault in back and "My words" in back
    Team.objects.update(allow_guests=False)
    assert "does not allow guests" in post(asker, run, **ADA)
    seat_expert(ring, Invitee("ada@example.com", "Dr Ada"), asker.user)
    rates.INVITATIONS.spend(asker.user.pk, cost=99)
    assert "Too many invitations" in post(asker, run, **ADA)
    assert Run.objects.count() == 1
    rates.INVITATIONS.forget(asker.user.pk)
    assert "Waiting for <bdi>Dr Ada" in post(asker, run, **ADA)


def test_with_no_mail_server_the_asker_passes_a_link_on(run, asker):
    assert "Get their link" in post(asker, run, **ADA)
    tie = latest()
    copied = asker.post(
        f"/runs/{tie}/people/{tie.participants.get().pk}/", {"copy": ""}, follow=True
    )
    ada = Person(tie, "ada", Client())
    ada.client.post(copied_link(copied))
    assert ada.asked() == "decide"


def test_it_is_deleted_with_its_run_but_never_by_age_while_awaited(run, asker):
    ask(asker, run)
    Team.objects.update(keep_days=1)
    Run.objects.filter(pk=run.pk).update(ended_at=timezone.now() - timedelta(2))
    delete_expired()
    assert Run.objects.count() == 2
    post(asker, run, withdraw="")
    assert "is deleted with it" in post(asker, latest(), "delete")
    delete_expired()
    assert not Run.objects.exists() and not run.team.task_set.exists()


@pytest.mark.parametrize(("ring", "step"), [("facts", "1"), ("verdict", "3")])
def test_in_a_flow_their_choice_is_the_ruling(panel, asker, ring, step):
    stack = make_flow("stack", flows_file(panel))
    split_in(panel, ring)
    run = play(stack, owner=asker.user)
    assert "Ask them" in page(asker, run)
    ada = ask(asker, run, step=step)
    assert "Your ruling" not in page(asker, run)
    assert "Withdraw that request first" in post(asker, run, "rule", way="again", note="Redo")
    chosen = shown(ada)[0]
    ada.send(verdict="a", explanation="It cites the lease.")
    reported = report(drain(run))
    assert reported["steps"][int(step) - 1]["solution"]["text"] == chosen
    assert (reported["tiebreaks"][0]["step"], reported["tiebreaks"][0]["person"]) == (step, "Ada")
    if ring == "facts":
        assert (
            "It cites the lease."
            in asked(panel, "submit", "ideas")[0]["context"]["handoffs"][0]["ruling"]
        )
    else:
        assert reported["settlement"]["by"] == "Ada"
    assert "Ada" in page(asker, run) and f"Step {step}: Ada broke the tie" in markdown(run)
    assert verify(export(run)) == {"facts": "consensus", "verdict": "rejection"}[ring]
    assert verify(export(ada.run)) == "tiebreak"


def test_a_request_ends_with_a_cluster_that_is_cancelled(panel, asker):
    cluster = make_flow("cluster", flows_file(panel))
    panel.on("judge", lambda s, r: (higher_text if ring_of(r) == "planners" else first_shown)(s, r))
    run = play(cluster, owner=asker.user)
    ids = {step["brief"]: step["id"] for step in report(run)["steps"]}
    law, count, total = ids["Read the lease"], ids["Count the stock"], ids["Add them up"]
    assert "Say which step" in post(asker, run, **ADA)
    ask(asker, run, step=law)
    post(asker, run, "rule", way="choose", step=count, position="A")
    assert "Waiting for" in unescape(asker.get(f"/runs/{run}/rule/").text)
    post(asker, run, withdraw=law)
    assert "still at work" in post(asker, run, **ADA, step=law)
    ask(asker, drain(run), step=law)
    post(asker, run, "rule", way="again", step=total, note="Redo")
    post(asker, run, "steer", cancel="")
    assert [each["state"] for each in report(run)["tiebreaks"]] == ["withdrawn"] * 2


def test_a_rejection_under_rules_1_can_be_put_to_a_person(ring, panel, asker, monkeypatch):
    panel.on("judge", first_shown)
    with monkeypatch.context() as earlier:
        earlier.setattr("tournaments.intake.new_runs.RULES", 1)
        run = play(ring, owner=asker.user)
    ask(asker, run).send(verdict="a", explanation="Safer")
    assert (report(run)["rules"], report(run)["settlement"]["by"]) == (1, "Ada")
    assert (verify(export(run)), verify(export(latest()))) == ("rejection", "tiebreak")


def test_the_api_has_every_way_forward(run, asker, ring):
    caller = Caller(asker)

    def settle(run=run, **body):
        answer = caller.post(f"/runs/{run}/settle", body)
        return answer.json() if answer.status_code == 200 else answer.status_code

    assert settle(way="ask") == settle(way="ask", **ADA | {"deadline_hours": 721}) == 422
    assert settle(way="choose", position="Z") == settle(way="pass_to", ring="none") == 422
    assert settle(way="again") == settle(way="again", note="x" * 10_001) == 422
    assert settle(way="withdraw") == 409
    (request,) = settle(way="ask", **ADA)["tiebreaks"]
    assert (request["state"], request["asked_by"]) == ("awaited", "Asker") and request["due_at"]
    assert caller.get(f"/runs/{request['run']}").json()["breaks"] == run.code
    assert settle(way="choose", position="A") == 409
    assert settle(way="withdraw")["tiebreaks"][0]["state"] == "withdrawn"
    for how in {"way": "again", "note": "Shorter"}, {"way": "pass_to", "ring": ring.name}:
        run = drain(Run.objects.get(code=settle(run, **how)["settlement"]["next_run"]))
    assert settle(run, way="choose", position="A")["settlement"]["by"] == "Asker"
