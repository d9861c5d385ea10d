"""A zipped XML part, which may be far too large to hold as a tree."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def elements(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[str, Element]]:
    with archive.open(name) as part:
        if b"<!DOCTYPE" in part.read(4096).replace(b"\0", b""):
            raise ValueError(f"{name} declares a document type")
        part.seek(0)
        for _, element in ElementTree.iterparse(part):
            yield element.tag.rpartition("}")[2], element
