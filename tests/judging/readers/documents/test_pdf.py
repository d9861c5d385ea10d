import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.platypus import Paragraph, Table

from judging.readers.documents import recognition
from rings.errors import BadInput
from tests.judging.readers.documents.made import pdf, picture, read

LEFT = [
    "The harbour will stay open",
    "to small boats until May,",
    "when the dredger is due to",
    "start on the channel.",
]
RIGHT = [
    "The ferry, by contrast, has",
    "to stop at once, because",
    "its ramp gave way in the",
    "storm of last week.",
]
TABLE = [["Route", "Buses", "Riders"], ["Coast", "", "910"], ["Valley", "27", "1,480"]]


def placed(cells, across=200, order=None):
    """Each cell is its text, column and row."""

    def draw(canvas):
        for text, column, row in sorted(cells, key=order) if order else cells:
            canvas.drawString(60 + across * column, 700 - 14 * row, text)

    return draw


def page(draw, **options):
    (_, *lines), notes = read("a.pdf", pdf(draw, **options))
    assert notes == []
    return lines


ORDERS = {
    "by column": lambda cell: cell[1:],
    "by row": lambda cell: cell[:0:-1],
    "last column first": lambda cell: (-cell[1], cell[2]),
}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("columns", [[LEFT, RIGHT], [LEFT, RIGHT, LEFT]], ids=len)
def test_prose_is_read_a_column_at_a_time_however_it_was_drawn(order, columns):
    title = "News from the harbour and from the ferry, for all of the winter months and the spring"
    cells = [(text, x, y) for x, column in enumerate(columns) for y, text in enumerate(column)]
    drawn = placed([(title, 0, -1), *cells, ("Page 1", 0, 30)], 170, ORDERS[order])
    assert page(drawn) == [title, *(text for text, _, _ in cells), "Page 1"]


@pytest.mark.parametrize("order", ORDERS)
def test_a_table_is_read_in_rows_and_an_empty_cell_keeps_its_place(order):
    cells = [(text, x, y) for y, row in enumerate(TABLE) for x, text in enumerate(row)]
    assert page(placed(cells, 90, ORDERS[order])) == [" | ".join(row) for row in TABLE]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_are_not_taken_for_columns_of_prose(align):
    rows = [
        ["Risk", "Remedy"],
        [" ".join(LEFT), " ".join(RIGHT + RIGHT)],
        [" ".join(RIGHT + LEFT), " ".join(LEFT)],
        ["Theft", " ".join(LEFT)],
    ]

    def draw(canvas):
        cells = [[Paragraph(text) for text in row] for row in rows]
        table = Table(cells, [220, 220], style=[("VALIGN", (0, 0), (-1, -1), align)])
        table.wrapOn(canvas, 500, 700)
        table.drawOn(canvas, 60, 400)

    assert page(draw) == [" | ".join(row) for row in rows]


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("10<super>6</super> cells in H<sub>2</sub>O", "10⁶ cells in H₂O"),
        ("10<super>-12</super>", "10⁻¹²"),
        ("Due in <strike>30</strike> 45 <u>days</u>", "Due in [struck out: 30] 45 days"),
    ],
)
def test_what_position_says_is_kept(markup, seen):
    def draw(canvas):
        paragraph = Paragraph(markup)
        paragraph.wrapOn(canvas, 400, 100)
        paragraph.drawOn(canvas, 60, 700)

    assert page(draw) == [seen]


def test_ligatures_become_letters():
    def draw(canvas):
        canvas.setFont("Body", 12)
        canvas.drawString(60, 700, "The ﬁnal cash ﬂow")

    pdfmetrics.registerFont(ttfonts.TTFont("Body", "Vera.ttf"))
    assert page(draw) == ["The final cash flow"]


def test_sideways_text_a_watermark_and_what_is_off_the_page():
    def draw(canvas):
        canvas.drawString(-400, 300, "Cropped away")
        canvas.rotate(45)
        canvas.drawString(300, 0, "DRAFT")
        canvas.rotate(45)
        for y, row in enumerate(TABLE):
            for x, text in enumerate(row):
                canvas.drawString(100 + 90 * x, -100 - 14 * y, text)

    assert page(draw) == [*(" | ".join(row) for row in TABLE), "DRAFT"]


def test_a_form_has_its_values_beside_their_labels_and_comments_follow():
    def draw(canvas):
        form = canvas.acroForm
        placed([("Vehicle", 0, 0), ("Paid", 0, 3), ("Zone", 0, 6), ("Late", 0, 9)])(canvas)
        form.textfield(name="a", value="Van QX-1", x=200, y=695, height=18)
        form.checkbox(name="b", checked=True, x=200, y=653, size=16)
        form.choice(
            name="c", value="n", options=[("South", "s"), ("North", "n")], x=200, y=611, height=18
        )
        form.checkbox(name="d", x=200, y=569, size=16)
        canvas.textAnnotation("Check the plate", Rect=(400, 700, 420, 720))

    assert page(draw) == [
        *("Vehicle | Van QX-1", "Paid | ☒", "Zone | North", "Late | ☐"),
        "[Comment] Check the plate",
    ]


def scan(text, stamp=""):
    def draw(canvas):
        canvas.drawImage(ImageReader(picture(text, size=(700, 990))), 0, 0, 595, 842)
        canvas.drawString(260, 30, stamp)

    return draw


@pytest.mark.long
def test_a_scanned_page_is_recognised_and_marked():
    lines, (note,) = read("a.pdf", pdf("The price is 4,100.", scan("New price: 5310", "Page 2")))
    assert lines[2:] == ["[Page 2]", "[Read by OCR]", "New price: 5310", "Page 2"]
    assert note.startswith("Page 2: a scan or picture, read by text recognition (OCR)")


def test_without_recognition_a_scan_is_named_with_what_to_install(monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda name: None)
    lines, notes = read("a.pdf", pdf("Old price", scan("New", "Page 2"), scan("Newer"), ""))
    assert lines == ["[Page 1]", "Old price", "[Page 2]", "Page 2"]
    assert notes[0].startswith("Pages 2 to 3: a scan") and "verdion[ocr]" in notes[0]
    assert notes[1] == "Page 4: no readable text."
    lines, (note,) = read("a.pdf", pdf(scan("All of it")))
    assert lines == ["[Picture, not read]"] and "verdion[ocr]" in note
    with pytest.raises(BadInput, match="no readable text"):
        read("a.pdf", pdf(""))


def test_a_figure_is_named_once_and_a_scan_that_has_text_is_not_read_again():
    def figure(canvas):
        canvas.drawImage(ImageReader(picture()), 60, 300, 300, 100)
        placed([(line, 0, n) for n, line in enumerate(LEFT * 4)])(canvas)

    def recognised(canvas):
        scan("Unlike its text")(canvas)
        for n, line in enumerate(LEFT * 2):
            canvas.drawString(60, 700 - 14 * n, line, mode=3)

    lines, notes = read("a.pdf", pdf(figure, figure, recognised))
    assert lines[-9:] == ["[Page 3]", *LEFT * 2]
    assert notes == [
        "Page 1: pictures are not read.",
        "Page 3: a scan with text that another program recognised, perhaps wrongly.",
    ]
