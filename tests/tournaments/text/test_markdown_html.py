import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.text.markdown_html import to_html


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("| a |\n|--:|\n| 1 |", '<td align="right">1</td>'),
        ("```python\ndef f(): ...\n```", '<span class="code-k">def</span>'),
        ("```unheard-of\na < b\n```", "a &lt; b"),
        ("$x^2$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        (r"\(\frac{1}{2}\)", "<mfrac>"),
        ("$5 and $10", "$5 and $10"),
        (r"See \[1\]", "See [1]"),
        (r"$\frac{$", r"\frac{"),
        ("مرحبا", '<p dir="auto">مرحبا</p>'),
        ("[a](https://example.com)", 'href="https://example.com" rel="noopener'),
    ],
)
def test_markdown_is_rendered(text, shown):
    assert shown in to_html(text)


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<p hx-get="/sign-out/" hx-trigger="load" onclick="x()">',
        "[a](javascript:alert(1))",
        "![a](https://example.com/pixel.png)",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\href{javascript:alert(1)}{a}$",
        r"$\style{position:fixed}{a}$",
        '```"><script>\nx\n```',
    ],
)
def test_nothing_in_it_runs_loads_or_restyles(text):
    tags = " ".join(re.findall("<[^>]*>", to_html(text)))
    assert tags and not re.search(r"script|img|hx-| on\w+=|style=", tags)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $20 a seat (in US$), or $20/US$.",
        "Revenue ($) rose, while cost ($) fell; see ($m) and ($k).",
        "Use $PATH:$HOME/bin, $a$b, ${A}${B}, $(pwd)$(id) or $MY_VAR in US$",
        "Sum $A$1:$B$2, from $5-$10 or 5$ to 10$.",
        "Pay $5 now, and read `$VAR` later.",
        "Pay $5 each, total = 20$.",
        "So $5*2=$<<5*2=10>>10, and 10+1=$.50 more, or $3+$.25.",
        "From $ 5 to $ 10, or **$5** and **$**.",
        "价格$5，成本$。",
        "Cheap is $, fair is $$, good is $$ and dear is $$$.",
        "- Cafe: $$\n- Bistro: $$",
        "Price: $$\n\nThe food here is good, a = b.\n\nPrice: $$",
        r"Escaped: \$x\$, \[1\], \[see note_1 below\] and \(see above\).",
        "```\n$$\nx = 1\n$$\n```\n\n    $x$",
    ],
)
def test_prose_is_no_formula(text):
    html = to_html(text)
    assert "<math" not in html and html.count("$") == text.count("$")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The fee is $30 (in US$), so $n = 4$ seats fit.", 1),
        ("$2n + 1$, $5$, $ab$, $[0, 1)$, $f(x)$, $n log n$, $x'$, $+$ and $a_i b_j$", 9),
        (r"The $n$th H$_2$O at 5$\times$ 10$^3$, or $ x + 1 $, 设$x$为", 6),
        (r"$\$5 + \$6$ and $5 \text{ red apples}$", 2),
        ("| a | b |\n|-|-|\n| $5 | $x$ |", 1),
        ("The balance is\n\\[\nb = a\n- c\n+ d\n\\]", 1),
        ("\\[\n(a + b)^2\n=\nc\n\\]", 1),
        ("Then: $$\ny = 3x\n+ 7\n$$ and \\[a\n- b = c\\].", 2),
        ("\\[\n\\begin{aligned}\nx &= 1 \\\\[2pt]\n\ny &= 2\n\\end{aligned}\n\\]", 1),
        ("\\begin{align}\nx &= 1 \\\\\n- y &= 2\n\\end{align}", 1),
        ("\\[\nq'\n\\]\n$$\nab\n$$", 2),
        ("> $$\n> a\n> - b\n> $$", 1),
        ("$$\na\n> b\n$$", 1),
    ],
)
def test_formulas_are_found(text, count):
    html = to_html(text)
    assert html.count("<math") == count
    assert not re.search(r"<li|<h\d|<code|\\|&amp;", html)


def test_what_stands_around_a_formula_keeps_its_shape():
    html = to_html(
        "Title\n=\n1. First\n   $$\n   a\n   - b\n   $$\n2. Then\n\\[\nc\n+ d\n\\]\n# End"
    )
    assert [html.count(tag) for tag in ("<h1", "<ol", "<li", "<math", "<br")] == [2, 1, 2, 2, 0]


PIECES = ["$", "$$", "\\[", "\\]", "\\(", "\\)", "\\", "`", "\n", " ", "- ", "> ", "=", "x", "<b>"]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_mix_of_delimiters_loses_a_letter_or_lets_a_tag_in(text):
    html = to_html(text)
    assert re.sub("<[^>]*>", "", html).count("x") == text.count("x")
    assert "<b>" not in html


@pytest.mark.parametrize(
    "text",
    [
        "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 4000,
        ("|a" * 50 + "|\n" + "|-" * 50 + "|\n" + "x\n" * 200 + "\n") * 15,
        f"[a]: https://example.com/{'y' * 4000}\n\n" + "[a] " * 1200,
        r"$\def\aa{yyyyyyyyyy}\def\bb{" + r"\aa" * 100 + "}" + r"\bb" * 30 + "$",
    ],
    ids=["table", "tables", "links", "definitions"],
)
def test_the_size_of_a_page_follows_its_text(text):
    html = to_html(text)
    assert len(html) < 25 * len(text)
    assert re.sub("<[^>]*>", "", html).count("x") == text.count("x\n")


def test_a_long_table_with_short_rows_stays_a_table():
    assert to_html("|a|b|c|d|\n|-|-|-|-|\n" + "|1|2|\n" * 900).count("<tr>") == 901


def test_formulas_past_the_limit_stay_as_written():
    html = to_html("$x^2$ " * 3000)
    assert 2000 < html.count("<math") == 3000 - html.count("<code>x^2</code>") < 2500


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("| `ls | wc` | last |", ["<code>ls | wc</code>", "last"]),
        ("| $5 | $6 |", ["$5", "$6"]),
        ("| one | two | three |", ["one", "two | three"]),
        ("| Cost<br>Risk | `<br>` |", ["Cost<br>\nRisk", "<code>&lt;br&gt;</code>"]),
    ],
)
def test_no_cell_of_a_table_is_lost(row, cells):
    assert (
        re.findall(r"<td>(.*?)</td>", to_html(f"| A | B |\n|---|---|\n{row}"), re.DOTALL) == cells
    )


def test_a_bar_in_a_formula_stays_in_its_cell_and_one_in_a_code_block_is_left_alone():
    table = "| A | B |\n|---|---|\n| $P(a|b)$ | last |"
    assert "</math></td>\n<td>last</td>" in to_html(table)
    assert "\\" not in to_html(f"```\n{table}\n```")


@pytest.mark.parametrize("text", ["**注意：**押金", "これは**「注意」**です", "**注意(a)**은"])
def test_bold_beside_unspaced_punctuation_is_bold(text):
    assert "<strong>" in to_html(text) and "*" not in to_html(text)
