"""What a person sees in a document is what is read: changes, styles, links and places."""

import io
import json
from datetime import date
from pathlib import Path

import docx
import pytest
from docx.opc.part import PackURI, Part
from pptx import Presentation
from pptx.chart.data import BubbleChartData, CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from judging.readers import isolation, read_download
from rings.errors import BadInput
from tests.judging.readers.documents.made import pdf, read, word, zipped

SAMPLES = Path(__file__).with_name("samples")
FONTS = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2 Segoe UI Symbol;}}"
BOX = r"{\field{\*\fldinst{ FORMCHECKBOX }{\*\formfield{\ffres%d\ffdefres%d}}}{\fldrslt}}"


@pytest.fixture(autouse=True)
def _in_this_process(monkeypatch):
    monkeypatch.setattr(isolation, "run_isolated", lambda read, *given: read(*given))


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (r"Pay {\deleted\revauthdel1 2}{\revised 5}00.", "Pay 500."),
        (r"Pay \deleted 2\'a3\u8364?\tab\deleted0 500.", "Pay 500."),
        (r"Pay {\v secret }500.", "Pay 500."),
        (r"25 {\f1 m}g, 25 {\f2 m}g", "25 μg, 25 mg"),
        (r"25 \f1\u61549m\plain g", "25 μg"),
        (r'25 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1}}g', "25 μg"),
        (
            r"{\strike 140} 115 for 10{\super 2}, H\sub 2\nosupersub O",
            "[struck out: 140] 115 for 10², H₂O",
        ),
        (
            r'{\field{\*\fldinst{HYPERLINK "https://example.com/p"}}{\fldrslt{\ul Pay}}} now',
            "Pay <https://example.com/p> now",
        ),
        (r'A{\field{\*\fldinst{\deleted HYPERLINK "http://a.example"}}{\fldrslt}}', "A"),
        (rf"{BOX % (1, 0)} A {BOX % (0, 1)} B {BOX % (25, 1)} C", "☒ A ☐ B ☒ C"),
        (r"10{\up8 -6} of H\dn6 2\up0 O, {\up2 12} {\up8 high}", "10⁻⁶ of H₂O, 12 high"),
        (r"\{a\} \uc2\u8364 EU caf\'e9 \uc0\u-10179\u-8704", "{a} € café 😀"),
    ],
)
def test_rtf_reads_as_word_shows_it(body, shown):
    assert read("a.rtf", rf"{{\rtf1\ansi{FONTS}\pard {body}\par}}")[0] == [shown]


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        (
            '<span style="color:red; text-decoration: line-through">1<b>40</b></span> 115',
            ["[struck out: 140] 115"],
        ),
        (
            "<style>p .old, a:nope {x:y} .was > i {text-decoration-line: line-through}</style>"
            "<p class=was><i>140</i> 115",
            ["[struck out: 140] 115"],
        ),
        (
            '<table><tr style="text-decoration:line-through"><td>A<td>1<tr><td>B<td>2</table>',
            ["[struck out: A] | [struck out: 1]", "B | 2"],
        ),
        (
            "<style>@media screen {.a {text-decoration: line-through}} .a.b {text-decoration: none}"
            "@media print {.c {text-decoration: line-through}}</style>"
            "<p class=a>1<p class='a b'>2<p class=c>3<p class=a style='text-decoration:none'>4",
            ["[struck out: 1]", "2", "3", "4"],
        ),
        (
            "<style>.up {vertical-align: super}</style><p>10<span class=up>6</span>"
            "<p style='text-decoration: line-through'>5<sup>3</sup>",
            ["10⁶", "[struck out: 5]³"],
        ),
        ("<style>p:nth-child(2n +) {text-decoration: line-through}</style><p>1", ["1"]),
        ("<pre>a  <del>b</del><br>c</pre>", ["a  [struck out: b]", "c"]),
        ('25 <font face="Symbol, serif"><b>m</b></font>g', ["25 μg"]),
        ('<font face="Symbol">a\x01b</font>', ["α β"]),
        (
            "<span style='font-family:Symbol'>W&nbsp;<i style='font:7pt Arial'>m</i></span>",
            ["Ω m"],
        ),
        (
            "<blockquote>We pay.<blockquote>Pay!</blockquote></blockquote>No.",
            ["> We pay.", "> > Pay!", "No."],
        ),
        (
            '<a href="https://example.com/a">Pay</a> '
            '<a href="https://example.com/">https://example.com</a>',
            ["Pay <https://example.com/a> https://example.com"],
        ),
    ],
)
def test_a_page_keeps_what_is_struck_quoted_or_linked(page, shown):
    assert read("a.html", page)[0] == shown


