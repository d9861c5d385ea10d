"""What a convergence test found: each finding against each run."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product

from tournaments.protocol.sealed import claims
from tournaments.protocol.sealed.claims import FIRMNESS, Claim
from tournaments.protocol.sealed.convergence import Test
from tournaments.protocol.sealed.replies import Json


def grid(test: Test) -> Json:
    groups = _groups(test)
    rows = [_row(test, number, groups) for number in range(1, len(groups) + 1)]
    unheard = [p for p in claims.likeliest(claims.across(test.findings)) if not test.relation(*p)]
    sides = {c.run: n for n, group in enumerate(test.groups(test.conclusions), 1) for c in group}
    return {
        "conclusions": [
            {"run": claim.run, "statement": claim.statement, "side": sides[claim.run]}
            for claim in test.conclusions
        ],
        "convergent": [row for row in rows if row["convergent"]],
        "divergent": [row for row in rows if not row["convergent"]],
        "union": _union(test, groups),
        "evidence_overlap": _evidence_overlap(test),
        "pairs_related": len(test.heard),
        "pairs_left_out": len(unheard),
    }


def uncompared(test: Test) -> dict[int, set[int]]:
    """By a row's id: the runs with a finding that nobody held against it."""
    return {
        number: {
            claim.run
            for claim in test.findings
            if claim not in group and not any(test.relation(claim, each) for each in group)
        }
        for number, group in enumerate(_groups(test), 1)
    }


def _groups(test: Test) -> list[list[Claim]]:
    return sorted(test.groups(test.findings), key=lambda g: -len({c.run for c in g if c.held}))


def _row(test: Test, number: int, groups: Sequence[list[Claim]]) -> Json:
    group = groups[number - 1]
    against = [
        n
        for n, other in enumerate(groups, 1)
        if any(one.run != two.run and test.clash(one, two) for one, two in product(group, other))
    ]
    held = len({claim.run for claim in group if claim.held})
    return {
        "id": number,
        "statement": group[0].statement,
        "certainty": min((claim.certainty for claim in group), key=FIRMNESS.__getitem__),
        "citations": [cited for claim in group for cited in claim.citations],
        "held_by": held,
        "runs": [
            {
                name: getattr(claim, name)
                for name in ("run", "statement", "certainty", "citations", "flawed")
            }
            for claim in sorted(group, key=lambda claim: claim.run)
        ],
        "contradicts": against,  # its own id, if some run rules it out
        "convergent": held == len(test.runs) and not against,
    }


def _union(test: Test, groups: Sequence[list[Claim]]) -> list[Json]:
    """Losing solutions' findings are matched by their wording alone."""
    found = [_entry(group, lost=False) for group in groups]
    known = {claim.wording for claim in test.findings}
    losing: dict[str, list[Claim]] = {}
    for run, said in enumerate(test.runs, 1):
        for solution in (said or {}).get("dissent", []):
            for claim in claims.findings_in(run, solution) or [
                claims.conclusion_of(run, solution, "open", test.rules)
            ]:
                if claim.wording not in known:
                    losing.setdefault(claim.wording, []).append(claim)
    return found + [_entry(group, lost=True) for group in losing.values()]


def _entry(group: list[Claim], lost: bool) -> Json:
    said = {name: getattr(group[0], name) for name in ("statement", "certainty", "flawed")}
    return said | {"runs": sorted({claim.run for claim in group}), "lost": lost}


def _evidence_overlap(test: Test) -> int | None:
    """The percentage of two runs' cited places that both cite, on average."""
    cited = [
        {place for claim in test.findings if claim.run == concluded.run for place in claim.places}
        for concluded in test.conclusions
    ]
    shares = [claims.overlap(one, two) for one, two in combinations(cited, 2) if one or two]
    return round(100 * sum(shares) / len(shares)) if shares else None
