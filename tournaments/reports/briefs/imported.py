"""The brief of an imported run, which vouches for no more than a replay can show."""

from __future__ import annotations

from collections.abc import Iterator

from tournaments.reports.briefs.brief import Brief, Table, ThePoint
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.shape import Rate, Report

_IF_GENUINE = "It follows from the replies in the file, and holds only if they are genuine."
# These kinds have no result of their own.
_ABOUT = {
    "evaluation": "A Ring answered tasks whose right answers are known.",
    "calibration": "Judges voted on pairs of which the better one is known.",
    "pair": "Judges voted on one pair of a calibration.",
    "framing": "One Ring's result was put into words for the next Ring.",
    "review": "A Ring accepted or refused what another handed to it.",
    "gate": "Judges compared the findings of separate runs.",
    "solo": "One neuron answered alone, and nobody judged it.",
    "tiebreak": "A person was asked to choose between two positions.",
}


def write_imported_brief(replayed: Report, is_example: bool) -> Brief:
    """Which models took part is only the file's word, unless the file came with Verdion."""
    brief = write_brief(replayed if is_example else replayed.model_copy(update={"seats": {}}))
    if not is_example:
        brief.evidence = [f"As recorded: {said}" for said in brief.evidence]
        brief.unopposed = brief.unopposed and "The file records nothing against it."
        if trust := brief.trust:
            reassures = trust.grade in ("firm", "likely") or replayed.verdict == "converged"
            trust.advice = _IF_GENUINE if reassures else f"{trust.advice} {_IF_GENUINE}"
    if not (replayed.result or replayed.verdict):
        about = _ABOUT.get(replayed.kind, "")
        brief.point = ThePoint(replayed.kind.capitalize(), "", about, replayed.solution)
        brief.tables += [table for table in _tabulate(replayed) if table.rows[1:]]
    return brief


def _tabulate(replayed: Report) -> Iterator[Table]:
    def write(rate: Rate) -> str:
        return f"{rate.hits:,} of {rate.of:,}"

    scores = [
        [each.name + " alone" * (each.kind == "alone"), write(each.right), write(each.right_of_all)]
        for each in replayed.contenders
    ]
    of_reviews = any(each.precision for each in replayed.contenders)
    measures = ["Precision", "Recall"] if of_reviews else ["Right when it answers", "Right, of all"]
    yield Table("Side by side", [["Who", *measures], *scores])
    judges = [
        [seat, *map(str, (score.right, score.wrong, score.abstained))]
        for seat, score in replayed.judges.items()
    ]
    yield Table("The judges", [["Judge", "Right", "Wrong", "Abstained"], *judges])
    yield Table("The votes", [["Judge", "Vote"], *map(list, replayed.votes.items())])
    reviews = [[r.seat, "Accepts" if r.accept else "Refuses", r.reason] for r in replayed.reviews]
    yield Table("The reviews", [["Judge", "Verdict", "Reason"], *reviews])
    pairs = [[str(number), said] for number, said in enumerate(replayed.relations, 1)]
    yield Table("The pairs", [["Pair", "Relation"], *pairs])
    said = {
        "Handed on": replayed.framing,
        "Outcome": replayed.state,
        "Position": replayed.position,
        "Reason": replayed.reason,
    }
    yield Table("What came of it", [["What", "Said"], *([k, v] for k, v in said.items() if v)])
