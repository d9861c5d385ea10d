"""When two short answers are the same."""

from fractions import Fraction
from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournaments.protocol.scripted import finish, prefer, ring
from tournaments.protocol import RULES, play
from tournaments.protocol.engines import engine_for
from tournaments.protocol.replies import Draft
from tournaments.protocol.rules3.answers import form_of, read_answer
from tournaments.protocol.rules3.convergence import claims
from tournaments.protocol.rules3.convergence import test as convergence

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

# All on one line are the same.
SAME_NUMBERS = r"""
72 | \boxed{72} | $\boxed{72}$ | \(72\) | \[ \boxed{\text{72}} \] | $$72$$ | **72**. | *72* | `72`
72 | "72" | “72” | The answer is 72. | **Final answer:** $72$ | x = 72 | $x=72$ | #### 72 | +72
72 | seventy-two | Seventy two | ７２ | ٧٢ | 72.0 | 72,0 | six dozen | So the answer is: **72**
3 | 3 apples | three apples | **3** Apples | There are 3 apples. | 3 \text{ apples} | $3$ apples
1 | 1 apple | one apple
4 | 4 people | 4 people in total
0.375 | 3/8 | \frac{3}{8} | \dfrac38 | ⅜ | three eighths | 3 / 8 | 3.75e-1 | .375
-3.5 | -\dfrac{7}{2} | \frac{-7}{2} | −3½ | -3 1/2 | -3\frac{1}{2} | minus three point five
-0.5 | -½ | negative one half
2.5 | two and a half | 2 and 1/2
60,000 | 6 × 10^4 | 6 \times 10^{4} | 6x10⁴ | 6E4 | 60k | 60 thousand | 60\,000 | 60{,}000
1000000 | 10⁶ | 10^6 | a million | 10 lakh | 1.000.000 | 10,00,000 | 1'000'000
2,500,000 | 2.5 million | $2.5M | 2.5 million dollars | two million five hundred thousand
500000 | half a million | 500 thousand | 50万 | 50 萬
105 | one hundred and five | a hundred five
640 | $640 | \$640 | $\$640$ | 640 dollars | USD 640 | US$640 | $640.00 USD | 640$
-5 | -$5 | $-5 | −5.0
1200.5 | 1.200,50 € | EUR 1,200.50 | 1 200,5 euros
£5 | 5 pounds | 5 GBP
5 lb | 5 pounds | 5 lbs. | 80 oz
$15 | $15 per hour | 15 dollars/h | 15
35% | 35\% | 35 percent | 35 per cent | 35 % | thirty-five percent | $35\%$
8 km | 8 kilometres | 8 Kilometers | 8KM | 8000 m | 8\,\mathrm{km} | 8~\text{km}
8 | 8 km
5 mW | 5 milliwatts | 0.005 W
5 µm | 5 μm | 5 um | 5\,\mu\text{m} | 5 micrometres
2 kΩ | 2\,\mathrm{k\Omega} | 2000 ohms
16 MB | 16 megabytes | 128 Mb
100 Mbps | 100 Mb/s | 100 megabits per second
90 min | 1.5 hours | 1½ h
12 days | 12 Days | 12 DAYS
12 | 12 years old | 12 yrs
36 km/h | 36 kph | 36 kilometres per hour | 10 m/s | 10 m s^{-1}
4 m² | 4 m^2 | 4 square metres | 4 \text{ m}^2 | 4 sq m
1 L | 1000 ml | 1000 cm³ | 1 litre
20 °C | 20℃ | 20 degrees Celsius | 20^\circ C | 20^{\circ}\text{C}
45 | 45° | 45^\circ | 45 degrees
3 pm | 3 P.M. | 3PM
\frac{\pi}{2} | π/2 | $\dfrac{\pi}{2}$
2\sqrt{3} | 2√3
"""
SAME_TEXTS = r"""
B | (B) | b) | B. | [B] | Option B | choice (b) | Answer: B | \boxed{\text{(B)}} | **B**
B | The correct option is (B). | B) Paris | (b) paris | Option B: Paris
A and C | A, C | (A) and (C) | C, A
[1, 2, 3] | [1,2,3] | [ 1, 2, 3 ]
red, green | red,green
Lisbon | "Lisbon" | ‘Lisbon’ | «Lisbon» | *Lisbon* | __Lisbon__ | The answer is Lisbon. | LISBON
St John’s wort | 'St John's wort' | st  john's wort
1914–1918 | 1914-1918
ﬁnal | final
Straße | STRASSE
x² + 1 | x^2+1 | $x^{2} + 1$
H₂O | H2O
twelve | 12
8 km | 8 kilometres | 8km
about 40 MPa | About 40MPa
"""
# No two on one line are the same.
OTHER_NUMBERS = r"""
5 mW | 5 MW | 5 mw | 5 W | 5 kg | $5 | €5 | 5% | -5 | 5 million | 5k | 5 apples | 5 pears | 5 cents
16 Mb | 16 MB | 16 mb | 16 MiB
5 mbar | 5 Mbar | 5 mt | 5 Mt | 5 mT | 5 mF | 5 MF | 5 mcal | 5 Mcal
5 nm | 5 Nm | 5 mm | 5 mM | 5 ms | 5 mS | 5 Ms | 5 mSv | 5 MSv | 5 mGy | 5 MGy
3 | 3 dozen | 3 squared | 3! | 3x | 3i | 3π | 3 pi | 3rd | 3 pm | 3 am | 3 BC | 3 thirds | 3 tens
3 | 3 or more | 3 apples or more | 3 fewer apples | at least 3 | about 3 | ~3 | <3 | not 3 | 3+ | 3?
3 | 3M | 3m | 3 K | 3 B | 3 millones | 3 Mio | 3 miljoner | 3 bps | 3% | 3 percentage points | (3)
3 | 3-4 | 3 or 4 | 3, 4 | 3.4 | 34 | 3 4 | 3:4 | 3/4 | 3 apples and 4 pears | ~~3~~ | 3...
3 | 2x = 3 | x > 3 | x ≠ 3 | The answer is not 3 | 3 degrees below zero | 3 days ago | 3 pairs
1 | 1 Million | 1 millón | 1 mln | 1 thousandth | 1 half | 1/0 | 1 e
x = 9 | y = 9
USD 5 | CAD 5 | £5
35% | 0.35% | 35 | 0.35 | 35‰
1/3 | 0.3 | 0.333333333333
10² | 102 | 10 | 10₂ | 10^{-2}
1 1/2 | 11/2 | \boxed{1}\boxed{1} | 11
\frac{1}{2}x | \frac{1}{2x} | 1/2
2^\frac{1}{2} | 2^1/2 | 2^{1/2}3
1990s | 1990 | nineteen ninety | 109 | 19
twenty fifth | 4 | 20 | twenty-second
a million and a half | 1000000.5 | 1000000
20 °C | 20 °F | 20 K
9007199254740993 | 9007199254740992
1, 200 | 1200
"""
OTHER_TEXTS = r"""
A, B, C | B, A, C
(1,200, 5) | (1, 200, 5)
x, y | y, x
40 mPa | 40 MPa | 40
at 5 mW | at 5 MW | at 5 mt | at 5 Mt
mW | MW
A | B | A and C | A or C | A* | A+ | A. Lincoln | (A) or (B) | A) no, B) yes
A | (A) is wrong
B) Paris | B) Rome | Paris
C | C++ | C# | C. elegans
3.10 | 3.1 | 3,1
007 | 7 | $7 | 7 dwarfs
12E3 | 12000
1/2 | 2/4
__init__ | init | _init
*.py | .py | **kwargs | kwargs
"a" or "b" | a" or "b
x²3 | x^23 | x23
Answer | The answer is | Option
"""


