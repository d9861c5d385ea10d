"""The parts of a Word or PowerPoint file, as XML without namespaces."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lxml import etree

from judging.readers.extras import Extras
from judging.readers.package import Package
from rings.errors import BadInput

Element = Any
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


@dataclass
class Part:
    package: Package
    path: str

    @classmethod
    def main(cls, content: bytes, extras: Extras) -> Part:
        package = Package(content)
        extras.allowance.take(max(0, package.unpacked_size - len(content)))
        if not (found := cls(package, "").related("officeDocument")):
            raise BadInput("It is damaged: its main part is missing.")
        return found

    def content(self) -> bytes:
        return self.package.read(self.path)

    @cached_property
    def root(self) -> Element:
        """Parse it without namespaces, in which strict files differ. Maths keeps a prefix, `m_`."""
        root = etree.fromstring(self.content(), _PARSER)
        etree.strip_elements(root, etree.Entity, with_tail=False)
        for element in root.iter():
            space, _, name = element.tag.rpartition("}")
            element.tag = f"m_{name}" if space.endswith("/math") else name
        for choices in list(root.iter("AlternateContent")):
            del choices[1:]  # The rest says the same again, for older programs.
        return root

    def linked(self, element: Element, attribute: str = "id") -> Part | None:
        """Find the part that an element refers to, unless it is outside the file."""
        for name, link in element.items():
            if name.endswith(f"relationships}}{attribute}"):
                return self._links.get(link, ("", None))[1]
        return None

    def find_address(self, element: Element) -> str:
        """Find where a link leads, unless that is a place in the same file."""
        kind, target = self.package.find_links(self.path).get(
            get_attribute(element, "id"), ("", "")
        )
        return target if kind == "hyperlink" else ""

    def related(self, kind: str) -> Part | None:
        return next((part for each, part in self._links.values() if each == kind), None)

    @cached_property
    def _links(self) -> dict[str, tuple[str, Part]]:
        return {
            id_: (kind, Part(self.package, path))
            for id_, (kind, path) in self.package.find_links(self.path).items()
            if path in self.package and kind != "hyperlink"
        }


def get_attribute(element: Element | None, name: str = "val") -> str:
    if element is None:
        return ""
    for key, found in element.items():
        if key.rpartition("}")[2] == name:
            return str(found)
    return ""


def find_value(element: Element | None, path: str) -> str:
    return "" if element is None else get_attribute(element.find(path))


def read_count(text: str, default: int = 0) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default


def is_on(element: Element | None) -> bool:
    return element is not None and get_attribute(element) not in ("0", "false", "off")


def find_within(element: Element, *tags: str) -> Iterator[Element]:
    """Find the outermost elements with these tags, through wrappers such as content controls."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in ("del", "moveFrom"):
            yield from find_within(child, *tags)
