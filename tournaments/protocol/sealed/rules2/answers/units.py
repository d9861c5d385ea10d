"""What follows a number: a unit of measure, a thing counted, or words that change its meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from tournaments.protocol.sealed.rules2.answers import number_words


class Unit(NamedTuple):
    measures: str  # the same for units that convert exactly
    size: Fraction = Fraction(1)
    # Only a measure or a thing may be left out. "3 squared" and "3 or more" are not 3.
    kind: Literal["none", "measure", "thing", "other"] = "other"


NO_UNIT = Unit("", kind="none")
POUNDS = Unit("pounds", kind="measure")
POUND_WEIGHT = Unit("oz", Fraction(16), "measure")

_PREFIXES = {
    **{"p": ("pico", -12), "n": ("nano", -9), "μ": ("micro", -6), "u": ("micro", -6)},
    **{"m": ("milli", -3), "c": ("centi", -2), "d": ("deci", -1), "h": ("hecto", 2)},
    **{"k": ("kilo", 3), "K": ("kilo", 3), "M": ("mega", 6), "G": ("giga", 9), "T": ("tera", 12)},
    "P": ("peta", 15),
}
# Symbols | names | prefixes | what it measures | its size
_TABLE = """
m | metre meter | nμumcdkM | m | 1
g | gram gramme | nμumkM | g | 1
t | tonne | | g | 1000000
s sec secs | second | pnμumM | s | 1
| minute min | | s | 60
h hr hrs | hour | | s | 3600
| day | | s | 86400
| week | | s | 604800
| month | | month | 1
yr yrs | year | | month | 12
L l | litre liter | μumcdhM | m m m | 1/1000
cc | | | m m m | 1/1000000
ha | hectare | | m m | 10000
in | inch inches | | in | 1
ft | foot feet | | in | 12
yd | yard | | in | 36
mi | mile | | in | 63360
oz | ounce | | oz | 1
lb lbs | pound | | oz | 16
gal | gallon | | gal | 1
W | watt | nμumkMGT | W | 1
Wh | | mkMGT | W s | 3600
J | joule | μumkMG | J | 1
cal | | k | cal | 1
eV | electronvolt | mkMGT | eV | 1
V | volt | μumkM | V | 1
A | amp ampere | pnμumkM | A | 1
Ah | | m | A s | 3600
Ω | ohm | mkM | Ω | 1
F | farad | pnμum | F | 1
H | henry | μum | H | 1
S | siemens | μum | S | 1
T | tesla | μum | T | 1
N | newton | mkM | N | 1
Nm | | k | N m | 1
Pa | pascal | mhkMG | Pa | 1
bar | bar | m | bar | 1
psi | | | psi | 1
atm | | | atm | 1
Hz | hertz | mkMGT | Hz | 1
mol | mole | nμumkM | mol | 1
M | molar | nμum | M | 1
Sv | sievert | μumM | Sv | 1
K | kelvin | | K | 1
°C | celsius | | °C | 1
°F | fahrenheit | | °F | 1
° deg | degree | | ° | 1
rad | radian | mM | rad | 1
dB | decibel | | dB | 1
¢ | cent | | ¢ | 1
b bit | bit | kKMGTP | bit | 1
B | byte | kKMGTP | bit | 8
KiB | kibibyte | | bit | 8192
MiB | mebibyte | | bit | 8388608
GiB | gibibyte | | bit | 8589934592
TiB | tebibyte | | bit | 8796093022208
"""
_SPELT_OUT = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?i)^(?:per ?cent|pct)\b", "%"),
        (r"(?i)^a\.?m\b\.?", "a.m."),
        (r"(?i)^p\.?m\b\.?", "p.m."),
        (r"(?i)(?:° ?|\bdeg(?:rees?)? )c(?:elsius|entigrade)?\b", "°C"),
        (r"(?i)(?:° ?|\bdeg(?:rees?)? )f(?:ahrenheit)?\b", "°F"),
        (r"(?i)\bmph\b", "mi/h"),
        (r"(?i)\bkm?ph\b", "km/h"),
        (r"\b([kKMGT][bB])ps\b", r"\1/s"),
        (r"(?i)\b(?:square|sq\.?) (\w+)", r"\1^{2}"),
        (r"(?i)\bcubic (\w+)", r"\1^{3}"),
        (r"(?i) ?(?:\bper |/ ?)", "/"),
        (r"(?i)(?:^| )(?:in total|total|altogether|old)$", ""),
    )
]
# Shorter words may be symbols that the table lacks, whose case counts.
_NO_SYMBOL = re.compile(r"\b(?:[A-LN-Z][a-z]{3}|[A-Z][a-z]{4,}|[A-Z]{5,})\b")
_FACTOR = re.compile(r"([^^]+)(?:\^\{(-?[1-9])\})?")
_MOST_FACTORS = 4
# These may as well be thousands, millions, billions or trillions, a decade or "twenty-second".
_DOUBTFUL = re.compile(r" ?[KMBbT]|[mst]|-.*")
_IRREGULAR = {
    **{"people": "person", "children": "child", "men": "man", "women": "woman", "mice": "mouse"},
    **{"teeth": "tooth", "geese": "goose", "fish": "fish", "sheep": "sheep", "deer": "deer"},
}
# Words with which a number is a bound, a guess, a change, a share or another number.
_CHANGES_A_NUMBER = re.compile(
    r"or|and|not|no|nor|but|if|to|at|than|either|except|without|maybe|perhaps|possibly|probably"
    r"|more|less|fewer|least|most|max\w*|min(?:imum|us)?|plus|over|under|above|below|short|up|down"
    r"|upwards|onwards|ago|before|after|early|late\w*|\w+(?:ish|ly)|about|approx\w*|negative"
    r"|(?:high|low|great|small|larg|long|short|fast|slow|old|young)er|(?:in|de)creases?|loss(?:es)?"
    r"|squared?|cubed?|factorial|roots?|power|pi|tau|doubled?|tripled?|half|halves|pairs?|scores?"
    r"|gross|grand|percent\w*|basis|parts|first|\w{3,}ths?|mil\w*|mio|mrd|mln|tausend|lacs?"
    r"|\w*ill?[ij][oóa]\w*|bil\w*|bce?|wrong|incorrect"
)


def _rows() -> Iterator[tuple[list[str], list[str], Unit]]:
    for row in _TABLE.strip().split("\n"):
        symbols, names, prefixes, measures, size = (cell.strip() for cell in row.split("|"))
        for prefix in ["", *prefixes]:
            word, power = _PREFIXES.get(prefix, ("", 0))
            yield (
                [prefix + symbol for symbol in symbols.split()],
                [word + name + ending for name in names.split() for ending in ("", "s")],
                Unit(measures, Fraction(size) * Fraction(10) ** power, "measure"),
            )


_SYMBOLS = {symbol: unit for symbols, _, unit in _rows() for symbol in symbols}
_NAMES = {name: unit for _, names, unit in _rows() for name in names}
_IN_ANY_CASE: dict[str, set[Unit]] = {}
for _symbol, _unit in _SYMBOLS.items():
    _IN_ANY_CASE.setdefault(_symbol.casefold(), set()).add(_unit)
_AFTER_A_NUMBER = re.compile(r"(?<=[0-9]) ?([A-Za-zμΩ]+)|^([A-Za-zμΩ]{2,})$")


def read(rest: str, one: bool) -> Unit:
    """`rest` is all that follows the number. After the number `one`, a noun has no plural."""
    words = rest.strip()
    if words.lower() in ("pound", "pounds"):
        return POUNDS
    for pattern, plain in _SPELT_OUT:
        words = pattern.sub(plain, words)
    if not words:
        return NO_UNIT
    if measure := _measure(words):
        return measure._replace(kind="other") if _DOUBTFUL.fullmatch(rest) else measure
    counted, _, per = words.lower().partition("/")
    nouns = counted.split()
    if _are_things(nouns, one) and (not per or re.fullmatch(r"[a-z]+", per)):
        each = _known(per) or Unit(_singular(per))
        if per not in number_words.WORDS and not _CHANGES_A_NUMBER.fullmatch(per):
            named = f"{' '.join(map(_singular, nouns))} per {each.measures}*{each.size}"
            return Unit(named, kind="measure" if per else "thing")
    return Unit("?" + _NO_SYMBOL.sub(lambda word: word[0].lower(), words))


def folded(text: str) -> str:
    """In small letters, apart from units that would then be other units, as "MW" would."""
    parts, start = [], 0
    for found in _AFTER_A_NUMBER.finditer(text):
        symbol = found[1] or found[2]
        alike = _IN_ANY_CASE.get(symbol.casefold(), ())
        if len(alike) > 1 or _has_m_prefix(symbol):
            parts += [text[start : found.start()].casefold(), symbol]
            start = found.end()
    return "".join(parts) + text[start:].casefold()


def _known(word: str) -> Unit | None:
    if unit := _SYMBOLS.get(word) or _NAMES.get(word.lower()):
        return unit
    # "KM" can only be kilometres, but "mw" could be either of two.
    alike = _IN_ANY_CASE.get(word.casefold(), set())
    is_clear = len(alike) == 1 and len(word) > 1 and not _has_m_prefix(word)
    return next(iter(alike)) if is_clear else None


def _has_m_prefix(word: str) -> bool:
    """Then its case tells milli from mega, also before a unit that the table lacks."""
    if word[:1] not in ("m", "M") or word.lower() in _NAMES:
        return False
    return word[1:].casefold() in _IN_ANY_CASE or bool(re.fullmatch("[A-Z][a-z]", word[1:]))


def _measure(words: str) -> Unit | None:
    """A product of known units, perhaps over another."""
    above, slash, below = words.partition("/")
    factors = [(1, word) for word in re.split("[ ·-](?![0-9])", above) if word]
    if slash:
        factors.append((-1, below))
    sides: dict[bool, list[str]] = {True: [], False: []}
    size = Fraction(1)
    for side, word in factors:
        if not (found := _FACTOR.fullmatch(word)) or not (unit := _known(found[1])):
            return None
        power = side * int(found[2] or 1)
        sides[power > 0] += unit.measures.split() * abs(power)
        size *= unit.size**power
    if not 0 < len(factors) <= _MOST_FACTORS:
        return None
    measures = "/".join(" ".join(sorted(side)) for side in sides.values())
    return Unit(measures.removesuffix("/"), size, "measure")


def _are_things(words: list[str], one: bool) -> bool:
    """Only what looks like an English plural, so an unknown word of scale is never dropped."""
    if not 0 < len(words) <= 3 or not all(re.fullmatch(r"[a-z]{2,}", word) for word in words):
        return False
    for word in words:
        if _CHANGES_A_NUMBER.fullmatch(word) or {word, word[:-1]} & number_words.WORDS:
            return False
    if one:
        return all(len(word) > 2 and re.search("[aeiouy]", word) for word in words)
    return any(w in _IRREGULAR or re.fullmatch(r"(?=.*[aeiouy]).{2,}[^siu]s", w) for w in words)


def _singular(word: str) -> str:
    return _IRREGULAR.get(word) or re.sub(r"(?<=[sxh])es$|(?<!s)s$", "", word)
