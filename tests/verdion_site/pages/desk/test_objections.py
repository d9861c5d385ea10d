"""A person tests the answer, objects, challenges and rebuts, and stays blind throughout."""

import pytest

from rings.experts import Invitee
from tests.support.driving import drain, play
from tests.support.panel import agreeing
from tests.support.visitors import Caller, Person, flatten, member, pass_hours, play_out, ring_with
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.reports.report import report

JUDGE = [Invitee("ada@example.com", submits=False)]
OBJECTION = "Every plan forgets the <b>backup</b>."


@pytest.fixture
def ada(ring, panel):
    panel.agree()
    return Person(play(ring, guests=JUDGE), "ada")


def outcomes(run):
    return [(each["by"], each["outcome"]) for each in report(drain(run))["challenges"]]


def test_where_the_drafts_agree_a_person_gives_one_ballot(ada):
    owner = member("olga", "owner")
    assert "could still change the result" in owner.get(f"/runs/{ada.run}/").text
    assert "Your ballot counted in the test" in ada.vote(same="yes")
    assert ada.run.result == "consensus"
    assert ada.run.assignments.filter(seat="ada").count() == 1


def test_identical_drafts_are_shown_once(ring, panel):
    panel.on("submit", {"text": "Plan 1"})
    ada = Person(play(ring, guests=JUDGE), "ada")
    assert ada.desk().text.count("Plan 1") == 1 and "Does this answer hold?" in ada.desk().text
    ada.send(verdict="tie")
    assert ada.run.result == "consensus"


@pytest.mark.parametrize(
    ("reply", "outcome", "told"),
    [
        ({"action": "back"}, "withdrawn", "You withdrew your objection."),
        ({"action": "keep"}, "open", "Your objection is still open"),
        ({"action": "revise", "text": "Plan 0b"}, "answered", "preferred the answer to your"),
        ({"action": "revise", "text": "Plan 9"}, "upheld", "Your objection was upheld"),
    ],
)
def test_an_objector_is_told_what_became_of_it(ada, panel, reply, outcome, told):
    ada.vote(objection=OBJECTION)
    asked = ada.desk().text
    assert "Do you stand by your objection?" in asked and "&lt;b&gt;backup" in asked
    panel.on("judge", lambda *given: agreeing(*given) | {"same": False})
    ada.send(**reply)
    assert outcomes(play_out(ada.run, ada)) == [("ada", outcome)]
    assert told in ada.desk().text


def test_an_objector_who_has_left_the_page_is_asked_by_letter(mail, ada):
    ada.vote(objection=OBJECTION)
    pass_hours(1)
    assert "asks you to withdraw your objection, or to write" in flatten(mail.collect()[-1].text)


def test_a_challenger_that_changes_nothing_is_handed_back(ada):
    ada.send(verdict="neither")
    assert ada.desk().context["form"]["text"].value() == "Plan 4"
    assert "Change it to challenge it" in ada.send(action="revise", text="Plan 4")
    assert ada.asked() == "revise"


def test_a_blind_judge_cannot_find_the_combined_text_or_an_objector(ring, panel):
    panel.agree()
    panel.on("judge", lambda *given: agreeing(*given) | {"objection": OBJECTION}, seats=["bob"])
    client = member("ada", "owner")
    ada, api = Person(play(ring, guests=JUDGE), "ada", client), Caller(client)
    home = f"/runs/{ada.run}/"

    def look():
        assert client.get(f"{home}solutions/combined/").status_code == 404
        assert client.get(f"{home}solutions/s1/").status_code == 404
        pages = client.get(home), client.get(f"{home}matches/1.1.1/"), api.get(home.rstrip("/"))
        assert {page.status_code for page in pages} == {200}
        assert not any("Plan " in page.text or "backup" in page.text for page in pages)
        return {node.activity.work for node in pages[0].context["nodes"]}

    look()
    client.post(ada.form(), {"verdict": ada.preference()})
    assert ada.run.assignments.get(work="revise").seat == "bob"
    assert look() == {""}


def test_a_rebuttal_goes_from_one_person_to_another_and_onto_the_matchs_page(db, panel):
    people = {"ada": {"submits": False, "judges_heats": True}, "ben": {"judges": False}}
    run = play(ring_with(panel, people))
    ada, ben = Person(run, "ada"), Person(run, "ben")
    ben.send(text="Plan 9", revises="on")
    panel.on("revise", {"action": "revise", "text": "Plan 8"}, seats=["ann"])
    play_out(run, ada)
    assert "your answer to the criticism" in ben.desk().text
    assert "at most 1500" in ben.send(action="keep", rebuttal="x" * 1501)
    ben.send(action="keep", rebuttal="The cost is paid once.", revises="on")
    while "rebuttals" not in (brief := ada.desk().context["assignment"].brief)["context"]:
        ada.vote()
    side = "first" if brief["a"]["text"] == "Plan 9" else "second"
    assert f"For the {side}:" in ada.desk().text and "paid once" in ada.desk().text
    final = ada.desk().context["assignment"].key.split("/")[1]
    play_out(run, ada)
    shown = member("olga").get(f"/runs/{run}/matches/{final}/")
    ((which, text),) = shown.context["rebuttals"]
    texts = {side: solution.text for side, solution, _ in shown.context["sides"]}
    assert (texts[which], text) == ("Plan 9", "The cost is paid once.") and text in shown.text


def test_a_reviewer_reads_the_objections_that_are_still_open(db, panel):
    flow = make_flow("stack", flows_file(panel))
    panel.on("judge", lambda *given: agreeing(*given) | {"objection": "No backup."}, seats=["bob"])
    run = play(flow, guests=JUDGE)
    shown = flatten(Person(run.children.get(ended_at=None), "ada").desk().text)
    assert "Objections to it that are still open" in shown and "No backup." in shown
