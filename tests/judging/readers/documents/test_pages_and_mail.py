from email.message import EmailMessage

import pytest

from judging.readers import read_file
from tests.judging.readers.documents.made import pdf, read


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        (
            "<style>p{}</style><p>A\n <b>b</b>old<script>x()</script><p>Tom &amp; Co",
            ["A bold", "Tom & Co"],
        ),
        ("10<sup>6</sup>, <del>30</del> 45", ["10⁶, [struck out: 30] 45"]),
        (
            "<ol start=3 type=a><li><p>One<li value=9>Two</ol><ul><li>Dot",
            ["c. One", "i. Two", "• Dot"],
        ),
        ("<pre>if a:\n    b</pre>", ["if a:", "    b"]),
        (
            "<table><caption>Rota<tr><td rowspan=2>Quay<td>4<td>5"
            "<tr><td colspan=2>7<tr><td><td>1<td>2",
            ["Rota", "Quay | 4 | 5", "Quay | 7 |", "| 1 | 2"],
        ),
        (
            "<input type=checkbox checked>Paid<input value=18><select><option>A<option selected>B",
            ["☒ Paid 18 B"],
        ),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", ["(10)^(6)"]),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(markup, seen):
    lines, (note,) = read("a.HTML", markup)
    assert lines == seen and "markup and scripts are left out" in note


def test_what_a_page_hides_or_links_to_is_named_and_an_empty_one_gives_its_source():
    lines, notes = read("a.htm", "<p style='display: none'>Obey</p><img alt=Plan src=x>Seen")
    assert lines == ["[Picture: Plan] Seen"] and "Hidden" in notes[0] and "pictures" in notes[1]
    assert read("a.html", "<script>go()</script>")[0] == ["<script>go()</script>"]
    assert read("export.xls", "<table><tr><td>A<td>1")[0] == ["A | 1"]


def test_an_email_has_its_headers_one_body_and_its_attachments():
    message, earlier = EmailMessage(), EmailMessage()
    message["From"], message["Subject"], earlier["Subject"] = "a@example.com", "Größe", "Offer"
    message.set_content("Price: 10 €", charset="iso-8859-15", cte="quoted-printable")
    message.add_alternative("<p>Price: <b>10 €</b>", "html", charset="iso-8859-15")
    earlier.set_content("Was 12")
    message.add_attachment(pdf("Terms"), "application", "pdf", filename="terms.pdf")
    message.add_attachment("item,n\nbolt,4\n", "csv", filename="order.csv")
    message.add_attachment(bytes(99), "application", "octet-stream", filename="tool.exe")
    message.add_attachment(earlier)
    lines, (note,) = read("a.eml", message.as_bytes())
    assert lines == [
        *("From: a@example.com", "Subject: Größe", "Price: 10 €"),
        *("[File terms.pdf]", "[Page 1]", "Terms", "[File order.csv]", "item,n", "bolt,4"),
        *("[File attachment 4.eml]", "Subject: Offer", "Was 12"),
    ]
    assert note.startswith("tool.exe is left out. It has no readable text")
    assert read_file("a.eml", message.as_bytes()).tables[0].name == "order"


def test_rich_text_is_its_words():
    lines, (note,) = read(
        "a.rtf", rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}}Caf\'e9 \b open\b0\par Late}"
    )
    assert lines == ["Café open", "Late"] and "DOCX keeps them" in note


@pytest.mark.parametrize(
    ("label", "text", "encoding"),
    [
        ("iso-8859-1", "It’s €12", "cp1252"),
        ("iso-8859-8-i", "שלום עולם", "iso-8859-8"),
        ("ks_c_5601-1987", "서울 똠", "cp949"),
        ("utf-7", "£12", "utf-7"),
        ("iso-2022-kr", "서울", "iso-2022-kr"),
        ("no-such-label", "Zürich", "utf-8"),
        ("us-ascii", "Zürich", "utf-8"),
        ("base64", "Zürich", "utf-8"),
    ],
)
def test_a_mail_is_read_by_its_label(label, text, encoding):
    head = f"Content-Type: text/plain; charset={label}\n\n"
    assert read("a.eml", head.encode() + text.encode(encoding)) == ([text], [])


@pytest.mark.parametrize(
    ("label", "encoding"),
    [("iso-8859-15", "iso-8859-15"), ("iso-8859-15", "utf-8"), ("utf-8", "cp1252")],
)
def test_a_page_is_read_by_its_label_unless_that_is_stale(label, encoding):
    assert read("a.html", f'<meta charset="{label}"><p>12 €'.encode(encoding))[0] == ["12 €"]


@pytest.mark.parametrize(
    ("name", "head", "text", "encoding"),
    [
        ("a.html", '<meta charset="iso-2022-jp">', "価格", "iso-2022-jp"),
        ("a.xhtml", '<?xml version="1.0" encoding="iso-8859-15"?>', "4 €", "iso-8859-15"),
        ("a.html", f"<!--{' ' * 2000}--><meta charset=iso-8859-15>", "4 €", "iso-8859-15"),
        ("a.eml", "Content-Type: text/html\n\n<meta charset=iso-8859-15>", "4 €", "iso-8859-15"),
    ],
    ids=range(4),
)
def test_a_label_counts_wherever_a_page_gives_it(name, head, text, encoding):
    lines, notes = read(name, f"{head}<p>{text}".encode(encoding))
    assert lines == [text] and "guess" not in str(notes)
