"""What counts as a quote, in a file and in a draft."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tournaments.protocol.quotes import Quotable

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("the ﬁnal oﬀer", "final offer"),
        ("it’s “done” – now…", 'it\'s "done" - now...'),
        ("one — two", "one—two"),
        ("inter\u00adnational\u00a0law", "international law"),
        ("inter\u00ad\nnational law", "international law"),
        ("inter-\nnational, well-\nknown", "international"),
        ("well-\nknown", "well-known"),
        ("cafe\u0301", "café"),
        ("5\u202f% of 10\u2009000 mg", "5% of 10 000mg"),
        ("合同金\n额", "合同金额"),
        ("10⁶ cells", "10^6 cells"),
        ("−5 °C", "-5 °C"),
        ("paid 12. Then 5, or 6", "paid 12"),
        ("A,12,500,x", "A,12"),
        ("CHG-4471,2026-03-02", "CHG-4471"),
        ("ids 1,2,3", "ids 1,2"),
        ("12:00:01,123 up", "12:00:01"),
        ("CHG-4471 on 2026-03-02", "4471 on 2026-03"),
    ],
)
def test_a_true_quote_passes_whatever_its_typography(text, quote):
    assert Quotable(text).find(quote)
    assert Quotable(text).find(text)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        *(
            (f"paid 12{rest} then", "paid 12")
            for rest in ("0", ".5", ",5", ",000", "'000", "\u202f000", "⁶", "e3", "½", " million")
        ),
        *((f"of {start}500 units", "500 units") for start in ("1", "1,", "0.", ".", "-", "−")),
        ("paid 12.50", "paid 12."),
        ("paid 1,200,000, then", "paid 1,200"),
        ("10⁶ cells", "106 cells"),
        ("106 cells", "10⁶ cells"),
        ("10⁶ cells", "6 cells"),
        ("1,200", "1, 200"),
        ("1 200", "1200"),
        ("now here", "nowhere"),
        ("it is unsafe", "safe"),
        ("paid 125", "paid 12…"),
        ("ann failed\nbob passed", "ann … passed"),
        ("anything", "\u00ad"),
    ],
)
def test_a_quote_may_not_cut_or_change_a_number(text, quote):
    assert not Quotable(text).find(quote)


@seeded
@given(st.text("ab 1.,-\n’ﬁ⁶\u00ad\u00a0", min_size=1).filter(lambda text: "a" in text))
def test_a_whole_text_is_a_quote_of_itself(text):
    assert Quotable(text).find(text)


@seeded
@given(st.integers(1, 10**12), st.integers(0, 3), st.data())
def test_no_part_of_a_number_is_a_quote(whole, decimals, data):
    number = f"{whole:,.{decimals}f}"
    kept = data.draw(st.integers(1, len(number)))
    assert bool(Quotable(f"paid {number} then").find(f"paid {number[:kept]}")) is (
        kept == len(number)
    )


@pytest.mark.parametrize(
    ("text", "quote", "own"),
    [
        ("So, the ﬁnal “oﬀer” stands", 'final "offer"', "ﬁnal “oﬀer”"),
        ("We shall not be liable.", "We shall … liable", "We shall not be liable"),
        ("a cafe\u0301 here", "café", "cafe\u0301"),
        ("one\nthe disk\nis full now", "disk is full", "disk\nis full"),
        ("connection refused", "connection ref…", "connection ref"),
    ],
)
def test_what_is_found_is_the_texts_own_words(text, quote, own):
    assert Quotable(text).find(quote) == own


@pytest.mark.parametrize(
    ("text", "quote", "own"),
    [
        ("It is **not**  safe\nat all.", "it is not safe at all", "It is **not**  safe\nat all"),
        ("It is **safe**.", "safe", "safe"),
        ("备份不安全。", "不安全", "不安全"),
        ("İstanbul is far.", "is far", "is far"),
        ("Yes. No.", " . ", None),
    ],
)
def test_in_prose_case_and_emphasis_make_no_difference(text, quote, own):
    assert Quotable(text, prose=True).find(quote) == own
