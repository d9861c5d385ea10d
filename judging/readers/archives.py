"""Compressed files and archives, unpacked in memory and never beyond the limits."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from judging.readers.extras import Allowance, Member
from judging.readers.guards import refuse_if_damaged
from rings.errors import BadInput

COMPRESSIONS: dict[str, Callable[[io.BytesIO], Any]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
}
# Folders themselves, and what a system adds to one but does not show in it.
_UNSEEN = re.compile(r"(?:^|/)(?:$|__MACOSX/|\.git/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")


def decompress(format: str, content: bytes, allowance: Allowance) -> bytes:
    with refuse_if_damaged(format), COMPRESSIONS[format](io.BytesIO(content)) as packed:
        unpacked: bytes = packed.read(allowance.size + len(content) + 1)
    allowance.take(len(unpacked) - len(content))
    return unpacked


def unpack_zip(content: bytes, allowance: Allowance) -> Iterator[Member]:
    with refuse_if_damaged("zip"):
        packed = zipfile.ZipFile(io.BytesIO(content))
    parts = [p for p in packed.infolist() if not _UNSEEN.search(p.filename)]
    for part in parts:
        allowance.take_member(part.file_size)
    for part in parts:
        try:
            if part.flag_bits & 1:
                raise BadInput("It has a password. Pack it without one.")
            with refuse_if_damaged("zip"), packed.open(part) as opened:
                member = Member(part.filename, opened.read(part.file_size))
        except BadInput as fault:
            member = Member(part.filename, fault=str(fault))
        yield member


def unpack_tar(content: bytes, allowance: Allowance) -> Iterator[Member]:
    with refuse_if_damaged("tar"), tarfile.open(fileobj=io.BytesIO(content), mode="r:") as packed:
        for part in packed:
            if part.isdir() or _UNSEEN.search(part.name):
                continue
            allowance.take_member(part.size)
            opened = packed.extractfile(part) if part.isfile() else None
            name = part.name.removeprefix("./")
            yield Member(name, opened.read()) if opened else Member(name, fault="It is a link.")
