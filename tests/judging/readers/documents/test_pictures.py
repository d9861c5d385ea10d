import io

import docx
import pytest
from PIL import Image

from judging import uploads
from judging.readers.documents import recognition
from rings.errors import BadInput
from rings.experts import Invitee
from rings.models import Neuron, Team
from tests.judging.readers.documents.made import picture, read, saved, zipped
from tests.support.driving import make_ring, start
from tournaments.files import attachments

TEXT = ["Received in full: 5310", "Thank you for the order"]
SEEN = ["[Picture, read by OCR]", *TEXT, "[End of the picture]"]


def held_sideways():
    (exif := Image.Exif())[274] = 6
    return saved(picture(*TEXT).transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


@pytest.mark.parametrize(
    "content",
    [
        saved(picture(*TEXT, mode="RGBA", ground=(0, 0, 0, 0))),
        held_sideways(),
        saved(picture(*TEXT).rotate(180)),
    ],
    ids=["transparent", "held sideways", "upside down"],
)
def test_a_picture_is_read_as_it_is_seen_and_marked(content):
    lines, (note,) = read("receipt", content)
    assert lines == SEEN and "text recognition (OCR)" in note


@pytest.fixture
def no_recognition(monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)


def in_word(*images):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("See below")
    for image in images:
        document.add_picture(io.BytesIO(saved(image)))
    document.save(content)
    return content.getvalue()


def test_without_recognition_the_message_says_what_to_install(no_recognition):
    lines, (note,) = read("a.png", saved(picture()))
    assert lines == ["[Picture, not read]"] and "pip install 'verdion[ocr]'" in note
    lines, (note,) = read("a.docx", in_word(picture()))
    assert lines == ["See below", "[Picture, not read]"] and "verdion[ocr]" in note


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.png", saved(picture())),
        ("a.pdf", saved(picture("Paid"), "PDF")),
        ("a.zip", zipped({"a.png": saved(picture())})),
    ],
    ids=["picture", "scan", "archive"],
)
def test_without_recognition_a_run_needs_a_neuron_that_sees(db, no_recognition, name, content):
    ring = make_ring(
        {
            "providers": {"p": {"api": "openai", "base_url": "http://localhost/unused"}},
            "neurons": {each: {"provider": "p", "model": each} for each in "abc"},
            "rings": {"models": {"seats": list("abc")}},
        }
    )
    stored = uploads.store(ring.team, None, name, content)
    with pytest.raises(BadInput, match=rf"{name} is a picture.*pip install 'verdion\[ocr\]'"):
        start(ring, files=[stored])
    assert start(ring, files=[stored], guests=[Invitee("ann@example.com")]).task.files
    with_text = uploads.store(ring.team, None, "a.docx", in_word(picture()))
    assert start(ring, files=[with_text]).task.files
    Neuron.objects.filter(name="b").update(sees_pictures=True)
    assert start(ring, files=[stored]).task.files[0]["pictures"]


def test_copies_are_kept_for_models_that_see_within_limits(db, no_recognition):
    images = [picture(size=(3_136, 400)), *(picture(str(n)) for n in range(20))]
    stored = uploads.store(Team.default(), None, "a.docx", in_word(*images))
    (file,) = attachments.manifest([stored])
    assert file["pictures"] == [{"page": None, "type": "image/jpeg"}] * 20
    assert Image.open(io.BytesIO(attachments.picture(file, 0))).size == (1_568, 200)
    assert "only the first 20 pictures" in file["notes"][-1]


def test_recognition_stops_at_its_limit_across_an_archive(monkeypatch):
    monkeypatch.setattr(recognition, "_read_lines", lambda image: [])
    lines, _ = read("a.zip", zipped({f"{n}.png": saved(picture()) for n in range(41)}))
    assert "40.png is left out. It is a picture. Text recognition stops after 40" in lines[-1]
