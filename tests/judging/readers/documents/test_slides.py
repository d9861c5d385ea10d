import io

from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.judging.readers.documents.made import read


def test_slides_come_in_their_order_with_tables_charts_and_notes():
    deck, saved = Presentation(), io.BytesIO()
    later, first = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    deck.slides._sldIdLst.append(deck.slides._sldIdLst[0])
    first.shapes.title.text, later.shapes.title.text = "Results", "Spare"
    later._element.set("show", "0")
    box = first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text_frame
    box.text = "Under 10"
    power = box.paragraphs[0].add_run()
    power.text = "6"
    power.font._element.set("baseline", "30000")
    table = first.shapes.add_table(2, 2, 0, 0, 900, 900).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 0).text, table.cell(0, 1).text, table.cell(1, 1).text = "North", "4", "7"
    data = CategoryChartData()
    data.categories = ["May", "June"]
    data.add_series("Visits", [11, 12.5])
    first.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data)
    first.notes_slide.notes_text_frame.text = "Not audited"
    deck.save(saved)
    lines, notes = read("deck.pptx", saved.getvalue())
    assert lines == [
        *("[Slide 1]", "Results", "Under 10⁶", "North | 4", "North | 7"),
        *("[Chart]", "Visits | May | 11", "Visits | June | 12.5", "[Speaker's note] Not audited"),
        *("[Slide 2, hidden]", "Spare"),
    ]
    assert "Charts are given as" in notes[0] and "hidden slides" in notes[1]
