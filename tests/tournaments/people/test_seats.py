"""People as peers of programs: submitting, revising and judging at the desk."""

import pytest

from tests.support.driving import drain, play
from tests.support.panel import BEST
from tests.support.visitors import HTMX, Person, play_out, ring_with
from tournaments.actions.runs import cancel_run, pause_run
from tournaments.people import attendance
from tournaments.reports.records import export
from tournaments.reports.report import report
from tournaments.reports.verification import verify

pytestmark = pytest.mark.usefixtures("db")


@pytest.fixture
def ada(panel):
    return Person(play(ring_with(panel, {"ada": {}})), "ada")


@pytest.fixture
def judge(panel):
    return Person(play(ring_with(panel, {"ada": {"submits": False}})), "ada")


def test_a_persons_solution_wins_like_any_other(ada):
    assert "Your solution is in" in ada.send(text="Plan 9\r\nwith care")
    run = play_out(ada.run, ada)
    reported = report(run)
    assert (reported["solution"]["text"], reported["solution"]["author"]) == (
        "Plan 9\nwith care",
        "ada",
    )
    assert reported["gaps"] == [] and verify(export(run)) == "consensus"
    assert "Your solution is the Consensus, word for word." in ada.desk().text


def test_one_whose_ballot_ends_the_run_at_once_is_told_their_part(ada, monkeypatch):
    ada.send(text="Plan 9")
    answer = attendance.answer
    # A worker can finish the run between the answer being stored and the desk being drawn.
    monkeypatch.setattr(attendance, "answer", lambda *given: (answer(*given), drain(ada.run))[0])
    while ada.asked():
        shown = ada.vote()
    assert "Your solution is the Consensus, word for word." in shown


def test_a_ring_of_people_only(panel):
    names = ["ada", "ben", "cai"]
    run = play(ring_with(panel, {name: {} for name in names}, programs=False))
    people = [Person(run, name) for name in names]
    for number, person in enumerate(people):
        person.send(text=f"Plan {number}")
    play_out(run, *people)
    assert (report(run)["solution"]["author"], run.calls, panel.asked()) == ("cai", 0, [])
    heats = [stage[0] for round_ in run.rounds.all() for stage in round_.record["stages"][:-1]]
    assert heats and all(heat["votes"] for heat in heats)
    assert verify(export(run)) == "consensus"


def test_a_person_judges_heats_only_if_their_seat_says_so(panel):
    seats = {
        "ada": {"submits": False},
        "ben": {"submits": False, "judges_heats": True, "weight": 2},
    }
    run = play(ring_with(panel, seats))
    ada, ben = Person(run, "ada"), Person(run, "ben")
    assert ada.asked() is None and "1 more after this" in ben.desk().text
    assert "Which is better?" in ben.vote()  # the next ballot comes with the answer
    ben.vote()
    assert ada.asked() == "judge"


@pytest.mark.parametrize(
    ("given", "winner"),
    [
        ({"action": "keep"}, BEST),
        ({"action": "back"}, BEST),
        ({"action": "revise", "text": "Plan 9"}, "Plan 9"),
    ],
)
def test_one_who_asked_to_revise_keeps_backs_or_revises(ada, given, winner):
    ada.send(text="Plan 2b", revises="on")
    ada.vote()
    shown = ada.desk().text
    assert ada.asked() == "revise" and BEST in shown and "goes further" in shown
    ada.send(**given)
    run = play_out(ada.run, ada)
    moves = {move["seat"]: move["action"] for move in run.rounds.first().record["moves"]}
    assert (moves["ada"], report(run)["solution"]["text"]) == (given["action"], winner)


def test_a_short_answer_is_asked_for_and_groups(panel):
    panel.on("submit", lambda seat, _: {"text": seat, "answer": "1200"})
    run = play(ring_with(panel, {"ada": {}}), task={"answer_form": "number"})
    ada = Person(run, "ada")
    assert "The number alone" in ada.desk().text
    for vague in {"text": "I reckon that it is 1200 or so"}, {"answer": "about five"}:
        assert "asks for a number" in ada.send(**vague)
    ada.send(answer="$1,200.00")
    assert report(play_out(run, ada))["basis"] == "unanimous"


def test_a_ballot_keeps_its_notes_and_an_empty_box_claims_nothing(judge):
    judge.vote(explanation="Shorter", insight="Its rollback")
    (reply,) = judge.run.assignments.filter(seat="ada", state="done").values_list("reply")[0]
    assert reply.keys() == {"verdict", "explanation", "insight"}


def test_a_double_click_counts_once(judge):
    form, verdict = judge.form(), judge.preference()
    for _ in range(2):
        assert "Your ballot is counted" in judge.send(form, verdict=verdict)
    final = play_out(judge.run, judge).rounds.first().record["stages"][-1][0]
    assert [vote["seat"] for vote in final["votes"]].count("ada") == 1


def test_a_second_tab_is_told_and_gets_its_text_back(ada):
    form = ada.form()
    ada.send(form, text="Plan 9")
    shown = ada.send(form, text="My <second> thoughts")
    assert "already answered" in shown and "My <second> thoughts" in shown
    assert report(play_out(ada.run, ada))["solution"]["text"] == "Plan 9"


def test_an_answer_to_a_cancelled_run_comes_back(ada):
    form = ada.form()
    cancel_run(ada.run)
    shown = ada.send(form, text="An hour's work")
    assert "was cancelled" in shown and "An hour's work" in shown


def test_a_paused_run_still_takes_an_answer(ada):
    pause_run(ada.run)
    assert "Your solution is in" in ada.send(text="Plan 9")
    assert (ada.run.status, ada.run.stage) == ("paused", "Mapping the drafts")


@pytest.mark.parametrize(
    ("text", "message"), [(" \n", "Write your solution first"), ("x" * 200_001, "at most 200000")]
)
def test_a_refused_draft_comes_back_whole(ada, text, message):
    shown = ada.send(text=text, revises="on")
    assert message in shown and text in shown and ada.asked() == "submit"


def test_a_preview_sends_nothing(ada):
    shown = ada.client.post(f"/runs/{ada.run}/desk/preview/", {"text": "**Bold**"}).text
    assert "<strong>Bold</strong>" in shown and ada.asked() == "submit"


def test_nobody_answers_for_another(panel):
    run = play(ring_with(panel, {"ada": {}, "ben": {}}))
    ada, ben = Person(run, "ada"), Person(run, "ben")
    assert ben.client.post(ada.form(), {"text": "Mine"}, headers=HTMX).status_code == 404
    assert ada.asked() == "submit"


def test_the_inbox_puts_first_what_is_waiting(ada):
    later = play(ada.run.ring, "A later question")
    ada.send(text="Plan 9")
    play_out(ada.run, ada)
    inbox = ada.client.get("/", follow=True).context
    assert [(row["person"].run, row["work"]) for row in inbox["waiting"]] == [
        (later, "1 first draft")
    ]
    assert [person.run for person in inbox["others"]] == [ada.run]
    assert "1 other task waiting" in ada.desk().text


def test_a_reason_for_declining_stands_beside_the_name(panel, owner, client):
    run = play(ring_with(panel, {"ada": {}, "ben": {}}))
    assert "would still count" not in Person(run, "ada").attend(decline="", reason="On leave")
    roll = {
        each.person.seat: each.reason for each, _ in client.get(f"/runs/{run}/").context["roll"]
    }
    assert roll == {"ada": "On leave", "ben": ""}
