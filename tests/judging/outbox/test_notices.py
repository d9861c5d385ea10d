"""Notices from runs to a channel on loopback, and the pages that set channels up."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from judging.outbox import chat_services, notices
from rings import accounts
from rings.models import Team, User, Webhook
from tests.support.driving import all_stored, drain, make_ring, play, start
from tests.support.panel import BEST, SEATS, down, first_shown
from tests.support.server import FakeServer, Reply
from tests.support.visitors import Person, member, play_out, ring_with
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow, split_in
from tournaments.actions import rulings, runs
from tournaments.files.task_rows import TaskRow
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.kinds.evaluation import start_evaluation
from tournaments.models import Channel, News, Notice
from tournaments.notices import channel_news, channels
from tournaments.people.run_letters import write_due_letters

EVERYTHING = dict.fromkeys(("results", "pauses", "waits", "with_text"), "on")
SLACK = "https://hooks.slack.com/services/T1/B2/hush"


def page():
    return f"/teams/{Team.default().pk}/notices/"


def own_page():
    return f"{page()}{Channel.objects.get().pk}/"


@pytest.fixture
def chat(owner, client):
    with FakeServer() as server:
        address = f"mmost://127.0.0.1:{server.server_port}/hush"
        assert client.post(page(), EVERYTHING | {"name": "general", "address": address}).url
        assert Channel.objects.get().keeper == owner
        yield server


def heard(chat, minutes_on=0):
    """Does what a server does each second. Returns what is new in the channel."""
    ago, before = timedelta(minutes=minutes_on), len(chat.requests)
    Notice.objects.update(due_at=F("due_at") - ago)
    News.objects.update(at=F("at") - ago)
    write_due_letters()
    channel_news.gather()
    notices.notices.deliver_due()
    return [each.body["text"] for each in chat.requests[before:]]


def test_a_pause_and_a_result_arrive_and_the_page_says_so(chat, ring, panel, client):
    panel.on("submit", down, seats=["dee"])
    run = play(ring, "Which plan, @all?")
    (paused,) = heard(chat)
    assert "A run has paused" in paused and "A neuron failed" in paused
    assert "dee" not in paused.replace(run.code, "") and "disk is full" not in paused
    panel.mend()
    runs.resume_run(run)
    drain(run)
    assert not heard(chat) and "being gathered" in client.get(page()).text
    (result,) = heard(chat, minutes_on=1)
    assert f"**Consensus** · [Open the run](http://127.0.0.1:8000/runs/{run}/)" in result
    assert "Which plan, ＠all?" in result and f"Answer: {BEST}" in result
    assert client.get(page()).text.count("Delivered") == 2 and not News.objects.exists()


def test_a_waiting_ballot_names_nobody_and_shows_no_solution(chat, panel):
    run = play(ring_with(panel, {"ada": {"submits": False}, "ben": {"submits": False}}))
    (waiting,) = heard(chat)
    assert waiting.count("A ballot waits") == 1 and "It is due by" in waiting
    said = waiting.replace(run.code, "")
    assert not [word for word in ("ada", "ben", "Plan ", "/enter/", *SEATS) if word in said]
    assert not heard(chat, minutes_on=5)
    play_out(run, Person(run, "ada"), Person(run, "ben"))
    assert BEST in heard(chat, minutes_on=1)[0]


def test_a_run_with_parts_is_told_of_once(chat, panel):
    stack = make_flow("stack", flows_file(panel))
    ring, rows = Team.default().called("facts"), [TaskRow(1, "Which plan?", expected="1")]
    for begin, headline, said in [
        (lambda: start(stack), "Consensus", "Answer: The verdict say 1"),
        (lambda: start(ring, test=Plan("2")), "Converged", "Answer: The facts say 1"),
        (lambda: start_evaluation(ring, rows, "tasks.csv"), "Finished", "“facts” answered 1"),
    ]:
        run = drain(begin())
        (notice,) = heard(chat, minutes_on=1)
        assert notice.startswith(f"**{headline}**") and run.code in notice and said in notice


def test_a_channel_hears_only_what_it_chose_and_only_of_its_team(chat, ring, panel, client):
    client.post(own_page(), {"name": "general", "results": "on"})
    play(make_ring(panel.ring_file(), Team.objects.create(name="other")))
    runs.pause_run(start(ring))
    assert not heard(chat)
    panel.on("judge", first_shown)
    play(ring)
    (result,) = heard(chat)
    assert "No Consensus" in result and "plan" not in result.lower()


def test_a_flow_that_a_ruling_has_reopened_is_not_told_of(chat, panel, owner):
    stack = make_flow("stack", flows_file(panel))
    split_in(panel, "facts")
    run = play(stack)
    rulings.rule(run, owner, "again", note="Look again.")
    assert not run.ended and not heard(chat)


@pytest.mark.parametrize("how", ["removed", "deactivated", "deleted"])
def test_what_someone_keeps_is_off_once_they_go_until_it_is_taken_over(chat, ring, how):
    ada, boss = member("ada", "admin"), member("boss", "owner")
    ada.post(own_page(), {"take_over": ""})
    hook = Webhook.objects.create(team=ring.team, url="https://example.com/", keeper=ada.user)
    Webhook.objects.create(team=ring.team, url="https://example.org/")
    members = reverse("members", args=[ring.team_id])
    theirs = "the channel “general”, the webhook “example.com”"
    assert f"Keeps {theirs}" in boss.get(members).text
    play(ring)  # Its notice is still owed.
    if how == "removed":
        given = {"remove_member": ada.membership.pk}
        said = boss.post(reverse("change-members", args=[ring.team_id]), given, follow=True).text
        assert f"now off: {theirs}" in said and "as keeping the webhook “example.org”" in said
    elif how == "deactivated":
        ada.user.is_active = False
        accounts.save_account(ada.user)
    else:
        User.objects.filter(pk=ada.user.pk).delete()
    assert not heard(chat)
    play(ring)
    assert not heard(chat, minutes_on=1) and hook.delivery_set.count() == 1
    assert [*Webhook.objects.values_list("active", flat=True)] == [False, True]
    assert "It is off" in boss.get(page()).text
    boss.post(own_page(), {"take_over": ""})
    play(ring)
    assert heard(chat, minutes_on=1)


def test_what_is_no_longer_so_is_not_sent(chat, ring):
    resumed, deleted = start(ring), start(ring)
    for run in resumed, deleted:
        runs.pause_run(run)
    channel_news.gather()
    runs.resume_run(resumed)
    deleted.delete()
    assert not heard(chat) and not Notice.objects.exists()


def test_many_runs_at_once_make_one_short_notice(chat, ring):
    for _ in range(7):
        runs.pause_run(start(ring, "A long question. " * 50))
    (notice,) = heard(chat)
    assert notice.count("Open the run") == 4 and "Paused: 3." in notice and len(notice) < 2000


def test_a_batchs_rows_are_counted_once_it_is_done_or_has_gone_on_for_long(chat, ring):
    play(ring, bulk=True)
    assert not heard(chat)
    second = start(ring, bulk=True)
    assert not heard(chat, minutes_on=5)
    assert "Consensus: 1." in heard(chat, minutes_on=30)[0]
    runs.pause_run(start(ring, bulk=True))
    drain(second)
    (counted,) = heard(chat, minutes_on=1)
    assert "Rows of a batch" in counted and "Paused: 1. Consensus: 1." in counted


def test_an_outage_is_retried_and_a_refusal_is_not(chat, ring, client, settings):
    settings.RETRY_SECONDS = 1
    chat.play(Reply(status=503), Reply(), Reply(status=404))
    runs.pause_run(start(ring))
    first = heard(chat)
    assert "Will try again" in client.get(page()).text and not heard(chat)
    runs.pause_run(start(ring))
    assert heard(chat, minutes_on=1) == first
    assert len(heard(chat, minutes_on=1)) == 1 and not heard(chat, minutes_on=90)
    assert [each.state for each in Notice.objects.all()] == ["sent", "failed"]
    assert "status 404" in client.get(page()).text


def test_a_fault_in_wording_a_notice_ends_it_with_a_cause(chat, ring, monkeypatch):
    monkeypatch.setattr(notices, "items_of", lambda notice: 1 / 0)
    runs.pause_run(start(ring))
    assert not heard(chat)
    assert Notice.objects.filter(state="failed", cause__contains="fault of its own").exists()


def test_the_test_button_says_how_it_went(chat, client, monkeypatch, settings, caplog):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not chat.closing.wait(0.02):
            handler.wfile.write(b" ")

    def press():
        return client.post(own_page(), {"test": ""}, follow=True).text

    chat.play(
        Reply(), Reply(status=307, headers={"location": f"{chat.url}/moved"}), lambda _: None, drip
    )
    for said in "Mattermost accepted a test", "status 307", "could not be reached":
        assert said in press()
    assert [each.path for each in chat.requests] == ["/hooks/hush"] * 3
    monkeypatch.setattr(chat_services, "TIMEOUT", 0.1)
    assert "did not answer within" in press()
    assert "hush" not in all_stored() + client.get(own_page()).text + caplog.text
    settings.SECRET_KEY = "another"
    client.force_login(Team.default().members.get())
    assert "Enter it again" in press()


@pytest.mark.parametrize("in_admin", [False, True])
def test_a_team_admin_adds_a_hosted_service_but_no_server(db, server, monkeypatch, in_admin):
    admin = member("ada", "admin")

    def add(name, address):
        given = EVERYTHING | {"name": name, "address": address, "team": Team.default().pk}
        answer = admin.post("/admin/tournaments/channel/add/" if in_admin else page(), given)
        assert "hush" not in answer.text
        return answer.text

    refused = add("typed name", f"mmost://127.0.0.1:{server.server_port}/hush")
    assert "takes a site admin" in refused and "typed name" in refused
    add("general", SLACK)
    assert "already" in add("general", SLACK)
    monkeypatch.setattr(channels, "MOST_CHANNELS", 1)
    assert "up to 1 channels" in add("second", SLACK)
    assert list(Channel.objects.values_list("name", "service")) == [("general", "Slack")]


def test_a_channel_is_tested_and_removed_in_admin_or_on_its_page(chat, client, ring):
    rows, pk = "/admin/tournaments/channel/", Channel.objects.get().pk
    client.post(rows, {"action": "test", "_selected_action": pk})
    assert "A test from Verdion" in client.get(f"{rows}{pk}/change/").text
    runs.pause_run(start(ring))
    client.post(own_page(), {"remove": ""})
    assert not (heard(chat) or Channel.objects.exists() or News.objects.exists())
