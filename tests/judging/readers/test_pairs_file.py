import io
from datetime import date

import pytest
from openpyxl import Workbook

from judging.uploads import read_pairs, read_tasks
from rings.errors import BadInput

HEADER = ["task", "a", "b", "better"]


def workbook(*sheets):
    book, saved = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.rows for cell in row if cell.value == 0.125):
            cell.number_format = "0.0%"
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"task,a,b,better\nSum?,42,4.5,a\n",
        b"Week 3\n\nBetter;Task;A;B\n A ;Sum?;42;4.5\n;;;\n",
        b"task,a,b,better\nSum?,42,4.5,a\ntask,a,b,better\nSum?,4.5,42,b\n",
        b'{"task": "Sum?", "a": 42, "b": 4.5, "better": "A"}',
        workbook(
            [["Notes"]],
            [
                ["Week 3"],
                [],
                [None, "Task", "A", "B", "Better"],
                [],
                [None, "Sum?", 42.0, 4.5, "A"],
            ],
        ),
    ],
    ids=["clean", "as typed", "twice", "json lines", "xlsx"],
)
def test_pairs_as_people_save_them_read_the_same(content):
    assert [(p.task, p.a, p.b, p.better) for p in read_pairs(content)] == [
        ("Sum?", "42", "4.5", "a")
    ]


def test_cells_read_as_they_are_shown():
    answers = [1200, 0.1 + 0.2, 0.125, True, date(2026, 3, 1), "Lima"]
    rows = read_tasks(workbook([["task", "expected"], *(["?", each] for each in answers)]))
    assert [row.expected for row in rows] == ["1200", "0.3", "12.5%", "true", "2026-03-01", "Lima"]
    assert [row.as_task().answer_form for row in rows] == ["number"] * 3 + ["text"] * 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"task,a,b\nx,1,2\n", "the columns “task”, “a”, “b”, “better”"),
        (b"task,a,b,better\nx,1,2,tie\n", "Line 2: “better” is “tie”"),
        (b"task,a,b,better\nx,,2,a\n", "Line 2: “a” must have"),
        (b"task,a,b,better\nx,1,2,a\nx,2,1,a\n", "Lines 2 and 3 disagree"),
        (b"task,a,b,better\n" + b"x,1,2,a\n" * 5001, "up to 5,000 pairs"),
        (workbook([HEADER], [HEADER]), "Several sheets"),
        (workbook([HEADER, ["x", "=1+1", 3, "a"]]), "never calculated"),
        (workbook([HEADER])[:900], "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0 and so on", "not a readable xls file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_names_the_cause(content, message):
    with pytest.raises(BadInput, match=message):
        read_pairs(content)
