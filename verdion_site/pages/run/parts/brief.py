"""The brief of a run that has a result, as this viewer may read it."""

from __future__ import annotations

from tournaments.actions.answers import takes_answers
from tournaments.reports import sentences
from tournaments.reports.briefs.appendix import word_authorship
from tournaments.reports.briefs.brief import Side
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.outsiders import withhold
from tournaments.reports.report import read_report
from tournaments.reports.shape import Place
from verdion_site.pages.run.page import RunPage, Shown
from verdion_site.pages.run.parts.review import list_rows


def show_brief(page: RunPage) -> Shown:
    run, access = page.run, page.access
    if not (run.result and run.kind in ("tournament", "flow", "convergence")):
        return {}
    reported = read_report(run)
    if not access.member:
        reported = withhold(reported, sees_files=bool(access.files_at))
    brief = write_brief(reported)
    if reported.findings is not None and reported.dissent:
        as_it_stands = "Go on with the table as it stands"
        choices = [Side(case.position, as_it_stands, holders="") for case in reported.dissent]
    else:
        choices = brief.sides or [*map(_as_side, brief.ranking)]
    return {
        **list_rows(page, reported),
        "brief": brief,
        "answer": brief.point.solution,
        "authorship": word_authorship(reported),
        "checks": reported.checks,
        "dissent": [] if reported.ranking or reported.findings is not None else reported.dissent,
        "choices": choices,
        "may_answer": access.reads_all and takes_answers(run),
    }


def _as_side(option: Place) -> Side:
    return Side(option.position, option.name or sentences.gist(option), "", solution=option)
