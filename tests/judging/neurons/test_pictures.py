"""Pictures go to the models that can see, and the result says who saw what."""

import io
import json
import re
from base64 import b64decode, b64encode
from html import unescape

import pytest
from PIL import Image, ImageDraw

from judging.evidence import pictures
from judging.models import Call
from judging.uploads import store
from judging.worker import attempts
from rings.models import Neuron
from tests.judging.providers.shapes import error, openai
from tests.support.driving import drain, make_ring, play, start
from tests.tournaments.kinds.flows.scenes import make_flow
from tournaments.actions.runs import resume_run
from tournaments.models import Piece
from tournaments.reports import records, report
from tournaments.reports.verification import verify
from tournaments.scheduler import queue

REFUSAL = error(400, "Invalid content type. image_url is only supported by certain models.")


def answer(handler):
    body = handler.received.body
    sent = json.dumps(body["messages"])
    if "You are a judge. " in sent:
        first, second = re.findall(r"Idea (\w)", sent)[-2:]
        return openai(json.dumps({"verdict": "@1" if first > second else "@2"}))
    if "response_format" in body:
        return openai(json.dumps({"points": [], "text": "A note.", "decision": "accept"}))
    return openai("ACTION: keep" if "ACTION:" in sent else f"Idea {body['model']}")


def pictures_in(body):
    content = body["messages"][-1]["content"]
    urls = [part["image_url"]["url"] for part in content if "image_url" in part]
    return [b64decode(url.partition(",")[2]) for url in urls]


def sent_to(server, model):
    return [each.body for each in server.requests if each.body["model"] == model]


@pytest.fixture
def document(db, server):
    server.play(answer)
    prices = {"input_price": 1, "output_price": 1}
    return {
        "providers": {"p": {"api": "openai", "base_url": server.url}},
        "neurons": {
            name: {"provider": "p", "model": name, "sees_pictures": name != "c", **prices}
            for name in "abc"
        },
        "rings": {"models": {"seats": list("abc")}},
    }


@pytest.fixture
def ring(document):
    return make_ring(document)


def scan(team, name="scan.txt", pages=(1, 2), size=100):
    """As the readers leave one, without the seconds that they take."""
    file = store(team, None, name, b"What was read.")
    file.about["pictures"] = [{"page": page, "type": "image/jpeg"} for page in pages]
    file.save()
    for n in range(len(pages)):
        Piece.objects.create(attachment=file, part="picture", first=n, data=drawn(name, n, size))
    return file


def drawn(name, n, size=100):
    return f"{name} {n} ".encode().ljust(size, b"#")


def who_saw(run):
    return {each["seat"]: each["saw"] for each in report.report(run)["pictures"]["seats"]}


