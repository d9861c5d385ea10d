"""A convergence test in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from django.template.defaultfilters import pluralize

from tournaments.models import Run
from tournaments.protocol.replies import Json
from tournaments.protocol.states import Denial
from tournaments.reports import sentences
from tournaments.reports.shape import Claim, Compared, Mentioned, Report
from tournaments.text import citation_marks

NO_PROOF = (
    "Convergence is not proof: runs can share a blind spot, or be misled by the same evidence."
)
_VERDICTS = {
    "converged": "Every run reached the same conclusion.",
    "majority": "{most} of {runs} runs reached the same conclusion.",
    "complementary": "The runs reached different conclusions that could all be true. That is no "
    "failure: there may be more than one answer.",
    "contradictory": "The runs reached conclusions that cannot all be true.",
    "inconclusive": "{reached} of {runs} runs reached a conclusion, which is too few to compare.",
}
_UNRELATED = "The judges at the gate could not say whether the conclusions agree."


def summary(reported: Report) -> str | None:
    return " ".join(list_sentences(reported)) if reported.verdict else None


def list_sentences(reported: Report) -> Iterator[str]:
    assert reported.verdict
    sides, runs = Counter(each.side for each in reported.conclusions), len(reported.runs)
    said = _VERDICTS[reported.verdict]
    if reported.verdict == "inconclusive" and 2 * sides.total() > runs:
        said = _UNRELATED
    yield said.format(runs=runs, most=max(sides.values(), default=0), reached=sides.total())
    convergent, divergent = map(len, split_rows(reported))
    yield f"Of {sentences.count(convergent + divergent, 'finding')}, {convergent} converged."
    denied = sum(ruled_out_by(row) == runs for row in reported.divergent)
    if denied:
        yield f"Every run ruled out {denied}."
    if divergent > denied:
        yield "The rest are for a person to look at."
    rows = (*reported.convergent, *reported.divergent)
    if flawed := sum(any(claim.flawed for claim in row.runs) for row in rows):
        yield f"Beware: evidence for {flawed} of them failed its check."
    if reported.surprise:
        yield f"This is a surprise: the runs were expected to {reported.expects}."


def split_rows(reported: Report) -> tuple[list[Compared], list[Compared]]:
    """Give the convergent rows and the rest. Earlier rules counted claims with false evidence."""
    rows = []
    for row in (*reported.convergent, *reported.divergent):
        sound = (claim for claim in row.runs if not claim.flawed)
        held = len({c.run for c in sound if c.certainty not in ("ruled_out", "low")})
        converged = row.convergent and held == row.held_by
        rows.append(row.model_copy(update={"held_by": held, "convergent": converged}))
    return [row for row in rows if row.convergent], [r for r in rows if not r.convergent]


def ruled_out_by(row: Compared) -> int:
    """Counts the runs that rule a finding out, if none holds it."""
    denied = all(claim.certainty == "ruled_out" for claim in row.runs)
    return len({claim.run for claim in row.runs}) if denied else 0


def surprises(verdict: str | None, expects: str) -> bool:
    if not expects or verdict in (None, "inconclusive"):
        return False
    return (verdict == "converged") != (expects == "agree")


def limits(runs: Sequence[Run], test: Run) -> list[str]:
    """Says in which ways the runs were not independent."""

    def shared(kind: str, name: str) -> Counter[str]:
        seats = (
            {m[name] if name else s for s, m in _seated(run) if m["kind"] == kind} for run in runs
        )
        return Counter(each for run in seats for each in sorted(run))

    found = []
    if models := [model for model, n in shared("model", "model").items() if n == len(runs) > 1]:
        found.append(
            f"Every run has the same model{pluralize(models)} behind it: {', '.join(models)}."
        )
    programs = shared("http", "") + shared("python", "")
    if same := [seat for seat, n in programs.items() if n == len(runs) > 1]:
        found.append(f"Every run has the same program{pluralize(same)} in it: {', '.join(same)}.")
    people = shared("human", "").items()
    found += [
        f"{seat} sat in {n} runs, and knew in each of the others." for seat, n in people if n > 1
    ]
    if test.task.context.get("memory"):
        found.append("Every run was given the team's memory.")
    return found


def _seated(run: Run) -> list[tuple[str, Json]]:
    """A flow's lineup is its whole family's, so its children say who really took part."""
    parts = run.children.only("lineup", "parent") if run.kind == "flow" else [run]
    return [seat for part in parts for seat in part.lineup.items()]


def sections(reported: Report) -> Iterator[tuple[str, list[str]]]:
    concluded = {each.run: each.statement for each in reported.conclusions}
    runs, (convergent, divergent) = list(enumerate(reported.runs, 1)), split_rows(reported)
    parts = {
        "Conclusions": [f"Run {n} ({run.run}): {concluded.get(n, 'None.')}" for n, run in runs],
        "Convergent findings": [line for row in convergent for line in _row(row, reported)],
        "Divergent findings": [
            line for row in divergent if not ruled_out_by(row) for line in _row(row, reported)
        ],
        "Ruled out": [
            line for row in divergent if ruled_out_by(row) for line in _row(row, reported)
        ],
        "Only in losing solutions": [each.statement for each in reported.union if each.lost],
    }
    yield from ((title, lines) for title, lines in parts.items() if lines)


def method(reported: Report) -> Iterator[str]:
    if reported.evidence_overlap is not None:
        yield f"Of the evidence that two runs cite, both cite {reported.evidence_overlap}%."
    if related := reported.pairs_related:
        yield f"Judges compared {sentences.count(related, 'pair')} of statements."
    if left := reported.pairs_left_out:
        yield f"The {left:,} least alike were not compared, and could hide a contradiction."


def claimed(claim: Denial) -> str:
    return claim.statement if claim.asserted else f"Ruled out: {claim.statement}"


def contradiction(row: Compared) -> str:
    others = ", ".join(str(n) for n in row.contradicts if n != row.id)
    said = []
    if row.id in row.contradicts:
        said.append("A run rules it out.")
    if others:
        said.append(f"Contradicts finding {others}.")
    return " ".join(said)


def find_certainty(reported: Report, claim: Claim | Mentioned) -> str:
    """Gives nothing for an answer without findings, which the rules merely count as medium."""
    numbers = [claim.run] if isinstance(claim, Claim) else claim.runs
    runs = (run for number, run in enumerate(reported.runs, 1) if number in numbers)
    texts = (
        t for run in runs for t in ([run.solution] if isinstance(claim, Claim) else run.dissent)
    )
    stated = any(f.statement == claim.statement for text in texts if text for f in text.findings)
    return claim.certainty if stated or claim.certainty != "medium" else ""


def _row(row: Compared, reported: Report) -> Iterator[str]:
    def word(claim: Claim) -> str:
        certainty = citation_marks.word_certainty(find_certainty(reported, claim), claim.flawed)
        return f"run {claim.run}, {certainty.lower()}"

    runs, firmly = len(reported.runs), "; ".join(map(word, row.runs))
    held = f"Held by {row.held_by} of {runs} ({firmly}). {contradiction(row)}"
    if denied := ruled_out_by(row):
        held = f"Ruled out by {denied} of {runs}."
    if any(claim.flawed for claim in row.runs):
        held += " Its evidence FAILED A CHECK."
    yield f"No. {row.id}: “{row.statement}” {held}".strip()
    yield from dict.fromkeys(map(citation_marks.in_words, row.citations))
