"""The brief on every surface, and its forms."""

import asyncio
import re
from html import unescape
from io import BytesIO

import pytest
from django.test import Client
from docx import Document
from mcp import Client as McpClient

from judging.uploads import store
from rings.experts import Invitee
from rings.letters import quote
from rings.models import Team
from tests.judging.outbox.test_notices import chat, heard  # noqa: F401
from tests.support import decisions
from tests.support.decisions import CHURN, FIVE, OBJECTION
from tests.support.driving import drain, make_ring, play
from tests.support.panel import agreeing, first_shown
from tests.support.visitors import Caller, Person, copied_link, member
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow
from tournaments.models import Run
from tournaments.reports.briefs.messages import word_letter
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import in_words, read_report, report
from verdion_site.api.chat.answers import word_result
from verdion_site.api.mcp_backends import Local
from verdion_site.api.mcp_tools import server as mcp_server

pytestmark = pytest.mark.usefixtures("owner")


@pytest.fixture
def board(db, panel):
    return make_ring(decisions.ring_file(panel, on_failure="continue"))


def front_of(response):
    """Gives the words of the first tab."""
    assert response.status_code == 200
    html = response.text.partition('id="how"')[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def from_word(content):
    return "\n".join(each.text for each in Document(BytesIO(content)).paragraphs)


def from_chat(run):
    answer = word_result(run, "/", wants_json=False, stops=[])
    return answer.content + answer.reasoning


def from_mcp(run):
    tools = mcp_server(Local(run.team))

    async def read():
        async with McpClient(tools) as agent:
            return await agent.call_tool("get_result", {"run": run.code})

    return asyncio.run(read()).structured_content["brief"]


def test_what_stands_against_an_answer_is_everywhere_and_in_one_order(
    board,
    panel,
    client,
    mail,
    chat,  # noqa: F811
):
    decisions.object_to(panel)
    scan = store(Team.default(), None, "lease.txt", b"Clause 14.2")
    run = play(board, guests=[Invitee("ada@example.com", submits=False)], files=[scan])
    run.task.files[0]["notes"] = ["Page 3 could not be read."]
    run.task.save()
    mail.collect()
    Person(run, "ada").send(verdict="tie", same="yes")
    run = drain(Run.objects.get(pk=run.pk))
    shared = copied_link(client.post(f"/runs/{run}/shares/", follow=True))
    inside = {
        "page": front_of(client.get(f"/runs/{run}/")),
        "Markdown": client.get(f"/runs/{run}/export.md").text,
        "Word": from_word(client.get(f"/runs/{run}/export.docx").content),
        "Word by API": from_word(
            Caller(member("al")).get(f"/runs/{run}/export?format=docx").content
        ),
        "terminal": in_words(run),
        "chat": from_chat(run),
        "MCP": from_mcp(run),
    }
    outside = {
        "shared page": front_of(Client().get(shared)),
        "mail": mail.collect("ada@example.com")[-1].text,
        "notice": heard(chat, minutes_on=1)[-1],
    }
    order = [decisions.SHORT[:20], "How far to trust it", "Open objection", OBJECTION]
    order += ["File note", "Missing reply"]
    for surface, said in (inside | outside).items():
        expected = order[surface == "notice" :]  # A notice has only the short answer.
        assert "Contested" in said and all(part in said for part in expected), surface
        assert sorted(expected, key=said.index) == expected, surface
        assert ("The disk is full" in said) == (surface in inside), surface
    assert "Page 3" not in outside["shared page"] + outside["notice"]


def test_the_owner_of_a_rejection_is_mailed_its_memo(board, panel, owner, mail):
    decisions.split(panel)
    play(board, owner=owner)
    (letter,) = mail.collect()
    assert letter.subject == "No Consensus: Bridge loan or cost cuts"
    assert all(said in letter.text for said in (decisions.CRUX, "Choose this if", CHURN))


def test_a_split_offers_one_choice_for_each_side(board, panel, client):
    decisions.split(panel)
    assert client.get(f"/runs/{play(board)}/").text.count('name="position"') == 2


def test_answers_run_the_next_turn_which_says_what_changed(board, panel, client):
    decisions.split(panel)
    first = play(board, decisions.RUNWAY)
    decisions.agree(panel)
    client.post(f"/runs/{first}/answers/", {"answer-0": "Four fifths.", "answer-1": " "})
    second = drain(Run.objects.latest("pk"))
    assert (second.follows_up, second.task.text) == (first, decisions.RUNWAY)
    assert report(first)["settlement"]["next_run"] == second.code
    (told,) = panel.asked("submit")[-1]["context"]["clarifications"]
    assert CHURN in told and told.endswith("Four fifths.")
    changed = front_of(client.get(f"/runs/{second}/")).partition("What changed")[2]
    assert re.match(f" Given {re.escape(CHURN)} Four fifths. Before .*Three say", changed, re.I)
    shared = copied_link(client.post(f"/runs/{second}/shares/", follow=True))
    assert "Take the bridge" not in Client().get(shared).text

    client.post(f"/runs/{second}/answers/", {"answer-1": "True."})
    assert "Unchanged: In a line, the result is still" in in_words(drain(Run.objects.latest("pk")))


def test_a_member_who_may_not_settle_a_rejection_can_still_answer(board, panel, owner):
    decisions.split(panel)
    run = play(board, owner=owner)
    member("ada").post(f"/runs/{run}/answers/", {"answer-0": "Half."})
    assert run.follow_ups.exists() and not report(run)["settlement"]


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"answer-0": " "}, "at least one of the boxes"),
        ({"answer-0": "Kept. " * 400}, "2,000"),
        ({"answer-0": "Kept.", "answer-9": "Stray."}, "no longer has those questions"),
    ],
)
def test_answers_that_are_refused_stay_in_their_boxes(board, panel, client, typed, fault):
    decisions.agree(panel)
    run = play(board)
    shown = client.post(f"/runs/{run}/answers/", typed).text
    assert fault in shown and f"{typed['answer-0']}</textarea>" in shown
    assert Run.objects.count() == 1


