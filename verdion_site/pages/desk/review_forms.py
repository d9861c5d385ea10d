"""A person's part in a review: writing one, and examining what the others found."""

from __future__ import annotations

from typing import Any, get_args

from django import forms

from judging.evidence import citations
from rings.errors import BadInput
from tournaments.models import Run
from tournaments.protocol.replies import (
    MAX_FINDINGS,
    MAX_NOTE,
    MAX_SOLUTION,
    Citation,
    Draft,
    Examination,
    Finding,
    FindingVerdict,
    Json,
    Reply,
    Severity,
)
from tournaments.reports.sentences import count
from verdion_site.pages.desk.work_form import WorkForm
from verdion_site.pages.forms import Prose

_SEVERITIES = [(name, name.capitalize()) for name in get_args(Severity)]
_VERDICTS = [
    ("holds", "It holds"),
    ("minor", "True, but minor"),
    ("wrong", "It is wrong"),
    ("unsure", "Unsure"),
]
_OF_A_FINDING = "statement", "severity", "quote", "fix"


def _choose(label: str, choices: list[tuple[str, str]]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


def _type_in(label: str) -> Prose:
    return Prose(2, label=label, required=False, max_length=MAX_NOTE)


class _WithFindings(WorkForm):
    most = MAX_FINDINGS

    def __init__(self, run: Run, data: Any = None, **options: Any) -> None:
        super().__init__(run, data, **options)
        for n in range(1, self.most + 1):
            self.fields |= {
                f"statement{n}": _type_in("What is wrong"),
                f"severity{n}": _choose("Severity", _SEVERITIES),
                f"quote{n}": _type_in("An exact quote (optional)"),
                f"fix{n}": _type_in("How to fix it (optional)"),
            }

    def list_new(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}{n}"] for name in _OF_A_FINDING] for n in range(1, self.most + 1)]

    def read_findings(self) -> tuple[Finding, ...]:
        """Refuses a quote that is not there, which would have the finding refuted unread."""
        given, findings = self.checked(), []
        for n in range(1, self.most + 1):
            statement, severity, quote, fix = (given[f"{f}{n}"].strip() for f in _OF_A_FINDING)
            if statement:
                cited = (Citation(quote=quote),) if quote else ()
                finding = {"statement": statement, "severity": severity, "fix": fix}
                findings.append(Finding.model_validate(finding | {"citations": cited}))
            elif quote or fix:
                raise BadInput(f"Your finding {n} has a quote or a fix. Say what is wrong, too.")
        task, written = self.run.task, Draft(text="Findings", findings=tuple(findings))
        written = citations.checked_in_task(task.text, citations.checked(task.files, written))
        if faults := citations.faults(written):
            raise BadInput(" ".join(faults))
        return written.findings


class FindingsForm(_WithFindings):
    text = Prose(3, label="In short (optional)", required=False, max_length=MAX_SOLUTION)

    def reply(self) -> Reply:
        findings, text = self.read_findings(), self.cleaned_data["text"].strip()
        if not (findings or text):
            raise BadInput("List a finding, or say under “In short” that you found none.")
        return Draft(text=text or f"{count(len(findings), 'finding')}.", findings=findings)


class ExaminationForm(_WithFindings):
    most = 20

    def __init__(self, run: Run, data: Any = None, **options: Any) -> None:
        super().__init__(run, data, **options)
        self.examined: list[Json] = self.brief.get("findings", [])
        for each in self.examined:
            self.fields |= {
                f"verdict-{each['id']}": _choose("Your verdict", _VERDICTS),
                f"severity-{each['id']}": _choose("How grave it is", _SEVERITIES),
                f"reason-{each['id']}": _type_in("Why (optional)"),
            }

    def list_examined(self) -> list[tuple[Any, ...]]:
        return [
            (each, *(self[f"{name}-{each['id']}"] for name in ("verdict", "severity", "reason")))
            for each in self.examined
        ]

    def reply(self) -> Reply:
        findings, given = self.read_findings(), self.cleaned_data
        verdicts = tuple(
            FindingVerdict(
                id=id_,
                verdict=given[f"verdict-{id_}"] or "unsure",
                severity=given[f"severity-{id_}"],
                reason=given[f"reason-{id_}"].strip(),
            )
            for id_ in (each["id"] for each in self.examined)
        )
        return Examination(verdicts=verdicts, findings=findings)
