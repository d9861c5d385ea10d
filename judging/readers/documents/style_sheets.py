"""Which elements of a web page its styles strike through."""

from __future__ import annotations

import re
from contextlib import suppress

from judging.readers.documents.office.parts import Element

_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;}]*line-through", re.IGNORECASE)


def find_struck(root: Element) -> set[Element]:
    """Find them with all that they hold, since a line runs through an element's children too."""
    found = [each for each in root.iterfind(".//*[@style]") if _STRUCK.search(each.get("style"))]
    sheets = "\n".join(each.text or "" for each in root.iter("style"))
    if _STRUCK.search(sheets):
        found += _match_rules(root, sheets)
    return {inner for each in found for inner in each.iter()}


def _match_rules(root: Element, sheets: str) -> list[Element]:
    import cssselect2  # Slow to load, and seldom needed.
    import tinycss2

    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(sheets, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and _STRUCK.search(tinycss2.serialize(rule.content)):
            with suppress(cssselect2.SelectorError):
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    if not selector.pseudo_element:
                        matcher.add_selector(selector, None)
    elements = cssselect2.ElementWrapper.from_html_root(root).iter_subtree()
    return [each.etree_element for each in elements if matcher.match(each)]