@pytest.mark.process
def test_authors_and_judges_who_can_see_get_an_uploaded_picture(ring, server, owner, client):
    image, saved = Image.new("RGB", (600, 200), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((40, 60), "TOTAL 4711", fill="black", font_size=64)
    image.save(saved, "PNG")
    run = play(ring, files=[store(ring.team, None, "bill.png", saved.getvalue())])
    assert run.result == "consensus"
    seeing = [*sent_to(server, "a"), *sent_to(server, "b")]
    assert any("You are a judge" in str(body) for body in seeing)
    ((picture,),) = {tuple(pictures_in(body)) for body in seeing}
    assert Image.open(io.BytesIO(picture)).size == (600, 200)
    assert all("Picture 1 is from bill.png." in str(body) for body in seeing)
    for body in sent_to(server, "c"):
        assert not pictures_in(body)
        assert "4711" in str(body) and "You cannot be shown them" in str(body)

    lines = ["a, b saw the picture.", "c got only the text that was read from the picture."]
    for text in client.get(f"/runs/{run}/").text, report.markdown(run), report.in_words(run):
        assert all(line in text for line in lines)
    assert verify(records.export(run)) == "consensus"
    call = Call.objects.filter(assignment__seat="a").first()
    in_admin = unescape(client.get(f"/admin/judging/call/{call.pk}/change/").text)
    assert "Picture 1 is from bill.png." in in_admin
    assert b64encode(picture).decode()[:60] not in in_admin


@pytest.mark.parametrize("earlier", [False, True])
def test_a_task_with_no_pictures_says_nothing_of_them(ring, server, earlier):
    file = scan(ring.team, pages=())
    if earlier:
        del file.about["pictures"]
    run = play(ring, files=[file])
    assert run.result == "consensus" and report.report(run)["pictures"] is None
    assert "ictures" not in str([each.body for each in server.requests])


def test_past_the_limit_every_file_has_its_turn(ring, server):
    files = [scan(ring.team, pages=range(1, 21)), scan(ring.team, "photos.txt", [None, None])]
    run = play(ring, files=files)
    expected = [drawn("scan.txt", n) for n in range(18)] + [drawn("photos.txt", n) for n in (0, 1)]
    for body in sent_to(server, "a"):
        assert pictures_in(body) == expected and "2 of them cannot be shown" in str(body)
    assert "a, b saw 20 of the 22 pictures: scan.txt, page 1;" in report.in_words(run)
    assert who_saw(run)["a"][-2:] == ["photos.txt, picture 1", "photos.txt, picture 2"]


def test_pictures_stay_within_the_size_of_a_request(ring, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_BYTES", 250)
    monkeypatch.setattr(pictures, "MAX_BYTES_EACH", 150)
    files = [scan(ring.team, "huge.txt", [1], size=151), scan(ring.team, pages=[1, 2, 3])]
    assert who_saw(play(ring, files=files))["a"] == ["scan.txt, page 1", "scan.txt, page 2"]


def refusing(when):
    return lambda handler: (
        REFUSAL if pictures_in(body := handler.received.body) and when(body) else answer(handler)
    )


def test_a_refusal_is_met_once_in_a_whole_flow_and_the_result_tells_of_it(document, server):
    server.play(refusing(lambda body: body["model"] == "b"))
    flow = make_flow("twice", document | {"stacks": {"twice": {"steps": ["models", "models"]}}})
    run = play(flow, files=[scan(flow.team)])
    assert run.result == "consensus"
    first, *later = map(pictures_in, sent_to(server, "b"))
    assert first and later and not any(later)
    assert all(map(pictures_in, sent_to(server, "a")))
    for each in run, run.children.first():
        assert "b got only the text that was read from the 2 pictures, after a" in report.in_words(
            each
        )


def test_a_seat_that_has_seen_never_goes_on_with_less(ring, server):
    server.play(refusing(lambda body: body["model"] == "b" and "You are a judge" in str(body)))
    run = play(ring, files=[scan(ring.team)])
    assert run.pause == "failure" and "b failed" in run.cause
    Neuron.objects.update(sees_pictures=False)
    server.play(answer)
    resume_run(run)
    assert drain(run).result == "consensus" and all(map(pictures_in, sent_to(server, "b")))


def test_two_orders_in_flight_end_up_on_the_same_evidence(document, server):
    """One is answered with the pictures while the other is refused them."""
    ring = make_ring(document)
    run = start(ring, task={"options": ["Idea x", "Idea y"]}, files=[scan(ring.team)])
    claimed = list(iter(lambda: queue.claim(run.lineup["a"]["lane"]), None))
    one, other = (each for each in claimed if each.seat == "a")
    server.play(answer, REFUSAL, answer)
    answered, refused = attempts.make(one), attempts.make(other)
    attempts.record(refused)
    attempts.record(answered)
    assert not run.assignments.filter(seat="a").exclude(reply__isnull=True).exists()
    for each in (each for each in claimed if each.seat != "a"):
        attempts.attempt(each)
    assert drain(run).result == "consensus" and who_saw(run)["a"] == []
    assert not any(map(pictures_in, sent_to(server, "a")[2:]))


def test_the_forecast_counts_pictures_and_says_who_gets_them(ring, owner, client):
    def forecast(file):
        return client.post("/ask/forecast/", {"ring": ring.pk, "text": "?", "file": file.code})

    without, with_two = (forecast(scan(ring.team, pages=pages)) for pages in ([], [1, 2]))
    dear, cheap = (each.context["estimate"].agreeing.cost for each in (with_two, without))
    assert dear > 1.5 * float(cheap)
    assert "2 pictures for a, b" in with_two.text and "goes to c." in with_two.text
    assert "Pictures" not in without.text
