"""Which kind of file this is: by its first bytes where they tell, and else by its name."""

from __future__ import annotations

import io
import re

from judging.readers.guards import HAS_PASSWORD, refuse_if_damaged
from judging.readers.package import Package
from rings.errors import BadInput

OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\0",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "pdf": rb"(?:\xef\xbb\xbf)?\s*%PDF-",
    "rich_text": rb"\{\\rtf",
    "pictures": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "old office": OLD_OFFICE,
}
_REFUSED = {
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "This kind of archive is not read. Pack it as a zip.",
    rb".{4}ftyp(?:hei|mif1|avif)": "This kind of picture is not read. Save it as JPEG or PNG.",
}
_PACKAGES = ("docx", "pptx", "xlsx", "xlsm", "ods")
_STREAMS = {
    "WordDocument": "other_office",
    "PowerPoint Document": "other_office",
    "__properties_version1.0": "outlook_mail",
}
_OFFICE = {"word": "word", "ppt": "slides", "xl": "workbook"}


def find_format(ending: str, content: bytes) -> str:
    start = content[:1024]
    for signature, message in _REFUSED.items():
        if re.match(signature, start, re.DOTALL):
            raise BadInput(message)
    found = (name for name, each in _SIGNATURES.items() if re.match(each, start, re.DOTALL))
    match next(found, None):
        case "zip":
            return _find_in_zip(ending, content)
        case "old office":
            return _find_in_old_office(content)
        case None:
            return _find_by_name(ending, start)
        case name:
            return name


def may_be_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", OLD_OFFICE))


def _find_by_name(ending: str, start: bytes) -> str:
    # Many systems export a web page under the name of an Office file.
    disguised = ending in ("xls", "doc") and re.search(rb"(?i)<(?:html|table)\b", start)
    if ending in ("html", "htm", "xhtml") or disguised:
        return "web_pages"
    if ending == "pdf" and b"%PDF-" in start:
        return "pdf"
    if ending == "ipynb":
        return "notebooks"
    return "mail" if ending in ("eml", "mht", "mhtml") else "text"


def _find_in_old_office(content: bytes) -> str:
    import olefile  # Slow to load, and seldom needed.

    with refuse_if_damaged("Office"), olefile.OleFileIO(io.BytesIO(content)) as streams:
        found = [format for name, format in _STREAMS.items() if streams.exists(name)]
        if streams.exists("EncryptedPackage"):
            raise BadInput(HAS_PASSWORD)
    return found[0] if found else "workbook"


def _find_in_zip(ending: str, content: bytes) -> str:
    with refuse_if_damaged(ending if ending in _PACKAGES else "zip"):
        package = Package(content)
        stated = package.read("mimetype", 100) if "mimetype" in package else b""
    if b"opendocument.spreadsheet" in stated:
        return "workbook"
    if b"opendocument" in stated:
        return "other_office"
    if "[Content_Types].xml" in package:
        folders = (name.partition("/")[0] for name in package)
        return next((_OFFICE[each] for each in folders if each in _OFFICE), "zip")
    return "zip"
