"""Comments, follow-ups, search, share links, deletion and retention."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from judging import prompts
from judging.contract import read_request
from rings.experts import Invitee
from rings.models import Team
from tests.support.driving import all_stored, drain, play, start
from tests.support.listening import next_after
from tests.support.panel import BEST, down, first_shown
from tests.support.visitors import Person, copied_link, member, play_out
from tournaments.actions import settlements
from tournaments.actions.deletion import delete_expired
from tournaments.actions.runs import resume_run
from tournaments.models import Run
from tournaments.reports.records import export
from tournaments.reports.report import markdown
from tournaments.reports.verification import verify

pytestmark = pytest.mark.usefixtures("owner")


def comment(client, run, text):
    return client.post(f"/runs/{run}/comments/", {"comment-text": text}).text


def follow_up(client, run):
    given = {"follows": run.code, "ring": run.ring_id, "text": "And then?", "answer_form": "open"}
    response = client.post("/ask/", given)
    return drain(Run.objects.last()) if response.status_code == 302 else response.text


def found(client, words):
    return list(client.get("/", {"q": words}).context["page"])


def test_a_comment_reaches_a_teammates_socket_and_the_exports(ring, client):
    run = play(ring)
    pushed = next_after(
        f"/live/runs/{run}/", member("ada"), lambda: comment(client, run, "**Yes**")
    )
    assert "<strong>Yes</strong>" in str(json.loads(pushed)["regions"]["comments"])
    assert export(run)["comments"][0]["text"] == "**Yes**" and "**Yes**" in markdown(run)
    assert verify(export(run)) == "consensus"


def test_a_comment_is_posted_once_and_a_refused_one_comes_back(ring, client):
    run = start(ring)
    comment(client, run, "Twice")
    comment(client, run, "Twice")
    assert "is empty" in comment(client, run, " \n")
    shown = comment(client, run, "x" * 10_001)
    assert "up to 10,000 characters" in shown and "x" * 10_001 in shown
    assert run.comments.count() == 1


def test_a_comment_is_deleted_by_its_author_or_an_admin(ring, client):
    run, ada, ben = start(ring), member("ada"), member("ben")
    for remover, status in (ben, 403), (ada, 302), (client, 302):
        comment(ada, run, "Mine")
        address = f"/runs/{run}/comments/{run.comments.get().pk}/delete/"
        assert remover.post(address).status_code == status
        assert run.comments.exists() == (status == 403)


def test_a_follow_up_carries_the_result_and_the_dissent_to_every_neuron(ring, panel, client):
    earlier = play(ring)
    panel.server.requests.clear()
    later = follow_up(client, earlier)
    assert (later.follows_up, later.task.text) == (earlier, "And then?")
    for request in panel.asked():
        carried = request["context"]["earlier_result"]
        assert (carried["task"], carried["solution"]["text"]) == ("Which plan?", BEST)
        assert sorted(each["text"] for each in carried["dissent"]) == ["Plan 0", "Plan 1", "Plan 2"]
        prompt = prompts.wording(read_request(request), "", "secret").user
        assert prompt.index("Which plan?") < prompt.index("Plan 0") < prompt.index("And then?")
    assert later.code in client.get(f"/runs/{earlier}/").text


def test_a_follow_up_is_bounded_and_never_calls_a_choice_a_consensus(ring, panel, client):
    panel.on("submit", lambda seat, _: {"text": seat * 20_000})
    panel.on("judge", first_shown)
    settlements.choose_position(earlier := play(ring, "Why? " * 5000), None, "B")
    carried = follow_up(client, earlier).task.context["earlier_result"]
    assert carried["outcome"] == "The panel reached no Consensus. A person chose this position:"
    assert carried["solution"]["label"] == "B" and len(json.dumps(carried)) < 19_000


def test_only_a_result_is_followed_up(ring, client):
    assert "Only a run with a result" in follow_up(client, start(ring))


def test_search_finds_answers_and_comments_in_any_script_and_case(ring, panel, client):
    panel.on("submit", {"text": "Ärger in 北京"}, seats=["ann"])
    answered, commented = play(ring), start(ring)
    comment(client, commented, "Ask Ольга (a+b)")
    assert found(client, "ärger 北京") == [answered]
    assert found(client, "ольга (A+B)") == [commented]


def test_a_share_link_shows_the_result_and_nothing_of_the_team(ring, panel, client, owner):
    panel.on("submit", down, seats=["ann"])
    run = play(ring, owner=owner, guests=[Invitee("ada@example.com", submits=False)])
    resume_run(run, without=["ann"])
    play_out(drain(run), Person(run, "ada"))
    comment(client, run, "Between us")
    link = copied_link(client.post(f"/runs/{run}/shares/"))
    pages = [Client().get(link + part) for part in ("", "matches/1.2.1/", "solutions/s1/")]
    assert BEST in pages[0].text and "ann: 1 first draft missing" in pages[0].text
    for page in pages:
        assert page["X-Robots-Tag"] == "noindex"
        for secret in "Between us", "@example.com", "disk is full", run.code, "Owner", "<form":
            assert secret not in page.text
    assert link.split("/")[2] not in all_stored()


def test_a_share_link_is_revoked_alone_or_with_all_the_teams(ring, client):
    run = play(ring)
    links = [copied_link(client.post(f"/runs/{run}/shares/")) for _ in range(2)]
    client.post(f"/runs/{run}/shares/", {"revoke": run.shares.first().pk})
    assert [Client().get(link).status_code for link in links] == [404, 200]
    Team.objects.update(allow_shares=False)
    assert Client().get(links[1]).status_code == 404
    assert "does not allow" in client.post(f"/runs/{run}/shares/", follow=True).text


def test_a_run_under_way_is_neither_shared_nor_deleted(ring, client):
    run = start(ring)
    assert "once it has a result" in client.post(f"/runs/{run}/shares/", follow=True).text
    assert "Cancel the run" in client.post(f"/runs/{run}/delete/", follow=True).text


def test_deleting_leaves_no_word_of_the_run(ring, client, mail):
    run = play(ring, "Zebra crossing?", guests=[Invitee("ada@example.com")])
    ada = Person(run, "ada")
    ada.send(text="Zebra stripes")
    play_out(run, ada)
    comment(client, run, "Zebra talk")
    client.post(f"/runs/{run}/shares/")
    mail.collect()
    client.post(f"/runs/{run}/delete/")
    assert "Zebra" not in all_stored()
    assert ada.client.get(f"/runs/{run}/").status_code == 404


def test_runs_around_a_deleted_one_still_open(ring, panel, client):
    panel.on("judge", first_shown)
    first = play(ring)
    second = drain(settlements.rerun(first, None, "Again"))
    third = follow_up(client, second)
    client.post(f"/runs/{second}/delete/")
    assert "the next run was deleted" in client.get(f"/runs/{first}/").text
    assert drain(settlements.rerun(Run.objects.get(pk=first.pk), None, "Once more")).ended
    assert all(client.get(f"/runs/{run}/").status_code == 200 for run in (first, third))


def test_retention_deletes_only_what_ended_long_enough_ago(ring):
    old, recent, waiting = play(ring), play(ring), start(ring)
    for run, days in (old, 31), (recent, 29):
        Run.objects.filter(pk=run.pk).update(ended_at=timezone.now() - timedelta(days))
    Run.objects.update(started_at=timezone.now() - timedelta(99))
    delete_expired()
    assert Run.objects.count() == 3
    Team.objects.update(keep_days=30)
    delete_expired()
    assert list(Run.objects.order_by("pk")) == [recent, waiting]
