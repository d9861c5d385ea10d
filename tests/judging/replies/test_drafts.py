"""Drafts that models write as plain Markdown."""

import json

import pytest

from judging import prompts
from judging.contract import read_request
from judging.failures import Unreadable
from judging.replies.model_replies import read_reply

FIELDS = "SHORT ANSWER: 42\nKEY POINTS:\n- One\n- Two"
MINE = {"text": "Mine"}


def request(kind="submit", form="open", **context):
    task = {"text": "How?", "answer_form": form}
    return read_request(
        {"id": "1", "kind": kind, "task": task, "own": MINE, "leader": MINE, "context": context}
    )


def read(reply, *args, **context):
    return read_reply(request(*args, **context), reply)


def short(draft):
    return draft.text, draft.answer, draft.key_points


@pytest.mark.parametrize(
    "text",
    [
        r"Use $\frac{a}{b}$, C:\new\table and `\d+\n`.",
        '```json\n{"text": "a\\n"}\n```',
        "```\nSHORT ANSWER: 7\nKEY POINTS:\n- Seven\n```\n\nThat is the template.",
        "**Short answer:** yes.\n\nAt length: yes.\n\n## Key points\n- Mine",
        "Action: keep calm.\n\nFinding: none.\n\nResult: 7",
        "```python\nprint('the fence is never closed')",
        "```markdown\n# One\n```\nor\n```\n# Two\n```",
        "Strip `<think>` and `</think>` from replies.",
    ],
)
def test_a_draft_comes_through_unchanged(text):
    assert short(read(f"{text}\n\n{FIELDS}")) == (text, "42", ("One", "Two"))


@pytest.mark.parametrize(
    "text",
    [
        "**Short answer:** yes.\n\nAt length: yes.",
        "Fill in:\n\nSHORT ANSWER: ___\n\nThen hand it in.",
        "It ends:\n```\nSHORT ANSWER: 7\n```",
        "It ends:\n> SHORT ANSWER: 7",
        'Send this:\n```json\n{"text": "hello"}\n```',
    ],
)
def test_text_inside_a_draft_is_not_its_fields(text):
    assert short(read(text)) == (text, None, ())


@pytest.mark.parametrize(
    "reply",
    [
        "Text\n\n---\n\n**SHORT ANSWER:** 42\n\n**KEY POINTS:**\n\n1. One\n2. Two\n",
        "Text\n## Short Answer\n**42**\n## Key Points\n* One\n* Two",
        "Text\r\n**Short answer: 42**\r\nKey points: One\r\nTwo",
        "Text\nKEY POINTS:\n- One\n- Two\n\nSHORT ANSWER: 42",
        f"{FIELDS}\n\nText",
        f"```markdown\nText\n{FIELDS}\n```",
        f"```markdown\nText\n```\n{FIELDS}",
        f"<<<BEGIN 0a1b2c3d>>>\nText\n<<<END 0a1b2c3d>>>\n{FIELDS}",
        f"<think>SHORT ANSWER: 7</think>Text\n{FIELDS}",
        f"Perhaps 7.\n</think>\nText\n{FIELDS}",
        json.dumps({"text": "Text", "answer": 42, "key_points": ["One", "Two"]}),
    ],
)
def test_the_fields_are_read_however_a_model_dresses_them(reply):
    assert short(read(reply)) == ("Text", "42", ("One", "Two"))


def test_a_key_point_may_begin_like_a_label():
    assert read(f"Text\n{FIELDS}\n- Result: 7").key_points == ("One", "Two", "Result: 7")


def test_the_fields_alone_are_a_draft():
    assert read(FIELDS).text == "42\n\n- One\n- Two"


@pytest.mark.parametrize(
    "reply",
    [
        '{"text": "It is',
        '```json\n{"text": "It is',
        'Here: {"text": "18"}',
        "<think>It is 18",
        "<think>18</think>",
        "7</think>8",
        "SHORT ANSWER: ...\nKEY POINTS:\n- ...",
    ],
)
def test_broken_json_thinking_and_blanks_are_no_draft(reply):
    with pytest.raises(Unreadable):
        read(reply, repair="Again.")


