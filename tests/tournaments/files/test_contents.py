import gzip

import pytest

from rings.errors import BadInput
from rings.models import Team
from tests.tournaments.files.documents.made import pdf, read, zipped
from tests.tournaments.files.test_pairs_file import workbook
from tournaments.files import attachments, contents, guards


def test_a_name_loses_its_folders():
    assert contents.read("C:\\Users\\me\\Report.PDF", pdf("Cause one")).name == "Report.PDF"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.log", b" \n\n", "empty.log: It has no readable text"),
        ("photo.png", bytes(range(256)) * 9, "no readable text"),
        ("blank.pdf", pdf(""), "no readable text"),
        ("locked.pdf", pdf("x", encrypt="y"), "has a password"),
        ("broken.pdf", b"%PDF-1.7 and no more", "not a readable PDF"),
        ("blank.xlsx", workbook([]), "no readable text"),
        ("cut.gz", gzip.compress(b"line\n" * 999)[:-9], "not a readable gzip"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "Save it as DOCX"),
        ("a.odt", zipped({"mimetype": "vnd.oasis.opendocument.text"}), "Save it as DOCX"),
        ("a.7z", b"7z\xbc\xaf", "Pack it as a zip"),
        ("cut.png", b"\x89PNG", "not a readable picture"),
        ("bomb.gz", gzip.compress(b"a" * 10**6) * 5000, "over the limit of 100 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, content, message):
    with pytest.raises(BadInput, match=message):
        read(name, content)


def test_small_files_go_whole_and_all_together_are_limited(db, monkeypatch):
    def attach(*sizes, name="{}.md"):
        made = [
            attachments.store(Team.default(), None, name.format(n), b"a" * s)
            for n, s in enumerate(sizes)
        ]
        return [bool(file["text"]) for file in attachments.manifest(made)]

    assert attach(8_001, *[7_000] * 4, 10) == [False, True, True, True, False, True]
    with pytest.raises(BadInput, match="Two files are called"):
        attach(1, 1, name="same.md")
    monkeypatch.setattr(guards, "MAX_BYTES", 1_000_000)
    with pytest.raises(BadInput, match="over 1 MB together"):
        attach(600_000, 600_000)
