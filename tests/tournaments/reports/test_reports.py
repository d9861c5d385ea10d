"""Neurons' Markdown in a report and in headlines."""

import pytest
from markdown_it import MarkdownIt

from tests.support.driving import play
from tournaments.models import title_of
from tournaments.reports.report import in_words, markdown, report
from tournaments.text.prose import prose


def rendered(text):
    """As a viewer that allows HTML shows it, with the report's next heading after it."""
    return MarkdownIt("commonmark").enable("table").render(f"{prose(text)}\n\n## Dissent")


def test_an_answer_reads_as_it_was_written():
    text = "Use **two**:\n\n| a | b |\n|---|---|\n| 1 < 2 | `<b>` |\n\n```sh\n# list\nls <x>\n```"
    assert prose(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "# Consensus\n\n## Answer",
        "Consensus\n=========\n\nAnswer\n---",
        "> ## Dissent\n\n- # Gaps",
        "> Dissent\n> ---",
        "![x](https://example.com/x.png)",
        "![x][r]\n\n[r]: https://example.com/x.png",
        '<img src="https://example.com/x.png">\n\n<h2>Gaps</h2>',
        "\\`<img src=x>` and \\\\<img src=x>",
        "`a\nb` <img src=x> `",
        "| `a | <img src=x>` |\n|---|---|",
        "```\nnever closed",
        "<!-- never closed",
        "one\r# two",
    ],
)
def test_an_answer_cannot_pose_as_the_report_or_load_anything(text):
    page = rendered(text)
    assert page.endswith("<h2>Dissent</h2>\n")
    assert not any(tag in page.removesuffix("<h2>Dissent</h2>\n") for tag in ("<h1", "<h2", "<img"))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("## Is **this** `safe`?\nMore", "Is this safe?"),
        ("> - *Yes*, see [the _lease_](https://example.com)", "Yes, see the lease"),
        ("```python\nprint(1)\n```", "print(1)"),
        ("---\n**A *bold* move**", "A bold move"),
        ("What is 2*3*4, or 2 * 3 * 4?", "What is 2*3*4, or 2 * 3 * 4?"),
        ("Why do __init__ and a_b_c fail in C# with A*?", None),
        ("- 5 degrees, or > 3?", None),
        ("#1 priority", None),
        ("***", None),
    ],
)
def test_a_title_has_no_markdown_and_loses_nothing_else(text, title):
    assert title_of(text) == (title or text)


def test_a_position_that_its_author_left_is_not_called_dissent(ring, panel, owner, client):
    panel.on("revise", {"action": "back"})
    run = play(ring)
    assert report(run)["firmness"].endswith("three were persuaded") and report(run)["dissent"]
    for text in in_words(run), markdown(run), client.get(f"/runs/{run}/").text:
        assert "came round to it" in text and "Another answer" not in text and "Dissent" not in text
