import pytest

from judging import uploads
from rings.errors import BadInput
from tests.judging.readers.sheets.making import xls, xlsx
from verdion_site.cli import batches

TASKS = [("Café, or tea?", "1.10", "open"), ('Say "two"\nlines', "007", "number")]
CSV = 'task,ref,answer_form\n"Café, or tea?",1.10,\n"Say ""two""\nlines",007,number\n'
LINES = (
    '{"task": "Café, or tea?", "ref": 1.10, "criteria": null}\n'
    '{"task": "Say \\"two\\"\\nlines", "ref": "007", "answer_form": "number", "more": [1]}\n'
)


def read(content):
    rows = batches.read(content.encode() if isinstance(content, str) else content)
    return [(row.task, row.ref, row.as_task().answer_form) for row in rows]


SAVED = {
    "csv": CSV,
    "json lines": LINES,
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 with no mark": CSV.encode("utf-16-le"),
    "windows-1252": CSV.encode("cp1252"),
    "accents apart": CSV.replace("é", "e\u0301"),
    "in a code fence": f"```csv\n{CSV}```\n",
    "one JSON list": "// Week 3\n[" + LINES.replace("}\n", "},\n", 1).replace(', "', ',\n"') + "]",
    "a row of dashes": CSV.replace("form\n", "form\n-,,-\n"),
    "a keyword as typed": CSV.replace("number", "ｎｕｍｂｅｒ."),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "semicolons": CSV.replace(",", ";").replace("Café;", "Café,"),
    "tabs": CSV.replace(",", "\t").replace("Café\t", "Café,"),
    "padding": CSV.replace("007,number", " 007 , number "),
    "title": f"Questions, week 3\n\n{CSV}",
    "empty rows": CSV.replace("1.10,\n", "1.10,\n\n,,\n") + ",,\n",
    "letter case": CSV.replace("task,ref,answer_form", "Task, REF, Answer form").replace(
        "number", "Number"
    ),
    "json lines from Windows": f"\n{LINES}\n".replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_the_same(form):
    assert read(SAVED[form]) == TASKS


def test_with_one_column_a_comma_is_part_of_the_task():
    assert read("task\nTea, or coffee?\n") == [("Tea, or coffee?", "", "open")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "No header with a “task” column"),
        ("question\nWhy?\n", "No header with a “task” column"),
        ("task\n", "has no tasks"),
        ("task,ref\nTea, or coffee?,1\n", "Line 2 has more cells than the header"),
        ('task,ref\nOne,1\n"Two,2\n', "Line 3 has a quote out of place"),
        ("task,Task\nOne,Two\n", "“task” twice"),
        (CSV.encode() + b"Od\xffense,3,\n", "Line 5 has a damaged character"),
        ("task,n\nOne,1\nTotal,1\n", "Line 3 is a total"),
        ("ref,task,n\na,One,1\nTotal,,1\n", "Line 3 is a total"),
        ('[{"task": "One"},', "no closing ]"),
        ('{"task": "One"}\n{"task": \n', "Line 2 is not one JSON object"),
        ('{"task": "One"}\n\n{"ref": "2"}', "Line 3 has no “task”"),
        ('{"task": ["One"]}', "“task” must be text"),
        ('{"task": ' + "[" * 100_000, "nested too deeply"),
        ("task\n" + "x\n" * 100_001, "up to 100,000 tasks"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_wrong_file_names_the_cause(content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        '{"task": "Which?", "options": ["Tea, hot", 1.10]}',
        'task,options\nWhich?,"Tea, hot\n\n1.10"\n',
        'task,options\nWhich?,"[""Tea, hot"", 1.10]"\n',
        "Task;Option 1;Option 2;Option 3\nWhich?;Tea, hot;1.10;\n",
        'task,option_a,OPTION B\nWhich?,"Tea, hot",1.10\n',
    ],
)
def test_options_are_a_list_a_line_each_or_a_column_each(content):
    (row,) = batches.read(content.encode())
    assert row.as_task().options == ["Tea, hot", "1.10"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"task": "Which?", "options": ["Tea", {"a": 1}]}', "must be text"),
        ('{"task": "Which?", "options": {"a": "Tea", "b": "Coffee"}}', "must be text"),
        ('task,options\nWhich?,"[""Tea"", Coffee]"\n', "starts as a JSON list"),
    ],
)
def test_options_that_cannot_be_read_name_their_line(content, cause):
    with pytest.raises(BadInput, match=f"Line .: .*{cause}"):
        batches.read(content.encode())


@pytest.mark.parametrize("ref", ["1E+00", "12E3", "4.10", "007", "e\u0301"])
def test_a_ref_comes_back_as_it_was_written(ref):
    assert read(f"ref,task\n{ref},Why?\n")[0][1] == ref
    assert read(f'{{"ref": "{ref}", "task": "Why?"}}')[0][1] == ref


@pytest.mark.parametrize("save", [xlsx, xls])
def test_a_workbook_gives_what_it_shows_but_an_answer_in_full(save):
    rows = [
        ["ref", "task", "criteria", "expected", "option 1", "option 2"],
        ["1E+00", "One?", "Be brief", (1200.5, '"£"#,##0'), (480, '"£"0'), (510, '0" €"')],
        [(7, "000"), "Two?", None, (0.125, "0%")],
    ]
    one, two = batches.read(save(rows, merges=["C2:C3"]))
    assert (one.ref, one.expected, one.options) == ("1E+00", "1200.5", ["£480", "510 €"])
    assert (two.ref, two.criteria, two.expected) == ("007", "Be brief", "12.5%")


def test_a_guessed_encoding_and_hidden_rows_are_named():
    notes = []
    assert batches.read("task\n東京の人口は？\n".encode("cp932"), notes)[0].task == "東京の人口は？"
    assert len(batches.read(xlsx([["task"], ["One"], ["Two"]], hidden_rows=[2]), notes)) == 2
    assert "read as Shift_JIS, which is a guess" in notes[0]
    assert "hidden rows" in notes[1]


def test_an_expected_number_that_may_be_negative_is_named():
    uploads.read_rows(b"task,expected\nA,(7)\nB,-7\nC,7-\n", ("task",), 9, "task", notes := [])
    assert "write -7. Lines: 2, 4." in notes[0]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("Critera", "criteria"), ("hidden_check", "hide_check"), ("Answer format", "answer_form")],
)
def test_a_misspelt_column_is_refused_and_not_ignored(written, meant):
    for content in f"task,{written}\nTea?,yes", f'{{"task": "Tea?", "{written}": "yes"}}':
        with pytest.raises(BadInput, match=f"Call it “{meant}”"):
            read(content)


def test_a_users_own_columns_are_still_ignored():
    header = "task,checked,answer,expected cost,criteria,criteria 2"
    assert read(f"{header}\nTea?,yes,no,4,Taste,Price") == [("Tea?", "", "open")]


def test_a_point_beside_decimal_commas_is_refused_since_it_may_part_thousands():
    with pytest.raises(BadInput, match=r"Write 15300 or 15\.3000\. Lines: 2\."):
        read("task;expected\nOne?;15.300\nTwo?;1.200,5")


@pytest.mark.parametrize(
    ("answers", "note"),
    [
        (("#DIV/0!", "4"), "a spreadsheet's error"),
        (("3.142", "1,200"), ""),
    ],
)
def test_an_expected_answer_that_may_not_be_meant_is_named(answers, note):
    notes = []
    uploads.read_tasks("task;expected\nOne?;{}\nTwo?;{}\n".format(*answers).encode(), notes)
    assert [note in each and each.endswith("Lines: 2.") for each in notes] == [True] * bool(note)
