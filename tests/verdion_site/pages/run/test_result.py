"""What a result's page says of agreement, combining, the map and luck."""

import re
from contextlib import closing
from html import unescape
from unittest.mock import patch

import pytest
from django.db import connection
from django.template.loader import render_to_string

from tests.support import backups
from tests.support.driving import play, start
from tests.support.panel import down
from tests.support.visitors import Person, copied_link, ring_with
from tests.tournaments.kinds.flows.scenes import flows_of, make_flow
from tournaments.reports import sentences
from tournaments.scheduler.stored_runs import view_of
from verdion_site.pages.run.parts import text_diff
from verdion_site.pages.tags import markdown

pytestmark = pytest.mark.usefixtures("owner")


@pytest.fixture(autouse=True)
def _agreeing(panel):
    backups.agree(panel)


def words(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub("<[^>]*>", "", response.text)).split())


def page(client, run, part=""):
    return words(client.get(f"/runs/{run}/{part}"))


def play_under(rules, ring, **options):
    with patch("tournaments.intake.new_runs.RULES", rules):
        return play(ring, **options)


def in_order(shown, *parts):
    return sorted(parts, key=shown.index) == list(parts)


def test_key_points_that_are_lines_of_the_text_are_shown_once(ring, panel, client):
    draft = {"text": "No.\n\n- It **burns** too.", "key_points": ["It burns too.", "Go off site."]}
    panel.on("submit", draft)
    shown = page(client, play(ring), "solutions/s1/")
    assert shown.count("It burns too.") == 1 and "Key points Go off site." in shown


@pytest.mark.parametrize(
    ("headline", "text", "shown"),
    [
        ("Go off site", "## Go off site\nIt burns.", "It burns."),
        ("No. Go off site.", "**No. Go off site.** It burns.", "It burns."),
        ("No", "No.", ""),
        ("No", "No, since it burns.", "No, since it burns."),
        ("1", "1. Count them.", "1. Count them."),
        ("$x^2$", "$x^2$\n\nSquare it.", "$x^2$\n\nSquare it."),
        ("Read it", "[Read it](https://example.com)", "[Read it](https://example.com)"),
        (None, "No.", "No."),
    ],
)
def test_a_text_does_not_open_with_its_headline_again(headline, text, shown):
    drawn = render_to_string("run/_solution.html", {"solution": {"answer": headline, "text": text}})
    assert (markdown(shown) in drawn) if shown else ("prose" not in drawn)


def test_it_reads_answer_trust_against_map_and_then_how_it_was_decided(ring, client):
    shown = page(client, play(ring))
    assert in_order(
        shown,
        *("A backup has to outlive", "All four reached this answer on their own"),
        *("What stands against it", "What it rests on", "Disputed", "Agreed ", "4 of 4 drafts"),
        *("Only one draft saw", "It was not voted on", "Combined by", "Drafts that agree"),
    )
    assert "Another answer" not in shown
    assert "**" not in shown.partition("The test")[0]


def test_a_run_with_no_rounds_shows_the_final_that_stood_in(ring, panel, client):
    panel.on("submit", lambda seat, _: {"text": backups.DRAFTS[seat], "answer": "No"})
    panel.on("combine", {"text": backups.COMBINED, "answer": "No"})
    run = play_under(2, ring, task={"answer_form": "text"})
    assert not run.rounds.exists() and "also served to confirm" in page(client, run)
    final = page(client, run, "matches/combined/")
    assert "Combined wins" in final and "Errors in Draft: It leaves out" in final
    assert "Combined text by" in page(client, run, "solutions/combined/")


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ({"text": "No."}, "did not win a blind vote"),
        ({"text": "No. " * 5000}, "was much longer than any draft"),
        (down, "was asked to combine the drafts, and gave no text"),
    ],
)
def test_a_combined_text_that_does_not_go_out_leaves_a_reason(ring, panel, client, reply, why):
    panel.on("combine", reply)
    shown = page(client, play(ring))
    assert in_order(shown, "What the drafts say", "Written by", why)
    assert "What changed from" not in shown and "A missing ballot" not in shown


def test_a_combined_text_that_changed_nothing_offers_no_changes(ring, panel, client):
    panel.on("combine", lambda _, request: request["solution"])
    shown = page(client, play(ring))
    assert "was no different" in shown and "See what it changed" not in shown


def test_what_changed_leaves_out_long_stretches_that_did_not():
    same = " ".join(f"w{n}" for n in range(100))
    (start, *_), change, (end, *_) = text_diff.compare(f"{same} old {same}", f"{same} new {same}")
    assert start.startswith("[…] w85") and change == ("", " old", " new")
    assert end.endswith("w14 […]")


def test_a_map_with_no_true_quote_says_so(ring, panel, client):
    invented = {"statement": "Tapes are best.", "for": [{"label": "1", "quote": "Use tapes"}]}
    panel.on("map", {"points": [invented]})
    shown = page(client, play(ring))
    assert "made no point with a quote" in shown and "Tapes" not in shown


