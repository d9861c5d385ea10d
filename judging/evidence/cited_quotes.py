"""Where in the files a quote stands, and whether it stands in only one place."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from judging.evidence import copies, diffs, file_tools
from judging.evidence.index import BadQuery
from tournaments.files import attachments
from tournaments.files.attachments import File
from tournaments.protocol.quotes import Quotable
from tournaments.protocol.replies import MAX_NOTE, Citation, Evidence, EvidenceRow, clip
from tournaments.text.citation_marks import SHORT_QUOTE
from tournaments.text.colour_codes import without_colour
from tournaments.text.links import same_link

_NEARBY = 100  # lines, which is also the most that a quote can be sure to span
_MOST_APART = 20  # lines of one quote that do not follow each other, each of which costs a search
_AFTER_LINK = re.compile(r"(https?://\S+?)(?::\d+)?:\s+")


def check_quote(files: Sequence[File], cited: Citation) -> Citation:
    """Give a true quote its real place and the file's own words, or raise `BadQuery`."""
    cited = _as_place_in_diff(files, cited)
    for file, quote in _sources(files, cited):
        if found := _whole(file, quote, cited.line) or _line_by_line(file, quote, cited.line):
            if change := diffs.changes_in(file).get(found.line or 0):
                return found.model_copy(update={"path": change.path, "new_line": change.line})
            return found
    if not files:
        raise BadQuery("The task has no files.")
    name = file_tools.file_called(files, cited.file)["name"] if cited.file else "the files"
    raise BadQuery(f"“{clip(cited.quote, 80)}” is not in {name}.")


def check_in_task(asked: str, cited: Citation) -> Citation | None:
    """Find a quote in material that came as the task's own text, and not as a file."""
    text = Quotable(asked)
    for quote in filter(None, [cited.file and f"{cited.file}: {cited.quote}", cited.quote]):
        for words in dict.fromkeys([quote, *copies.spellings(quote)]):
            if place := next(text.places(words), None):
                return Citation(quote=clip(place.words, MAX_NOTE), found=Evidence(mark="task"))
    return None


def _as_place_in_diff(files: Sequence[File], cited: Citation) -> Citation:
    """A reviewer of a diff may name the file that it changes, and the line there."""
    if cited.file and not attachments.find(files, cited.file):
        for file in files:
            if line := diffs.find_line(file, cited.file, cited.line):
                return cited.model_copy(update={"file": file["name"], "line": line})
    return cited


def _sources(files: Sequence[File], cited: Citation) -> list[tuple[File, str]]:
    """A model may call a snapshot by its link, and a file by nothing at all."""
    if file := attachments.find(files, cited.file):
        return [(file, cited.quote)]
    linked = _AFTER_LINK.match(cited.quote)
    link, quote = (linked[1], cited.quote[linked.end() :]) if linked else (cited.file, cited.quote)
    if link and (pages := [f for f in files if "url" in f and same_link(link, [f["url"]])]):
        return [(page, quote) for page in pages]
    # What was taken for a file's name may be the start of the quote, as in "app.db: locked".
    return [(file, f"{cited.file}: {cited.quote}" if cited.file else cited.quote) for file in files]


def _whole(file: File, quote: str, claimed: int | None) -> Citation | None:
    # As the tools show them, lines begin with their place.
    place = re.compile(rf"(?m)^(?:{re.escape(file['name'])}:)?(\d{{1,9}}): ")
    quote = without_colour(quote)
    if numbered := place.match(quote):
        claimed = int(numbered[1])
    for words in dict.fromkeys([quote, *copies.spellings(place.sub("", quote).strip())]):
        places = _places(file, words, claimed)
        if not (first := next(places, None)):
            continue
        line, own = first
        has_one_place = line == claimed and len(words) >= SHORT_QUOTE
        has_one_place = has_one_place or all(other == line for other, _ in places)
        found = Evidence(mark="quote" if has_one_place else "several")
        return Citation(file=file["name"], line=line, quote=clip(own, MAX_NOTE), found=found)
    return None


def _line_by_line(file: File, quote: str, claimed: int | None) -> Citation | None:
    """Find lines that were picked from here and there, and quoted together."""
    lines, cited = copies.lines_of(quote), []
    if not (lines and len(lines) <= _MOST_APART) or lines == [quote]:
        return None
    for line in lines:
        if not (each := _whole(file, line, claimed)):
            return None
        cited.append(each)
    rows = tuple(EvidenceRow(cells=(c.quote,), place=c.line or 1, file=c.file) for c in cited)
    is_placed = all(each.found and each.found.mark == "quote" for each in cited)
    found = Evidence(mark="quote" if is_placed else "several", rows=rows)
    return cited[0].model_copy(update={"quote": quote, "found": found})


def _places(file: File, quote: str, claimed: int | None) -> Iterator[tuple[int, str]]:
    """Yield lines with the file's words there: those from the claimed line on, and then all."""
    csv = bool(file["tables"]) and ".csv" in file["name"].lower()

    def among(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
        text = Quotable(without_colour("\n".join(lines)), csv=csv)
        return ((first + place.line, place.words) for place in text.places(quote))

    if claimed:
        near = islice(attachments.lines(file, claimed), _NEARBY)
        yield from among([text for _, text in near], claimed)
    before: list[str] = []
    for first, lines in attachments.pieces(file):
        yield from among(before + lines, first - len(before))
        before = lines[-_NEARBY:]
