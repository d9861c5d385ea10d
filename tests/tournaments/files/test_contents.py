import gzip
import io
import tarfile

import docx
import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from rings.errors import BadInput
from rings.models import Team
from tests.tournaments.files.test_pairs_file import workbook
from tournaments.files import attachments, contents, guards
from tournaments.files.chunks import unpack


def read(name, content):
    return contents.read(name, content.encode() if isinstance(content, str) else content)


def lines(found):
    return [line for piece in found.text for line in unpack(piece.data)]


def pdf(*pages, password=None):
    writer, saved = PdfWriter(), io.BytesIO()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(name) for key, name in font.items()})
    for text in pages:
        page, stream = writer.add_blank_page(300, 300), ContentStream(None, None)
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F"): font})
        stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(saved)
    return saved.getvalue()


def tar():
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.log"))
    return saved.getvalue()


def test_documents():
    found = read("C:\\Users\\me\\Report.PDF", pdf("Cause one", "", "Cause two"))
    assert (found.name, lines(found)) == (
        "Report.PDF",
        ["[Page 1]", "Cause one", "[Page 3]", "Cause two"],
    )
    assert found.notes == ["Pages with no readable text: 2."]
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph("Before\tall").add_run(" else")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "AB", strict=True):
        cell.text = text
    document.add_paragraph("After")
    document.save(saved)
    assert lines(read("notes.docx", saved.getvalue())) == ["Before\tall else", "A | B", "After"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.log", b" \n\n", "empty.log: It has no readable text"),
        ("photo.png", bytes(range(256)) * 9, "no readable text"),
        ("scan.pdf", pdf(""), "If it is a scan"),
        ("locked.pdf", pdf("x", password="y"), "has a password"),
        ("broken.pdf", b"%PDF-1.7 and no more", "not a readable PDF"),
        ("blank.xlsx", workbook([]), "no readable text"),
        ("cut.gz", gzip.compress(b"line\n" * 999)[:-9], "damaged"),
        ("logs.tar.gz", tar(), "an archive"),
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