def test_a_quote_loses_stray_marks_but_not_its_powers():
    assert sentences.quote("safe** up to 2**10 rows, **if") == "safe up to 2**10 rows, if"


def test_only_a_conflicting_draft_is_dissent(ring, panel, client):
    def judge(seat, request):
        alike = "Yes" not in (request["a"]["answer"], request["b"]["answer"])
        return backups.longer(seat, request) | {"same": alike}

    panel.on("submit", {"text": "It will do.", "answer": "Yes"}, seats=["bob"])
    panel.on("judge", judge)
    shown = page(client, play(ring))
    assert "Three of four reached this answer on their own" in shown
    assert in_order(shown, "Drafts that agree", "The other positions")
    assert "By bob" in shown.partition("The other positions")[2]


def test_a_rejection_leads_with_the_sides_and_then_the_map(ring, panel, client):
    backups.split(panel)
    shown = page(client, play(ring))
    assert in_order(shown, "No agreement", "Two say", "The sides", "Disputed", "Four ways forward")


def test_a_last_hearing_has_its_bracket_and_its_matches(ring, panel, client):
    panel.on("judge", {"verdict": "tie", "same": True})
    panel.on("judge", {"verdict": "tie", "same": False}, seats=["ann"])
    panel.on("judge", {"verdict": "tie"}, seats=["bob"])
    with patch("tournaments.protocol.sealed.rules2.likeness.mostly_same", return_value=True):
        run = play_under(2, ring)
    hearing = next(view_of(run).rounds[-1].matches())
    assert in_order(page(client, run), "Last hearing on sameness", "Hearing · Not found the same")
    assert "Only sameness counts here" in page(client, run, f"matches/{hearing.id}/")


def test_a_vote_heard_in_one_order_says_so(ring, client):
    run = play_under(2, ring)
    match = next(m for m in view_of(run).matches() if any(v.choice == "once" for v in m.votes))
    assert "heard in one order, so no vote" in page(client, run, f"matches/{match.id}/")


def test_a_run_under_rules_1_claims_no_agreement(ring, panel, client):
    panel.mend()
    shown = page(client, run := play_under(1, ring))
    assert in_order(shown, "Not graded", "Another answer", "Won 2 of 2 rounds", "Written by dee")
    assert not re.search("agree|object", shown) and "flipped coins" in page(client, run, "trust/")


def test_luck_is_given_with_how_often_the_ring_was_right(ring, client):
    runs = [play(ring), play(ring)]
    assert "Not known" in page(client, runs[0], "trust/")
    for run, right in zip(runs, [view_of(runs[0]).result.winner, "none"], strict=True):
        client.post(f"/runs/{run}/mark/", {"right": right})
    trust = client.get(f"/runs/{runs[0]}/trust/")
    assert trust.context["trust"].taste.percent > trust.context["trust"].coin.percent
    assert "1 of 2 times" in words(trust)
    assert "1 of 2 times" in words(client.post("/ask/luck/", {"ring": ring.pk}))
    assert "right in 1 of 2" in words(client.get(f"/admin/rings/ring/{ring.pk}/change/"))
    shared = copied_link(client.post(f"/runs/{runs[0]}/shares/", follow=True))
    assert "In real use" not in words(client.get(f"{shared}trust/"))
    assert client.get(f"/runs/{start(ring)}/trust/").status_code == 404


def test_a_stack_shows_what_its_last_ring_found(db, panel, client):
    run = play(make_flow("panel stacks", panel.ring_file() | flows_of("panel")))
    shown = page(client, run)
    assert in_order(shown, "All four reached", "4 of 4 drafts", "Combined by", "The flow")
    assert shown.count("All four reached") == 1 and "flipped coins" in page(client, run, "trust/")


def test_someone_with_a_seat_is_not_shown_who_combines(db, panel):
    run = play(ring_with(panel, {"ada": {"judges": False}}))
    ada, seen = Person(run, "ada"), []
    assert "Your conclusion in one line" in ada.desk().text

    def combine(seat, request):
        with closing(connection):
            seen.append(page(ada.client, run))
        return {"text": backups.COMBINED}

    panel.on("combine", combine)
    ada.send(text="It is not.", answer="No")
    assert "Being written" in seen[0] and "combining" not in seen[0]
    assert "Combined by dee" in page(ada.client, run)


@pytest.mark.parametrize(("given", "same"), [("yes", True), ("no", False), ("", None)])
def test_a_persons_ballot_asks_about_conflict(db, panel, given, same):
    run = play(ring_with(panel, {"ada": {"submits": False}}))
    ada = Person(run, "ada")
    assert "Would a reader conclude and act the same on either?" in ada.desk().text
    ada.vote(same=given)
    assert run.assignments.filter(seat="ada").earliest("pk").reply.get("same") is same
