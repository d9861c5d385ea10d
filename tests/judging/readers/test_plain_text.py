import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judging.readers import plain_text, read_text
from rings.errors import BadInput


def read(content):
    notes = []
    return list(plain_text.read_lines(content, notes)), " ".join(notes)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Orléans;Crème brûlée;6,50 €\nMálaga;Piña asada;4,10 €", "cp1252"),
        ("item,price\nCafé,£4.50", "cp1252"),
        ("1,20°C\n2,5 µg", "cp1252"),
        ("plain\n" * 99_999 + "It’s José", "cp1252"),
        ("miasto;ludność\nŁódź;670\nWrocław;640", "cp1250"),
        ("город;число\nМосква;1", "cp1251"),
        ("品名,産地\nさくらんぼ,山形県①", "cp932"),
        ("さくらんぼ,山形県\n" * 30_000 + "終わり", "cp932"),
        ("城市,人口\n北京,21\n上海,24", "gbk"),
        ("城市,人口\n臺北,2\n高雄,3", "big5"),
        ("도시,인구\n서울,9\n부산,3", "cp949"),
        ("จังหวัด,จำนวน\nเชียงใหม่,3", "cp874"),
    ],
    ids=range(12),
)
def test_another_encoding_is_read_and_named_as_a_guess(text, encoding):
    lines, notes = read(text.encode(encoding))
    assert lines == text.split("\n")
    assert "which is a guess" in notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_needs_no_note(encoding):
    assert read("town\r\nZu\u0308rich\rŁódź\n\n".encode(encoding)) == (
        ["town", "Zürich", "Łódź"],
        "",
    )


def test_one_damaged_byte_does_not_change_the_encoding():
    lines, notes = read("Zürich\n".encode() + b"Od\xffense")
    assert lines == ["Zürich", "Od\ufffdense"]
    assert "damaged" in notes


def test_what_a_terminal_does_not_show_is_left_out_and_named():
    lines, notes = read("\x1b[1;31mERROR\x1b[0m disk\xa0full".encode())
    assert lines == ["ERROR disk full"]
    assert "colour codes" in notes
    assert "No-break spaces" in notes


@pytest.mark.parametrize(
    "content",
    [
        random.Random(1).randbytes(400),
        b"\0\0\0\x18ftypmp42" + bytes(99),
        b"\x7fELF\x02" + bytes(99),
    ],
    ids=["random", "film", "program"],
)
def test_a_binary_file_is_refused(content):
    with pytest.raises(BadInput, match="no readable text"):
        read(content)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aé東 ,", max_size=9), max_size=9), st.sampled_from(["\n", "\r\n", "\r"]))
def test_lines_keep_their_numbers_in_a_file_of_many_blocks(lines, end):
    written = [*(lines * 3000), "last"]
    assert read(end.join(written).encode()) == (written, "")


def test_a_line_longer_than_a_chunk_stays_whole_and_empty_lines_at_the_end_go():
    assert read(b"a" * 65_535 + b"\r\n" + b"b" * 200_000 + b"\n" * 200_000)[0] == [
        "a" * 65_535,
        "b" * 200_000,
    ]


def test_where_every_character_counts_only_true_damage_is_refused():
    assert read_text("the sign \ufffd".encode(), []) == "the sign \ufffd"
    with pytest.raises(BadInput, match="Line 2 has a damaged character"):
        read_text("one line\nand the next".encode("utf-16") + b"x", [])
