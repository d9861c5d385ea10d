"""What the citation check has shown, in the same words for pages, reports and judges."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import BaseModel

from tournaments.protocol.replies import Citation, Evidence, EvidenceRow, Json
from tournaments.text.markup import block, inline, table

SHORT_QUOTE = 20  # characters. Fewer could stand at a given line by chance.
_UNSURE = {
    "several": "Too little was copied to point to one place",
    "empty": "The step found nothing, which does not show that nothing is there",
    "uncopied": "No rows were copied, so none were checked",
    "no_files": "The query reads nothing from the files",
}


class Mark(NamedTuple):
    state: Literal["shown", "unsure", "failed"]
    words: str
    cited: Citation

    @property
    def icon(self) -> str:
        return {"shown": "consensus", "unsure": "inconclusive", "failed": "cancelled"}[self.state]

    @property
    def rows(self) -> tuple[EvidenceRow, ...]:
        return self.cited.found.rows if self.cited.found else ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.cited.found.columns if self.cited.found else ()

    @property
    def has_quote(self) -> bool:
        """A quote of lines from here and there is shown as rows, each with its place."""
        return bool(self.cited.quote) and bool(self.cited.query or not self.rows)

    @property
    def has_more_output(self) -> bool:
        found = self.cited.found
        return bool(self.cited.output) and not (found and 0 < found.total == len(found.rows))

    @property
    def copy(self) -> list[str]:
        """These are the real rows under their column names, or else what the author claimed."""
        rows = [
            f"{row.file}:{row.place}: {row.cells[0]}" if row.file else " | ".join(row.cells)
            for row in self.rows
        ]
        heading = [" | ".join(self.columns)] if self.columns else []
        return heading + rows if rows else self.cited.result.splitlines()

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.cited.file, self.cited.line) if part)

    @property
    def place_to_mend(self) -> str:
        """For a quote from a diff, this is its place in the changed file."""
        return f"{self.cited.path}:{self.cited.new_line}" if self.cited.path else self.place


def mark_of(citation: BaseModel | Json) -> Mark:
    cited = Citation.model_validate(citation, from_attributes=True)
    if cited.fault:
        return Mark("failed", f"Failed its check. {' '.join(cited.fault.split())}", cited)
    if not (found := cited.found):
        return _mark_of_earlier_release(cited)
    if found.mark in _UNSURE:
        again = found.mark == "several" and not cited.query
        words = "Found on several lines, so the quote has no one place" if again else ""
        return Mark("unsure", words or _UNSURE[found.mark], cited)
    return Mark("shown", _describe(found, cited), cited)


def word_certainty(certainty: str, flawed: bool) -> str:
    """Word a certainty as its author's. Once its evidence has failed, it is not repeated."""
    if flawed:
        return "Its evidence failed" + (" (author rules it out)" * (certainty == "ruled_out"))
    said = {
        "": "No certainty given",
        "ruled_out": "Author rules it out",
        "confirmed": "Author is certain",
    }
    return said.get(certainty, f"Author's certainty: {certainty}")


def in_words(citation: BaseModel | Json) -> str:
    mark = mark_of(citation)
    return "\n".join([f"  {_sentence(mark)}", *(f"    {line}" for line in _evidence(mark))])


def in_markdown(citation: BaseModel | Json) -> Iterator[str]:
    mark = mark_of(citation)
    yield inline(_sentence(mark))
    if mark.rows and all(len(row.cells) == len(mark.columns) for row in mark.rows):
        yield table([mark.columns, *(row.cells for row in mark.rows)])
    elif lines := _evidence(mark):
        yield block("\n".join(lines), "text")


def _sentence(mark: Mark) -> str:
    cited = mark.cited
    sources = [f"{mark.place_to_mend} “{cited.quote}”".lstrip()] if mark.has_quote else []
    sources += [cited.query] if cited.query else []
    source = " ".join((", and ".join(sources) or cited.file or "no step").split())
    return f"Cites {source}. {mark.words.removesuffix('.')}."


def _evidence(mark: Mark) -> list[str]:
    if mark.rows:
        return mark.copy
    claimed = ["Its author gave:", *mark.copy] if mark.copy else []
    output = mark.cited.output.splitlines()
    return [*claimed, "The output:", *output] if output else claimed


def _describe(found: Evidence, cited: Citation) -> str:
    places = [row.place for row in found.rows] or [cited.line or 1]
    if found.mark == "task":
        return "Quote found in the task"
    if found.mark == "quote":
        lines = f"line{'s' * (len(places) > 1)} {', '.join(map(str, places))}"
        return f"Quote found at {lines}{' of the diff' * bool(cited.path)}"
    if found.mark == "lines":
        return "Found in the step's output"
    if len(places) == found.total:
        return "Rows match" if found.total > 1 else "Row matches"
    if len(places) == 1:
        return f"Row matches: row {places[0]} of {found.total}"
    return f"Rows match: {len(places)} cited, of {found.total} in the output"


def _mark_of_earlier_release(cited: Citation) -> Mark:
    """Those releases read a claim's English, and did not ask whether a quote had one place."""
    if cited.query:
        return Mark("unsure", "The query ran, but the claim was not matched to its rows", cited)
    if len(cited.quote) < SHORT_QUOTE:
        return Mark("unsure", "Found, but the quote may be too short to have one place", cited)
    return Mark("shown", f"Quote found at line {cited.line}", cited)