def test_answers_for_a_ring_that_is_gone_are_refused_and_kept(board, panel, client):
    decisions.agree(panel)
    run = play(board)
    board.delete()
    shown = client.post(f"/runs/{run}/answers/", {"answer-0": "Kept."}).text
    assert 'role="alert"' in shown and "Kept.</textarea>" in shown


def test_a_share_link_shows_the_questions_without_boxes(board, panel, client):
    decisions.agree(panel)
    shared = copied_link(client.post(f"/runs/{play(board)}/shares/", follow=True))
    shown = Client().get(shared).text
    assert "No rent is in arrears." in shown and "<textarea" not in shown and FIVE[0] in shown


def test_the_owner_changes_the_title(board, panel, client):
    decisions.agree(panel)
    run = play(board, "Can we leave?")

    def rename(title):
        return client.post(f"/runs/{run}/title/", {"title": title}, follow=True).text

    assert '<h1 dir="auto">&lt;Lease&gt; exit</h1>' in rename(" <Lease>\nexit")
    assert client.get(f"/runs/{run}/export.md").text.startswith("# \\<Lease> exit\n")
    assert f'value="{"x" * 101}"' in rename("x" * 101)
    assert '<h1 dir="auto">Can we leave?</h1>' in rename("")


def test_a_stack_that_stops_counts_only_the_steps_that_it_took(db, panel, client):
    panel.on("judge", first_shown)
    run = play(make_flow("stack", flows_file(panel)))
    assert "went through one of its three steps." in front_of(client.get(f"/runs/{run}/"))


@pytest.mark.parametrize(
    ("text", "below"),
    [
        ("Lease it. Cash is short.", "Cash is short."),
        ("**Lease it.**\n\nCash is short.", "Cash is short."),
        ("Lease it, if cash is short.", "Lease it, if cash is short."),
    ],
)
def test_a_written_brief_does_not_say_its_short_answer_twice(ring, panel, client, text, below):
    panel.on("submit", {"text": text, "answer": "Lease it."})
    panel.on("judge", agreeing)
    run = play(ring)
    exported = client.get(f"/runs/{run}/export.md").text
    assert f"**Lease it.**\n\n{below}\n" in exported
    assert f"Lease it.\n\n{below}\n" in in_words(run)
    assert quote(f"Lease it.\n\n{below}") in word_letter(write_brief(read_report(run)))


def test_a_new_title_is_kept_as_a_draft_until_it_is_stored(ring, client, owner):
    run = play(ring)
    draft, address = f"title/{run}/{owner.pk}", f"/runs/{run}/title/"
    refused = client.post(address, {"title": "x" * 101}).text
    assert f'data-draft="{draft}"' in refused and "data-stored" not in refused
    assert f'data-stored="{draft}"' in client.post(address, {"title": "Vans"}, follow=True).text


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("You need cash", "you need cash"),
        ("Helix agrees", "Helix agrees"),
        ("The Hague agrees", "The Hague agrees"),
    ],
)
def test_choose_this_if_runs_on_as_one_sentence(board, panel, given, shown):
    decisions.split(panel)
    reported = read_report(play(board))
    reported.camps[0].choose_if = given
    assert shown in [side.choose_if for side in write_brief(reported).sides]
