import bz2
import gzip
import io
import json
import lzma
import tarfile

import pytest

from judging.readers import files, read_file
from rings.errors import BadInput
from tests.judging.readers.documents.made import read, zipped
from tournaments.files.chunks import unpack

FILES = {"logs/web.log": b"timed out\n", "jobs.csv": b"job,n\nbackup,312\n"}
SEEN = ["[File logs/web.log]", "timed out", "[File jobs.csv]", "job,n", "backup,312"]


def tar(files, mode="w:gz"):
    with tarfile.open(fileobj=(saved := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return saved.getvalue()


def nested(content, levels):
    return nested(zipped({"inner": content}), levels - 1) if levels else content


@pytest.mark.parametrize(("ending", "packing"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_the_file(ending, packing):
    found = read_file(f"jobs.csv.{ending}", packing.compress(FILES["jobs.csv"]))
    assert found.about()["text"] == "job,n\nbackup,312" and found.tables[0].name == "jobs"


@pytest.mark.parametrize("pack", [zipped, tar])
def test_each_file_of_an_archive_is_read_under_its_name(pack):
    assert read("all", pack(FILES | {"__MACOSX/._jobs.csv": b"\0", "logs/": b""})) == (SEEN, [])


def test_a_row_keeps_its_line_through_nesting_and_broken_lines():
    content = zipped({"long.log": "x" * 40_001, "more.zip": zipped(FILES)})
    (table,) = read_file("all.zip", content).tables
    line, *cells = json.loads(unpack(table.pieces[0].data)[0])
    assert (read("all.zip", content)[0][line - 1], cells) == ("backup,312", ["backup", 312])


def test_what_cannot_be_read_is_named_and_no_note_is_lost():
    lines, notes = read("all.zip", zipped(FILES | {f"{n}.bin": bytes(9) for n in range(32)}))
    assert lines[:5] == SEEN and lines[-1].startswith("[Note] 31.bin is left out.")
    assert notes[0].startswith("0.bin is left out.") and "last 2 lines are further" in notes[-1]


def with_password(content):
    at = content.rindex(b"PK\x01\x02") + 8
    return content[:at] + b"\x01" + content[at + 1 :]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: zipped({}), "no readable text"),
        (lambda: with_password(zipped({"a.log": "x"})), "a.log is left out. It has a password"),
        (lambda: zipped(FILES)[:-30], "not a readable zip"),
        (lambda: nested(b"text", 6), "more than 5 levels deep"),
        (lambda: zipped({f"{n}.log": "x" for n in range(2_001)}), "over 2,000 files"),
    ],
)
def test_an_archive_is_refused_with_the_cause(make, message):
    with pytest.raises(BadInput, match=message):
        read("all.zip", make())


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda text: zipped({"a": text})])
def test_the_limit_on_size_is_shared_by_all_that_is_nested(pack, monkeypatch):
    # Each is under the limit, and has so few lines that only its unpacked size can refuse it.
    monkeypatch.setattr(files, "Allowance", lambda *_, whole=files.Allowance: whole(10**6))
    inner = pack(bytes(600_000))
    assert read("all.zip", zipped({"one": inner, "a.log": "x"}))[0][-1] == "x"
    with pytest.raises(BadInput, match="over the limit of 100 MB"):
        read("all.zip", zipped({"one": inner, "two": inner, "a.log": "x"}))
