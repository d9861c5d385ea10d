"""Whether a query gives the result that is claimed for it.

A claim may put the result in a sentence. But its numbers and names have to come from the output
or the query, one of them from the output, and those that it puts together from one row.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from decimal import Decimal

from judging.evidence.counts import MONTHS, NUMBER, numbers_in, without_years
from judging.evidence.quotes import Quote, plain

_A_LINE = 15
_SCALES = {"k": 3, "thousand": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}
# A number, or a word, which may be an address, a date or a code.
_TOKEN = re.compile(
    rf"(?P<number>{NUMBER})(?:(?P<scale> ?(?:{'|'.join(_SCALES)})\b| ?%)|(?=[a-z]{{1,2}}\b)"
    r"|(?![\w^]|[.:/-]\d|[.@]\w))|\w+(?:(?:[.@^]|(?<=\d)[:/-](?=\d))\w+)*",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[;\n]|[,.] |\b(?:and|then|while|vs|versus)\b")
_NOTHING = re.compile(r"\W*(?:no|none|nothing|zero|empty|null)\b", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PERIODS = {*MONTHS, *(month[:3] for month in MONTHS), "q1", "q2", "q3", "q4", "h1", "h2"}
# Words that report a result, and are never one.
_REPORTING = re.compile(
    r"an?|the|of|in|on|at|by|for|from|to|with|and|or|as|per|is|are|was|were|be|been|ha[sd]|have|it"
    r"|its|there|that|th(?:is|ese|ose)|which|where|when|then|while|than|each|all|only|both|out|s"
    r"|vs|versus|above|below|over|under|between|after|before|since|during|until|across|about|such"
    r"|approx(?:imately)?|around|roughly|exactly|first|second|third|last|next|top|most|least|more"
    r"|fewer|(?:high|low|larg|small|earli|lat)e(?:r|st)|m(?:ax|in)(?:imum)?|average|avg|mean|sum"
    r"|totals?|overall|count(?:s|ed)?|number|values?|results?|output|query|search|rows?|lines?"
    r"|records?|entry|entries|times?|hits?|match(?:es|ed|ing)?|found|return(?:s|ed)|gives|gave"
    r"|show[sn]|occurrences?|contain(?:s|ing)?|distinct|unique|different|followed|percent|files?"
    r"|made|sent|got|came|took|tables?|logs?|year|fy|ms|usd|eur|gbp"
)
_DESCRIBING = re.compile(r"[a-z]{3,}(?:s|ed|ing|ly|ous|ful|al|ive|ion|ment|able|est|ity|ue|unt)")


def bears_out(claim: str, query: str, rows: Sequence[Sequence[object]], shown: str) -> bool:
    """`shown` is the output as the neuron saw it, and `rows` are its values."""
    claim = plain(claim).strip()
    if not claim:
        return True
    if (len(claim) > _A_LINE or " | " in claim) and _is_copied(claim, shown):
        return True
    return _Output(query, rows, shown).bears_out(claim)


def _is_copied(claim: str, shown: str) -> bool:
    """In whole words, and with more than the titles of the columns."""
    body = shown.partition("\n")[2].lower()
    whole = set(_words(claim)) <= set(_words(plain(shown)))
    return whole and Quote(claim.lower()).is_in(body)


class _Output:
    def __init__(self, query: str, rows: Sequence[Sequence[object]], shown: str) -> None:
        self.rows = [[plain("NULL" if c is None else str(c)) for c in row] for row in rows]
        self.context = plain(f"{query}\n{shown}").lower()
        self.named_numbers = numbers_in(self.context)
        self.known = {*re.findall(r"[^\W_]+", self.context), *_periods_in(self.context)}
        self.stems = {word[:4] for word in self.known if word.isalpha()}
        # Each name and number, with the rows and the columns in which it stands.
        self.places: dict[str | Decimal, set[tuple[int, int]]] = {}
        for y, row in enumerate(self.rows):
            for x, cell in enumerate(row):
                for value in _values(cell):
                    self.places.setdefault(value, set()).add((y, x))
        self.numbers = sorted(value for value in self.places if isinstance(value, Decimal))
        self.has_names = len(self.numbers) < len(self.places)
        self.is_empty = set(self.places) <= {Decimal(0), "null"}

    def bears_out(self, claim: str) -> bool:
        if not _YEAR.search(self.context):
            claim = without_years(claim)
        tokens = list(_TOKEN.finditer(claim))
        names = [t for t in tokens if not t["number"] and self._places_of(t)]
        numbers = [token for token in tokens if token["number"]]
        given = [t for t in numbers if self._places_of(t) or self._counts_rows(t, bool(names))]
        if any(_value(t) not in self.named_numbers for t in numbers if t not in given):
            return False
        nothing = self.is_empty and bool(_NOTHING.match(claim))
        if not (given or nothing or (names and not numbers)):
            return False
        # With the names reported rightly, or none to report, other words only describe.
        free = bool(names) or not self.has_names or nothing
        return self._keeps_rows(claim) and all(
            self._is_founded(token, tokens[max(0, n - 3) : n], free)
            for n, token in enumerate(tokens)
            if not token["number"]
        )

    def _places_of(self, token: re.Match[str]) -> set[tuple[int, int]]:
        if token["number"]:
            if not token["scale"] and (exact := self.places.get(_value(token))):
                return exact
            alike = _rounded_from(token, self.numbers)
            return {place for number in alike for place in self.places[number]}
        # "A" may be a shop, but "a" is an article.
        reports = token[0].islower() and _REPORTING.fullmatch(token[0])
        return set() if reports else self.places.get(token[0].lower(), set())

    def _counts_rows(self, number: re.Match[str], among_names: bool) -> bool:
        """How many rows there are is a result too, where they are all shown."""
        rest = number.string[number.end() :]
        if _value(number) != len(self.rows) or "[cut here" in self.context:
            return False
        if len(self.rows) == 1 and not self.has_names:  # That row is the count.
            return False
        return not among_names or bool(re.match(r" (?:rows?|\w+s)\b", rest))

    def _is_founded(self, token: re.Match[str], before: list[re.Match[str]], free: bool) -> bool:
        word = token[0].lower()
        if word in self.known or _REPORTING.fullmatch(word):
            return True
        if word in _PERIODS:
            return not self.known & _PERIODS and not self.has_names
        if not word.isalpha():  # A date may stand for a time on that day.
            return bool(re.search(rf"(?<![\d.]){re.escape(word)}(?!\.?\d)", self.context))
        if _NOTHING.match(word):
            return self.is_empty
        phrase = _phrase_before(token, before)
        follows_number = any(each["number"] for each in phrase)
        if not free:
            return follows_number and word.endswith("s") and token[0].islower()
        if phrase and phrase[-1]["number"]:
            return True
        rest = token.string[token.end() :]
        if token.start() and not token[0].islower():  # a name
            return False
        if word[:4] in self.stems or (follows_number and re.match(r" [a-z]{2,}s\b", rest)):
            return True
        # On its own or in a list, a word is given as a result.
        listed = (phrase and phrase[-1][0] in ("and", "or")) or re.match(" (?:and|or) ", rest)
        in_phrase = bool(phrase or (not token.start() and re.match(" [a-z]", rest)))
        return in_phrase and not listed and bool(_DESCRIBING.fullmatch(word))

    def _keeps_rows(self, claim: str) -> bool:
        """So that "ann 7, bob 9" fails where the 9 is ann's."""
        if len(self.rows) < 2:
            return True
        return all(map(self._belong_together, _CLAUSE_END.split(claim))) or self._pair_up(claim)

    def _split(self, text: str) -> tuple[list[set[int]], list[set[tuple[int, int]]]]:
        """The rows of each name in the text, and the places of each number."""
        names, numbers = [], []
        for token in _TOKEN.finditer(text):
            places = self._places_of(token)
            if places and not token["number"]:
                names.append({y for y, _ in places})
            elif places and not self._counts_rows(token, among_names=True):
                numbers.append(places)
        return names, numbers

    def _belong_together(self, clause: str) -> bool:
        names, numbers = self._split(clause)
        rows = [*names, *({y for y, _ in places} for places in numbers)]
        if not numbers or set.intersection(*rows):
            return True
        if names:
            return self._pair_up(clause)
        return bool(set.intersection(*({x for _, x in places} for places in numbers)))

    def _pair_up(self, text: str) -> bool:
        """As in "ann and bob: 9 and 7"."""
        names, numbers = self._split(text)
        return 0 < len(names) == len(numbers) and all(
            rows & {y for y, _ in places} for rows, places in zip(names, numbers, strict=True)
        )


