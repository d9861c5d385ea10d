"""What a web page's styles do to its meaning: strokes, raised text and fonts of symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from typing import Any

from judging.readers.documents.notation import translate_symbol
from judging.readers.documents.office.parts import Element
from judging.readers.documents.symbol_fonts import DRAWN

_FONTS = {name.lower(): name for name in DRAWN}
_TELLING = re.compile(
    rf"line-through|vertical-align\s*:\s*su[pb]|font-family\s*:[\s\"']*(?:{'|'.join(DRAWN)})", re.I
)
_PROPERTIES = {
    **dict.fromkeys(("text-decoration", "text-decoration-line"), "line"),
    **dict.fromkeys(("font", "font-family"), "font"),
    "vertical-align": "place",
}
_PLACES = {"super": "superscript", "sub": "subscript"}


def apply_styles(root: Element) -> dict[Element, str]:
    """Put symbols in place of the letters that draw them, and give each styled element's look."""
    styles = _find_styles(root)
    looks, fonts = {}, dict[Element, str]()
    for element in root.iter() if styles or root.find(".//font[@face]") is not None else ():
        style = styles.get(element, {})
        if "line-through" in style.get("line", ""):
            looks[element] = "struck"
        elif element.tag in ("span", "a", "font") and style.get("place") in _PLACES:
            looks[element] = _PLACES[style["place"]]
        named = style.get("font", element.get("face", "")).partition(",")[0].strip("\"' ").lower()
        if font := _FONTS.get(named) if named else fonts.get(element.getparent()):
            fonts[element], element.text = font, _draw(font, element.text)
            for child in element:
                child.tail = _draw(font, child.tail)
    return looks


def _draw(font: str, text: str | None) -> str:
    # lxml parses control characters, but refuses text that is put back with one in it.
    text = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text or "")
    return re.sub(r"\S", lambda sign: translate_symbol(font, sign[0]), text)


def _find_styles(root: Element) -> dict[Element, dict[str, str]]:
    inline = {each: each.get("style") for each in root.iterfind(".//*[@style]")}
    sheets = "\n".join(each.text or "" for each in root.iter("style"))
    if not any(map(_TELLING.search, [sheets, *inline.values()])):
        return {}
    import cssselect2  # Slow to load, and seldom needed.
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in _find_rules(tinycss2.parse_stylesheet(sheets)):
        if declared := _read_declarations(rule.content):
            # A browser skips a broken selector. The library raises more than its own error on one.
            with suppress(Exception):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if not selector.pseudo_element:
                        matcher.add_selector(selector, declared)
    parsed = {style: _read_declarations(style) for style in set(inline.values())}
    styles = {}
    for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        # The matches come from the weakest to the strongest, so the last one holds.
        declared = [one for *_, matched in matcher.match(each) for one in matched]
        if declared := declared + parsed.get(inline.get(each.etree_element), []):
            styles[each.etree_element] = {
                _PROPERTIES[one.lower_name]: tinycss2.serialize(one.value).strip().lower()
                for one in sorted(declared, key=attrgetter("important"))
            }
    return styles


def _find_rules(rules: list[Any]) -> Iterator[Any]:
    """Find the rules that hold on a screen."""
    import tinycss2

    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports"):
            condition = tinycss2.serialize(rule.prelude).lower()
            if rule.content and ("screen" in condition or "print" not in condition):
                yield from _find_rules(tinycss2.parse_rule_list(rule.content))


def _read_declarations(block: str | list[Any]) -> list[Any]:
    import tinycss2

    found = tinycss2.parse_declaration_list(block)
    return [each for each in found if each.type == "declaration" and each.lower_name in _PROPERTIES]