def pairs(form, table):
    return [(form, line.split(" | ")) for line in table.strip().split("\n")]


def read(answer, form="number"):
    return read_answer(answer, form)


@pytest.mark.parametrize(
    ("form", "line"), pairs("number", SAME_NUMBERS) + pairs("text", SAME_TEXTS)
)
def test_the_same_answer_in_other_dress(form, line):
    for one, two in permutations(line, 2):
        assert read(one, form).equals(read(two, form)), (one, two)


@pytest.mark.parametrize(
    ("form", "line"), pairs("number", OTHER_NUMBERS) + pairs("text", OTHER_TEXTS)
)
def test_answers_that_only_look_alike(form, line):
    for one, two in permutations(line, 2):
        assert not read(one, form).equals(read(two, form)), (one, two)


@pytest.mark.parametrize(
    ("one", "two", "barred"),
    [
        ("5 mW", "5 MW", True),
        ("3 apples", "4", True),
        ("3 apples", "1 apple", True),
        ("$5", "€5", True),
        ("2 weeks", "14", False),
        ("1 mile", "1.6 km", False),
        ("50%", "0.5", False),
        ("3 apples", "3 pears", False),
    ],
)
def test_only_arithmetic_overrules_the_judges(one, two, barred):
    assert read(one).contradicts(read(two)) is barred


