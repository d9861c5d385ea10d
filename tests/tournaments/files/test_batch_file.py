import pytest

from rings.errors import BadInput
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
        (CSV.encode("cp1252"), "Save the file as UTF-8"),
        ('[{"task": "One"}]', "one JSON list"),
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
