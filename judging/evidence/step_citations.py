"""Citations of a step, which are checked against its stored output. No tool is run again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from judging.evidence import file_tools
from judging.evidence.consulted import Step
from judging.evidence.index import BadQuery
from judging.evidence.quotes import Quote
from judging.evidence.results import bears_out
from tournaments.protocol.replies import MAX_NOTE, Citation, clip

_NUMBERED = re.compile(r"\W*(?:your |my )?step (\d{1,3})\b[\s:.)]*", re.IGNORECASE)


@dataclass(frozen=True)
class Steps:
    own: Sequence[Step] = ()  # as the author's request numbered them
    shared: Sequence[Step] = ()

    def by_number(self, cited: Citation) -> Citation:
        """With the step's own query in place of "step 2"."""
        if not (self.own and (number := _NUMBERED.match(cited.query))):
            return cited
        step = self.own[int(number[1]) - 1] if 0 < int(number[1]) <= len(self.own) else None
        if not step or step.get("failed"):
            raise BadQuery(f"No step {number[1]} gave a result.")
        return cited.model_copy(update={"query": _label(step), "file": step.get("file", "")})

    def result(self, cited: Citation) -> dict[str, Any] | None:
        """None if the query is no step's."""
        query = cited.query.split()
        meant = [s for s in self.shared if query in (_label(s).split(), s["query"].split())]
        if not (query and meant):
            return None
        step = next((each for each in meant if _gives(each, cited)), None)
        claim = cited.result or cited.quote
        fault = "" if step else f"The step does not give “{claim[:80]}”."
        return _cited(step or meant[0], claim) | {"fault": fault}

    def quoted(self, cited: Citation) -> dict[str, Any] | None:
        """Of a search result or an MCP tool. What an author's own code prints is no quote."""
        quote = (
            cited.quote[found.end() :] if (found := _NUMBERED.match(cited.quote)) else cited.quote
        )
        for step in self.shared:
            from_outside = step["tool"] == "web" or "." in step["tool"]
            if from_outside and Quote(quote).is_in(step["output"]):
                return _cited(step, quote)
        return None


def _label(step: Step) -> str:
    tool, query = step["tool"], step.get("query", "")
    return clip(query if tool in file_tools.NAMES else f"{tool}: {query}".strip(), MAX_NOTE)


def _cited(step: Step, result: str) -> dict[str, Any]:
    nowhere = {"file": "", "line": None, "quote": ""}
    return nowhere | {"query": _label(step), "result": result, "output": step["output"]}


def _gives(step: Step, cited: Citation) -> bool:
    output = step["output"]
    if cited.quote and not Quote(cited.quote).is_in(output):
        return False
    rows = [line.split(" | ") for line in output.split("\n")]
    return bears_out(cited.result, step["query"], rows, f"\n{output}")
