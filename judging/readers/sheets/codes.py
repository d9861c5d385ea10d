"""Codes that only look like numbers: clause 4.10 is not clause 4.1, and part 12E3 is not 12,000."""

from __future__ import annotations

import re

from judging.readers.sheets import cells

_VERSION = re.compile(r"(?:.*[\W_])?(?:version|release|firmware|build)", re.IGNORECASE)
_CODE_TITLE = re.compile(
    r"(?:.*[\W_])?(?:clause|section|article|paragraph|chapter|rule|requirement|wbs|§|code|id|ref"
    r"|reference|sku|serial|barcode|ean|upc|gtin|isbn|phone|icd[\W_]*\d*|no|nr|#"
    r"|(?:item|part|order|account|invoice|step|tracking|phone|card)[\W_]*(?:no|nr|number|#))\.?",
    re.IGNORECASE,
)
_MEASURE_TITLE = re.compile(
    r"amount|price|cost|total|sum|fee|value|balance|revenue|sales|salary|rate|ratio|conversion"
    r"|score|weight|height|length|width|temp|hours|percent|[%$€£]",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"(-?)\d+\.(\d+)")
_POWER = re.compile(r"-?(\d*\.)?\d+[eE]([-+])?\d+")


def names_things(title: str) -> bool:
    return bool(_CODE_TITLE.fullmatch(title) or _VERSION.fullmatch(title))


def measures_things(title: str) -> bool:
    return bool(_MEASURE_TITLE.search(title))


class Clues:
    """This gathers what the spelling of one column's numbers gives away."""

    def __init__(self, title: str, typed: bool, first: bool) -> None:
        """With `typed`, the file stores numbers as such, so a plain cell was stored as text."""
        self.title, self.typed, self.first = title, typed, first
        self._dotted = self._one_place = self._measured = False
        self._lost = ""  # a cell that would not be spelt the same as a number
        self._stored = self._power = self._tenth = ""

    def see(self, cell: str) -> None:
        text, plain = cells.get_shown(cell), "\0" not in cell
        self._dotted = self._dotted or "." in text
        if found := _DECIMAL.fullmatch(text):
            places = found[2]
            leading_zero = len(places) > 1 and places[0] == "0"
            self._one_place = self._one_place or len(places) == 1
            self._measured = self._measured or bool(found[1]) or leading_zero
            if places[-1] == "0" and places != "0":
                self._lost = self._lost or text
                if plain and places[0] != "0" and text[0] != "0":
                    self._tenth = self._tenth or text
            if plain and self.typed and places[-1] == "0":
                self._stored = self._stored or text
        elif plain and (found := _POWER.fullmatch(text)):
            self._lost = self._lost or text
            if self.typed:
                self._stored = self._stored or text
            if found[1] or found[2]:
                self._measured = True
            else:
                self._power = self._power or text

    def is_code(self) -> bool:
        if self._dotted and _VERSION.fullmatch(self.title):
            return True
        return bool((self._lost or self._stored) and _CODE_TITLE.fullmatch(self.title))

    def doubt(self) -> str:
        if measures_things(self.title):
            return ""
        if self._stored:
            return f"the sheet stores “{self._stored}” as text. CAST it if it is a number"
        # A program writes all numbers to the same places, or else drops the zeros at the end.
        # And the first column usually names its rows.
        suspect = self._power or (self._tenth if self._one_place or self.first else "")
        if suspect and not self._measured:
            return f"“{suspect}” may be a code. CAST it if it is a number"
        return ""