@pytest.mark.parametrize("form", ["number", "text"])
def test_a_missing_short_answer_is_asked_for_once_and_never_guessed(form):
    with pytest.raises(Unreadable, match="SHORT ANSWER"):
        read("It is 18.", "submit", form)
    assert short(read("It is 18.", "submit", form, repair="Again.")) == ("It is 18.", None, ())


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("ACTION: keep", "keep"),
        ("**Action:** Back\n\nIt is right.", "back"),
        ("Keep.", "keep"),
        ("It is right.\nACTION: back", "back"),
        ('{"action": "keep"}', "keep"),
    ],
)
def test_standing_still_needs_only_its_action(reply, action):
    assert read(reply, "revise", "number").action == action


def test_a_revision_is_the_text_after_its_action():
    revision = read(f"ACTION: revise\n\nAction: back it up.\n\n{FIELDS}", "revise")
    assert (revision.action, revision.text) == ("revise", "Action: back it up.")


@pytest.mark.parametrize(
    "reply", [f"Keep a copy.\n{FIELDS}", "ACTION: revise", "ACTION: keep, back or revise"]
)
def test_no_action_is_guessed(reply):
    with pytest.raises(Unreadable):
        read(reply, "revise")


def test_findings_keep_their_quotes_and_queries_exactly():
    evidence = r"""
FINDING: The path is wrong.
CERTAINTY: High.
QUOTE: app.log:12: open "C:\new": failed
QUERY:
```sql
SELECT count(*) FROM lines
WHERE text REGEXP '\d+'
```
RESULT: 3

FINDING: The disk is full.
CERTAINTY: ruled out
QUOTE: "disk: 4% used"
QUERY: N/A
"""
    wrong, full = read(f"Text\n{FIELDS}\n{evidence}").findings
    quoted, counted = wrong.citations
    assert (wrong.certainty, full.certainty, len(full.citations)) == ("high", "ruled_out", 1)
    assert (quoted.file, quoted.line, quoted.quote) == ("app.log", 12, r'open "C:\new": failed')
    assert counted.query == "SELECT count(*) FROM lines\nWHERE text REGEXP '\\d+'"
    assert (counted.result, full.citations[0].quote) == ("3", "disk: 4% used")


def test_only_a_plan_is_asked_for_as_json():
    planning = {"most": 3, "rings": [{"ring": "r", "topics": ["logs"]}]}
    assert prompts.schema(request()) is None
    assert "plan" in prompts.schema(request(planning=planning))["properties"]


@pytest.mark.parametrize(
    "marked",
    [
        "[THINK]The valve?[/THINK]{}",
        "<|channel>thought\nThe valve?<channel|>{}",
        "◁think▷The valve?◁/think▷{}",
        "<seed:think>The valve?</seed:think>{}",
        "The valve?[/THINK]\n{}",
        "</think>\n\n{}",
        "<|channel|>final<|message|>{}",
        "<think>The valve?</think>\n<think>No.</think>{}",
        "<|inner_prefix|>The valve?<|inner_suffix|>{}",
        "<|think|>The valve?<|end|><|begin|>assistant<|content|>{}",
        "The valve?\n[BEGIN FINAL RESPONSE]\n{}\n[END FINAL RESPONSE]",
        "<|START_THINKING|>The valve?<|END_THINKING|><|START_RESPONSE|>{}<|END_RESPONSE|>",
        "<|channel|>analysis<|message|>Valve?<|end|><|start|>assistant"
        "<|channel|>final<|message|>{}",
    ],
)
def test_no_familys_thinking_is_stored_as_the_answer(marked):
    draft = read(marked.format("Use `[THINK]`.\nSHORT ANSWER: The seal"))
    assert (draft.text, draft.answer) == ("Use `[THINK]`.", "The seal")


@pytest.mark.parametrize(
    "sent",
    [
        '{"item": "Hinge"}',
        '{"text": "Bonjour", "language": "fr"}',
        '{"tool": "hammer", "price": 4}',
        '{"action": "keep", "id": 3}',
        '{"text": "{name} is here", "id": 2}',
    ],
)
def test_json_that_is_not_our_format_is_the_solution(sent):
    fenced = f"```json\n{sent}\n```"
    asked = read_request({"id": "1", "kind": "submit", "task": {"text": "Give it as JSON."}})
    assert read_reply(asked, sent).text == read_reply(asked, fenced).text == fenced
    unasked = request()
    with pytest.raises(Unreadable, match="only JSON"):
        read_reply(unasked, fenced)
    assert read_reply(request(repair="?"), fenced).text == fenced
