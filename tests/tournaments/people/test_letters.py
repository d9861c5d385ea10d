"""What a real SMTP server receives."""

import pytest
from django.test import Client

from rings.experts import Invitee
from rings.models import Letter
from tests.support.driving import drain, play, start
from tests.support.panel import down, first_shown, higher_text
from tests.support.visitors import Person, member, pass_hours, play_out, ring_with
from tournaments.actions.runs import cancel_run, pause_run

pytestmark = pytest.mark.usefixtures("owner")
ADA = "ada@example.com"


@pytest.fixture
def ring(panel, owner):
    return ring_with(panel, {"ada": {}})


def test_the_first_mail_says_who_asks_about_what_and_by_when(ring, owner, mail):
    run = play(ring, "Which plan?\nThe cheap one is risky.", owner=owner)
    (sent,) = mail.collect()
    assert (sent.to, sent.subject) == ([ADA], "Owner asks for your view: Which plan?")
    for body in sent.text, sent.html:
        for said in (
            "Owner (owner@example.com)",
            "The cheap one is risky.",
            "about 1 day",
            sent.link,
        ):
            assert said in body
    assert Client().post(sent.path).url == run.get_absolute_url()
    assert mail.collect() == []


def test_a_judge_is_mailed_only_once_there_is_something_to_judge(panel, mail):
    run = start(ring_with(panel, {"ada": {"submits": False}}))
    assert mail.collect() == []
    drain(run)
    assert "to judge answers" in mail.collect(ADA)[0].text


def test_there_is_one_reminder(ring, mail):
    play(ring)
    subjects = []
    for _ in range(23):
        subjects += [sent.subject for sent in mail.collect()]
        pass_hours(1)
    assert subjects == ["default asks for your view: Which plan?", "Reminder: Which plan?"]


def test_many_runs_make_one_mail_a_batch(ring, mail):
    start(ring, "The first")
    mail.collect()
    for number in range(8):
        start(ring, f"Question {number}")
        assert mail.collect() == []
    pass_hours(0.2)
    (sent,) = mail.collect()
    assert sent.subject.endswith("8 questions") and "And 3 more." in sent.text
    assert Client().post(sent.path).url == "/inbox/"


def test_someone_still_at_their_desk_is_not_mailed(ring, mail):
    ada = Person(play(ring), "ada")
    mail.collect()
    ada.send(text="Plan 9")
    assert ada.asked() == "judge" and mail.collect() == []
    pass_hours(0.1)
    assert "to judge answers" in mail.collect(ADA)[0].text


@pytest.mark.parametrize(
    ("text", "fate"), [("Plan 9", "is the Consensus"), ("Plan 2b", "is kept in the dissent")]
)
def test_the_closing_mail_tells_what_became_of_their_part(ring, mail, text, fate):
    ada = Person(play(ring), "ada")
    ada.send(text=text)
    play_out(ada.run, ada)
    (sent,) = mail.collect()
    assert sent.subject == "The outcome: Which plan?"
    assert f"> {max(text, 'Plan 3')}" in sent.text and f"Your solution {fate}" in sent.text
    assert "Your vote counted in 2 matches, and was for the winner in 2" in sent.text
    assert mail.collect() == []


def test_someone_whose_solution_stands_under_anothers_words_is_told_so(ring, panel, mail):
    def judge(seat, request):
        same = {request[side]["text"] for side in "ab"} == {"Plan 2", "Plan 1b"}
        return higher_text(seat, request) | {"same": same}

    panel.on("submit", {"text": "Plan 3"}, seats=["ann", "bob"])
    panel.on("judge", judge)
    ada = Person(play(ring), "ada")
    ada.send(text="Plan 1b")
    play_out(ada.run, ada)
    assert "the same as another, which is kept in the dissent" in mail.collect()[0].text


def test_a_cancelled_run_is_told_to_those_asked_but_not_to_one_who_declined(panel, mail):
    run = play(ring_with(panel, {"ada": {}, "ben": {}, "cai": {"submits": False}}))
    mail.collect()
    Person(run, "ben").attend()
    cancel_run(run)
    assert [(sent.to, sent.subject) for sent in mail.collect()] == [
        ([ADA], "Cancelled: Which plan?")
    ]


