from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from judging.readers.documents.printed import layout
from judging.readers.documents.printed.spans import Span
from tests.judging.readers.documents.made import read, word

QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PLACES = st.tuples(st.integers(0, 4), st.integers(0, 8), st.integers(0, 150), st.integers(0, 14))


@QUICK
@given(st.lists(PLACES, max_size=30), st.booleans())
def test_layout_loses_and_repeats_no_text(places, drawn):
    spans = [
        Span(f"so it goes, <{n}>", 100 * x, 12 * y, 100 * x + width, 12 * y + height)
        for n, (x, y, width, height) in enumerate(places)
    ]
    text = "\n".join(layout.arrange_lines(spans, drawn))
    assert Counter(text.count(span.text) for span in spans) == Counter({1: len(spans)})


def nests(*tags):
    def wrapped(inner):
        parts = st.tuples(st.sampled_from(tags), st.lists(inner, max_size=3))
        return parts.map(lambda each: f"<{each[0]}>{''.join(each[1])}</{each[0].split()[0]}>")

    return st.recursive(st.just(""), wrapped, max_leaves=12)


@QUICK
@given(
    nests("table", "tr", "td rowspan=3", "td colspan=0", "ol", "li", "sup", "pre", "msup", "select")
)
def test_any_nesting_of_html_keeps_the_text_round_it(markup):
    lines, _ = read("a.html", f"<p>Before</p>{markup}")
    assert lines[0] == "Before"


@QUICK
@given(
    nests(
        *(f"w:{tag}" for tag in ("p", "r", "tbl", "tr", "tc", "sdt", "sym", "fldChar", "ruby")),
        "m:f",
        "m:oMath",
    )
)
def test_any_nesting_of_word_keeps_the_text_before_it(markup):
    lines, _ = read("a.docx", word(f"<w:p><w:r><w:t>Before</w:t></w:r></w:p>{markup}"))
    assert lines[0] == "Before"