def test_a_page_says_that_text_which_a_class_hides_is_read():
    lines, notes = read("a.html", "<style>.tab {display: none}</style><p class=tab>Refunds")[:2]
    assert lines == ["Refunds"] and "style sheets hide" in notes[0]


def test_a_fetched_page_keeps_what_its_styles_strike_or_raise():
    page = (
        "<html><style>.was {text-decoration: line-through}</style><body><article>"
        f"<p>{'The shed is sold flat, and two people can put it up. ' * 6}</p><p>It costs "
        "<span class=was>140</span> 115 for 9 m<span style='vertical-align:super'>2</span>.</p>"
    )
    lines = read_download("a.html", page.encode(), None).unpack_lines()
    assert "It costs [struck out: 140] 115 for 9 m²." in lines


def test_a_word_file_keeps_its_links_and_its_inserted_parts():
    field = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'
    body = (
        '<w:p><w:fldSimple w:instr="HYPERLINK &quot;https://example.com/a&quot;">'
        "<w:r><w:t>Pay</w:t></w:r></w:fldSimple></w:p>"
        f'<w:p>{field.format("begin")}<w:r><w:instrText>HYPERLINK "https://example.com/b"'
        f"</w:instrText></w:r>{field.format('separate')}<w:r><w:t>Ask</w:t></w:r></w:p>"
    )
    assert read("a.docx", word(body))[0] == [
        *("Pay", "[Link on “Pay”] https://example.com/a", "Ask", "[Link] https://example.com/b")
    ]
    document, saved = docx.Document(), io.BytesIO()
    inner = Part(PackURI("/word/c.html"), "text/html", b"<p>Roof: 4,800</p>", document.part.package)
    link = document.part.relate_to(inner, "urn:aFChunk")
    site = document.part.relate_to("https://example.com/pay#fees", "urn:/hyperlink", True)
    for tag, target in ("w:altChunk", link), ("w:hyperlink", site):
        element = docx.oxml.OxmlElement(tag, {docx.oxml.ns.qn("r:id"): target})
        (document.add_paragraph("Here")._p if target == site else document.element.body).append(
            element
        )
    document.save(saved)
    assert {*read("b.docx", saved.getvalue())[0]} == {
        "Roof: 4,800",
        "Here",
        "[Link] https://example.com/pay#fees",
    }


def saved_deck(deck):
    deck.save(saved := io.BytesIO())
    return read("deck.pptx", saved.getvalue())[0][1:]


def test_a_slide_is_read_as_its_boxes_stand_and_not_as_they_were_made():
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Body"
    for text, left, top in [
        ("$30", 9, 6),
        ("$10", 1, 6),
        ("Pro", 9, 5.1),
        ("Basic", 1, 5),
        ("Top", 1, 0),
    ]:
        box = slide.shapes.add_textbox(left * 10**5, int(top * 10**6), 10**5, 5 * 10**5)
        box.text_frame.text = text
    box.text_frame.paragraphs[0].runs[0].hyperlink.address = "https://example.com/t"
    assert saved_deck(deck) == [
        *("Top", "Body", "Basic | Pro", "$10 | $30", "[Link on “Top”] https://example.com/t")
    ]


def test_a_chart_keeps_its_dates_its_percentages_and_its_outer_labels():
    deck, dated, nested = Presentation(), CategoryChartData("0%"), CategoryChartData()
    dated.categories = [date(2026, 2, 1)]
    dated.add_series("Churn", [0.04])
    for outer in "Inland", "Coast":
        group = nested.add_category(outer)
        group.add_sub_category("May"), group.add_sub_category("June")
    nested.add_series("Guests", [1, 2, None, 4])
    for data in dated, nested:
        shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
        shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data)
    assert [line for line in saved_deck(deck) if "|" in line] == [
        "Churn | 2026-02-01 | 4%",
        *("Guests | Inland | May | 1", "Guests | Inland | June | 2", "Guests | Coast | June | 4"),
    ]