def _phrase_before(token: re.Match[str], before: list[re.Match[str]]) -> list[re.Match[str]]:
    """Those of the tokens before it from which no punctuation parts it."""
    phrase: list[re.Match[str]] = []
    for each in reversed(before):
        if token.string[each.end() : [*phrase, token][0].start()] not in ("", " ", "-"):
            break
        phrase.insert(0, each)
    return phrase


def _words(text: str) -> list[str]:
    return [token[0].lower() for token in _TOKEN.finditer(text)]


def _values(cell: str) -> list[str | Decimal]:
    """Those that a claim may give for it. A time may be given as its day."""
    if re.fullmatch(r"-?[0-9.]+e[-+][0-9]{1,3}", cell) and cell.count(".") < 2:
        return [Decimal(cell), cell]
    values = [_value(t) if t["number"] else t[0].lower() for t in _TOKEN.finditer(cell)]
    return [*values, *re.findall(r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d", cell), *_periods_in(cell)]


def _value(token: re.Match[str]) -> Decimal:
    return Decimal(token["number"].replace(",", ""))


def _rounded_from(claimed: re.Match[str], given: list[Decimal]) -> list[Decimal]:
    """Those of the sorted numbers that it may stand for. A count is rounded only with a scale."""
    value, scale = _value(claimed), (claimed["scale"] or "").strip().lower()
    half = Decimal(5).scaleb(-len(claimed["number"].partition(".")[2]) - 1)

    def near(power: int) -> list[Decimal]:
        low, high = (value - half).scaleb(power), (value + half).scaleb(power)
        return given[bisect_left(given, low) : bisect_right(given, high)]

    if scale in _SCALES:
        return near(_SCALES[scale])
    alike = near(0) + near(-2) if scale == "%" else near(0)
    return [each for each in alike if each == value or each != each.to_integral_value()]


def _periods_in(text: str) -> set[str]:
    """The names of the months and quarters of its ISO dates."""
    names = set()
    for month in {int(each) - 1 for each in re.findall(r"\d{4}-(0[1-9]|1[0-2])(?!\d)", text)}:
        names |= {MONTHS[month], MONTHS[month][:3], f"q{month // 3 + 1}", f"h{month // 6 + 1}"}
    return names
