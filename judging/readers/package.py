"""The zip of XML parts that a Word, PowerPoint, Excel or OpenDocument file is."""

from __future__ import annotations

import io
import posixpath
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Links = dict[str, tuple[str, str]]


class Package:
    """Paths match in any letter case and with either slash, as they do in Office."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._names = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
        self._streamed: set[str] = set()
        self._links: dict[str, Links] = {}
        self.unpacked_size = sum(part.file_size for part in self._zip.infolist())

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def read(self, path: str, most: int = -1) -> bytes:
        with self._zip.open(self._names[path.lower()]) as part:
            return part.read(most)

    def stream(self, path: str) -> Iterator[tuple[str, Element]]:
        """Give each element and its name as it ends, since a part may be too large for a tree."""
        # Otherwise a thousand sheets could each name the same large part.
        if path.lower() in self._streamed:
            raise ValueError(f"{path} is used twice")
        self._streamed.add(path.lower())
        if path not in self:
            raise ValueError(f"{path} is missing")
        if b"<!DOCTYPE" in self.read(path, 4096).replace(b"\0", b""):
            raise ValueError(f"{path} declares a document type")
        with self._zip.open(self._names[path.lower()]) as part:
            for _, element in ElementTree.iterparse(part):
                yield element.tag.rpartition("}")[2], element

    def parse(self, path: str) -> Element:
        *_, (_, root) = self.stream(path)
        return root

    def find_links(self, path: str) -> Links:
        """Find the kind and the path of each part or address that this part refers to, by id."""
        folder, name = posixpath.split(path)
        listing = posixpath.join(folder, "_rels", f"{name}.rels").lower()
        if listing in self and listing not in self._links:
            found = self._links[listing] = {}
            for link in self.parse(listing):
                target = unquote(link.get("Target", "")).replace("\\", "/")
                whole = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
                kind = link.get("Type", "").rpartition("/")[2]
                found[link.get("Id", "")] = (
                    kind,
                    link.get("Target", "") if kind == "hyperlink" else whole,
                )
        return self._links.get(listing, {})
