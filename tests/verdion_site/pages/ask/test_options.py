"""Options on the Ask page, and their ranking on the result's."""

import re

import pytest

from judging.estimates import estimate_runs
from tests.support.driving import drain, make_ring, play
from tests.support.panel import first_shown
from tests.tournaments.kinds.flows.scenes import flows_of, make_flow
from tournaments.intake.panels import freeze
from tournaments.models import Attachment, Run

pytestmark = pytest.mark.usefixtures("owner")


def asking(ring, *options, **more):
    return {"ring": ring.key, "text": "Which?", "answer_form": "open", "option": options} | more


def upload(client, ring, name, content, option=2):
    address = f"/teams/{ring.team_id}/files/?name={name}&option={option}"
    return client.post(address, content, "application/octet-stream").text


def uploaded(page):
    return dict(re.findall(r'name="(option_file\d+)"\s+value="(\w+)"', page))


def test_options_are_typed_or_read_whole_from_files_that_are_no_evidence(ring, client):
    bid = "\n".join(f"Line {n} of the bid" for n in range(900))
    file = uploaded(upload(client, ring, "bid.txt", bid.encode(), option=3))
    client.post("/ask/", asking(ring, "Buy\r\nit", " ", "", "Wait", **file))
    task = Run.objects.get().task
    assert (task.options, task.option_names) == (["Buy\nit", bid, "Wait"], ["", "bid.txt", ""])
    assert not task.files and not task.attachments.exists()


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ([], "Give 2 to 12 options, not 1."),
        ([f"Bid {n}" for n in range(12)], "Give 2 to 12 options, not 13."),
        (["Buy", "Buy "], "Options 2 and 3 are the same."),
    ],
)
def test_refused_options_come_back_with_their_files(ring, client, typed, fault):
    file = uploaded(upload(client, ring, "bid.txt", b"Lease"))
    page = client.post("/ask/", asking(ring, "", "", *typed, **file)).text
    assert fault in page and all(f"\n{text}</textarea>" in page for text in typed)
    assert uploaded(page) == {"option_file1": file["option_file2"]} and not Run.objects.exists()


def test_a_file_that_is_too_long_or_gone_is_refused(ring, client):
    long = upload(client, ring, "book.txt", b"word\n" * 50_000)
    assert "book.txt: An option may have up to 200,000 characters" in long and not uploaded(long)
    file = uploaded(upload(client, ring, "bid.txt", b"Lease"))
    Attachment.objects.all().delete()
    assert "Choose it again" in client.post("/ask/", asking(ring, "Buy", "", "Wait", **file)).text


def test_the_forecast_counts_calls_for_options(ring, client):
    def forecast(number):
        return client.post("/ask/forecast/", asking(ring, *map(str, range(number))))

    two, drafts, six = (forecast(n).context["estimate"].differing.calls for n in (2, 0, 6))
    assert two < drafts < six and "One is no choice" in forecast(1).text


def test_an_estimate_counts_combining_in_each_ring(db, panel):
    def calls(**rules):
        document = panel.ring_file(**rules)
        stack = make_flow("panel stacks", document | flows_of("panel"))
        return [
            estimate_runs(freeze(each), 0).differing.calls for each in (make_ring(document), stack)
        ]

    (ring, stack), (bare_ring, bare_stack) = calls(), calls(combine=False)
    assert ring > bare_ring and stack - bare_stack > ring - bare_ring
    # Four reviews and a framing come between the two Rings.
    assert bare_stack == pytest.approx(2 * bare_ring + 5, abs=1)


def test_a_rejection_ranks_its_options_and_marks_ties(ring, panel, client):
    panel.on("judge", first_shown)
    run = play(ring, task={"options": ["**Lease**", "Buy", "Wait"]})
    page = client.get(f"/runs/{run}/").text
    assert "The judges do not separate options" in page and page.count(">Tied<") == 3
    assert "<strong>Lease</strong>" in page and "who has moved on" not in page
    chosen = client.post(f"/runs/{run}/settle/", {"way": "choose", "position": "B"}, follow=True)
    assert "This is a person's decision" in chosen.text and 'id="answer"' in chosen.text


def test_a_stack_ranks_options_at_its_last_step(db, panel, client):
    stack = make_flow("panel stacks", panel.ring_file() | flows_of("panel"))
    client.post("/ask/", asking(stack, "Buy", "Wait"))
    page = client.get(f"/runs/{drain(Run.objects.get(parent=None))}/").text
    assert "The judges chose “Wait”" in page and "The ranking" in page