def drafts(*answers):
    return lambda want: Draft(text=want.seat, answer=answers[int(want.seat[1:])])


def groups(answers, rules=RULES):
    spec = ring(len(answers), answer_form="number", rules=rules)
    replies = {want.key: drafts(*answers)(want) for want in play(spec, {}).wanted}
    view = play(spec, replies).view
    return [{view.solutions[id_].answer for id_ in p.members} for p in view.positions.values()]


@pytest.mark.parametrize("others", [("3 apples", "3 pears"), ("3 km", "3000")])
def test_a_bare_number_does_not_join_answers_that_differ(others):
    for answers in permutations(("3", *others)):
        for group in groups(answers):
            assert all(read(one).equals(read(two)) for one, two in combinations(group, 2))
        assert len(groups(answers)) == 2


def test_judges_cannot_merge_a_contradiction_through_a_bare_number():
    spec = ring(3, answer_form="number", revision=False)
    state = finish(
        spec, lambda want: prefer(want, lambda s: s.text, same=True), drafts("5", "5 mW", "5 MW")
    )
    assert sorted(sorted(camp.holders) for camp in state.result.camps) == [["n0", "n1"], ["n2"]]


def test_rules_1_keep_their_comparison():
    assert [len(groups(("5 mW", "5 MW"), rules)) for rules in (1, 2, 3)] == [1, 2, 2]
    assert [len(groups(("twelve", "12"), rules)) for rules in (1, 2, 3)] == [2, 1, 1]
    assert [engine_for(n).form_of("twelve") for n in (1, 2, 3)] == ["text", "number", "number"]
    assert [*map(form_of, ("Three Musketeers", "3 km", ""))] == ["text", "number", "open"]


@pytest.mark.parametrize(
    ("answers", "sides"),
    [(("5 mW", "5 MW"), 2), (("3", "3 apples", "3 pears"), 2), (("3", "3.0"), 1)],
)
def test_a_convergence_test_compares_conclusions_as_a_ring_does(answers, sides):
    found = [
        claims.conclusion_of(n, {"answer": answer, "author": "ann"}, "number")
        for n, answer in enumerate(answers)
    ]
    assert len(convergence.Test(None).groups(found)) == sides


DRESS = ("{}", "**{}**", r"\boxed{{{}}}", "The answer is {}.", '"{}"', r"\text{{{}}}")


@seeded
@given(st.fractions(max_denominator=999), st.lists(st.sampled_from(DRESS), max_size=3, unique=True))
def test_dress_never_changes_a_value(value, layers):
    text = str(value)
    for layer in layers:
        text = layer.format(text)
    assert read(text).value == Fraction(value)


PIECES = r"0 1 25 000 , . / - $ % ^ { } \frac \boxed{ e9 ² ½ m M km half a million and * ( ) B"
scraps = st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=8).map("".join) | st.text()


@seeded
@given(scraps, scraps, st.sampled_from(["number", "text"]))
def test_any_two_answers_compare_the_same_both_ways(first, second, form):
    if (one := read(first, form)) and (two := read(second, form)):
        assert one.equals(one) and not one.contradicts(one)
        assert (one.equals(two), one.contradicts(two)) == (two.equals(one), two.contradicts(one))
        assert not (one.equals(two) and one.contradicts(two))