def test_a_nudge_is_a_mail_and_has_a_limit(ring, mail, client):
    run = play(ring)
    mail.collect()
    address = f"/runs/{run}/people/{run.participants.get().pk}/"
    shown = [client.post(address, {"nudge": ""}, follow=True).text for _ in range(4)]
    assert [sent.subject for sent in mail.collect()] == [
        "Owner is waiting for you: Which plan?"
    ] * 3
    assert "Too many nudges" in shown[-1]


def test_the_owner_hears_of_an_escalation_and_of_a_pause_that_is_not_their_own(panel, owner, mail):
    ring = ring_with(panel, {})
    play(ring, owner=owner)
    pause_run(start(ring, owner=owner), owner)
    assert mail.collect() == []
    panel.on("judge", first_shown)
    rejected = play(ring, owner=owner)
    panel.on("submit", down)
    play(ring, owner=owner)
    escalation, pause = mail.collect(owner.email)
    assert "changed their minds" in escalation.text and escalation.path == f"/runs/{rejected}/"
    assert pause.subject == "Paused: Which plan?" and "The disk is full" in pause.text


def test_with_the_owner_gone_the_teams_owners_hear(panel, owner, mail):
    panel.on("judge", first_shown)
    gone = member("gone")
    run = start(ring_with(panel, {}), owner=gone.user)
    gone.membership.delete()
    drain(run)
    assert [sent.to for sent in mail.collect()] == [[owner.email]]


def test_text_stays_text_in_a_mail(panel, owner, mail):
    owner.name = "<b>Boss</b>\nBcc: spy@example.com"
    owner.save()
    task = "哪个方案\u2028Bcc: x@example.com <img src=x>\n.\nhttp://127.0.0.1/not-our-link"
    play(ring_with(panel, {}), task, owner=owner, guests=[Invitee(ADA)])
    (sent,) = mail.collect()
    assert (sent.to, sent.message["bcc"]) == ([ADA], None)
    assert "哪个方案" in sent.subject and sent.path.startswith("/enter/")
    assert "<img" not in sent.html and "<b>" not in sent.html and "&lt;img" in sent.html


def test_a_busy_mail_server_is_tried_again(ring, mail):
    mail.refusals = ["451 Come back later"] * 2
    play(ring)
    assert len(mail.collect()) == 1


@pytest.mark.parametrize("fault", ["refused", "down"])
def test_the_owner_sees_why_a_mail_failed_and_gets_a_link(ring, mail, client, settings, fault):
    mail.refusals = ["550 No such mailbox"]
    if fault == "down":
        settings.EMAIL_USE_TLS = True  # which this server does not offer
    run = play(ring)
    assert mail.collect() == []
    shown = client.get(f"/runs/{run}/").text
    assert ("550 No such mailbox" if fault == "refused" else "STARTTLS") in shown
    assert "Not delivered" in shown and "Get their link" in shown


def test_a_delivered_letter_keeps_no_text(ring, mail):
    play(ring)
    mail.collect()
    assert list(Letter.objects.values_list("state", "content")) == [("sent", {})]


def test_an_extension_is_mailed_with_the_new_deadline(ring, mail, client):
    run = play(ring)
    mail.collect()
    client.post(f"/runs/{run}/people/{run.participants.get().pk}/", {"extend": ""})
    (sent,) = mail.collect()
    assert "has given you more time" in sent.subject and "about 2 days" in sent.text


def test_a_delayed_request_lapses_with_the_work(ring, mail, settings):
    settings.RETRY_SECONDS, mail.refusals = 60, ["451 Come back later"]
    run = play(ring)
    mail.collect()
    cancel_run(run)
    Letter.objects.update(due_at=run.started_at)
    assert [sent.subject for sent in mail.collect()] == ["Cancelled: Which plan?"]


def test_a_pause_that_the_owners_removal_causes_reaches_the_team(panel, mail, client, owner):
    ada = member("ada")
    run = play(ring_with(panel, {"ada": {}, "ben": {}, "cai": {}}, programs=False), owner=ada.user)
    Person(run, "ben").attend()
    ada.membership.delete()
    assert [sent.to for sent in mail.collect() if "Paused" in sent.subject] == [[owner.email]]
    assert list(client.get("/").context["needs"]) == [run]
