import re

import pytest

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
