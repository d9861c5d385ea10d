import gzip

import pytest

from judging.readers import read_file
from rings.errors import BadInput
from tests.judging.readers.documents.made import pdf, read, zipped
from tests.judging.readers.test_pairs_file import workbook


def test_a_name_loses_its_folders():
    assert read_file("C:\\Users\\me\\Report.PDF", pdf("Cause one")).name == "Report.PDF"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.log", b" \n\n", "empty.log: It has no readable text"),
        ("photo.png", bytes(range(256)) * 9, "no readable text"),
        ("blank.pdf", pdf(""), "no readable text"),
        ("locked.pdf", pdf("x", encrypt="y"), "has a password"),
        ("broken.pdf", b"%PDF-1.7 and no more", "not a readable PDF"),
        ("blank.xlsx", workbook([]), "no readable text"),
        ("cut.docx", b"PK\x03\x04 and no more", "docx file: it is damaged or cut short"),
        ("cut.gz", gzip.compress(b"line\n" * 999)[:-9], "not a readable gzip"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "not a readable Office file"),
        ("a.odt", zipped({"mimetype": "vnd.oasis.opendocument.text"}), "damaged"),
        ("a.7z", b"7z\xbc\xaf", "Pack it as a zip"),
        ("cut.png", b"\x89PNG", "not a readable picture"),
        ("bomb.gz", gzip.compress(b"a" * 10**6) * 5000, "over the limit of 100 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(name, content, message):
    with pytest.raises(BadInput, match=message):
        read(name, content)