def test_a_bubble_keeps_its_size():
    deck, data = Presentation(), BubbleChartData()
    data.add_series("Shops").add_data_point(1, 2, 77)
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_chart(XL_CHART_TYPE.BUBBLE, 0, 0, 900, 900, data)
    assert saved_deck(deck)[-1] == "Shops | 1 | 2 | size 77"


def test_a_pdf_gives_its_links_and_says_that_drawn_tick_boxes_are_not_read():
    def form(page):
        page.drawString(60, 760, "Is the gas supply tested, and signed for by the fitter? Yes No")
        page.rect(400, 758, 10, 10)
        page.linkURL("https://example.com/gas", (60, 750, 200, 770))

    lines, notes = read("a.pdf", pdf("A plain page of text.", form))
    assert lines[-1] == "[Link] https://example.com/gas"
    assert notes == ["Page 2: any tick boxes that are drawn, and their marks, are not read."]


def test_an_opendocument_text_is_read_with_a_note():
    space = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'
    content = (
        f"<office:document-content {space.format('office')} {space.format('text')}><office:body>"
        "<office:text><text:p>Pay 2 * 250 _now_ &amp;lt;.</text:p></office:text></office:body>"
        "</office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    lines, (note,) = read("a.odt", zipped(parts))
    assert lines == ["Pay 2 * 250 _now_ &lt;."] and "µg may read as mg" in note


def test_opendocument_slides_say_that_their_order_is_not_the_one_seen():
    names = ("office", "office"), ("text", "text"), ("draw", "drawing")
    spaces = " ".join(
        f'xmlns:{a}="urn:oasis:names:tc:opendocument:xmlns:{b}:1.0"' for a, b in names
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:presentation><draw:page>"
        "<draw:frame><draw:text-box><text:p>Plan</text:p></draw:text-box></draw:frame>"
        "</draw:page></office:presentation></office:body></office:document-content>"
    )
    parts = {"mimetype": "application/vnd.oasis.opendocument.presentation", "content.xml": content}
    lines, notes = read("a.odp", zipped(parts))
    assert lines == ["Plan"] and "order in which they were made" in notes[1]


def test_an_old_word_file_is_read_unless_it_holds_deleted_text():
    lines, _ = read("terms.doc", (SAMPLES / "terms.doc").read_bytes())
    assert lines[0] == "The deposit is 500 pounds." and "[struck out: 140] 115" in lines[1]
    with pytest.raises(BadInput, match=r"tracked changes.*Save it as DOCX"):
        read("tracked.doc", (SAMPLES / "tracked.doc").read_bytes())
    with pytest.raises(BadInput, match=r"terms\.doc"):
        read("terms.doc", (SAMPLES / "terms.doc").read_bytes()[:3000])


def test_an_outlook_message_is_read_with_its_attachments():
    assert read("order.msg", (SAMPLES / "order.msg").read_bytes())[0] == [
        *("From: <sales@example.com>", "To: Buyer <buyer@example.org>", "Subject: Your order"),
        *("The price is €450, firm.", "[File terms.txt]", "Payment within 30 days."),
    ]


def test_a_notebook_is_read_as_its_cells():
    outputs = [{"text": ["\x1b[31m4\x1b[0m\n"]}, {"ename": "KeyError", "evalue": "'x'"}]
    cells = [
        {"cell_type": "markdown", "source": "# Sums"},
        {"cell_type": "code", "source": ["x = 2\n", "print(x * 2)"], "outputs": outputs},
    ]
    assert read("a.ipynb", json.dumps({"cells": cells}))[0] == [
        *("[Cell 1, markdown]", "# Sums", "[Cell 2, code]", "x = 2", "print(x * 2)"),
        *("[Output of cell 2]", "4", "[Output of cell 2]", "KeyError: 'x'"),
    ]
    with pytest.raises(BadInput, match="not a readable notebook"):
        read("a.ipynb", "{}")


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ({"text/html": ["<table><tr><td>Leeds", "<td>42</table>"]}, "Leeds | 42"),
        ({"text/html": "<script>draw()</script>"}, "<object>"),
        ({"text/latex": "$x^2$"}, "$x^2$"),
        ({"application/json": {"a": 1}}, '{"a": 1}'),
    ],
)
def test_a_notebook_gives_the_output_that_was_seen(data, shown):
    outputs = [{"data": data | {"text/plain": "<object>"}}]
    cells = [{"cell_type": "code", "source": "x", "outputs": outputs}]
    assert read("a.ipynb", json.dumps({"cells": cells}))[0][-1] == shown
