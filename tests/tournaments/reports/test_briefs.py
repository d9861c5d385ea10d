"""What a brief says of each kind of result."""

import json
from io import BytesIO
from pathlib import Path

import pytest
from docx import Document

from tests.support import decisions
from tests.support.decisions import FIVE, OBJECTION
from tests.support.driving import make_ring, play
from tests.support.panel import down, higher_text
from tests.tournaments.kinds.flows.scenes import flows_file, make_flow, ring_of
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.reports import records
from tournaments.reports.briefs.blocks import as_markdown, as_text
from tournaments.reports.briefs.layout import lay_out
from tournaments.reports.briefs.messages import word_letter, word_notice
from tournaments.reports.briefs.wording import write_number
from tournaments.reports.briefs.writing import write_brief
from tournaments.reports.report import in_words, markdown, read_report, report
from tournaments.reports.shape import Report
from tournaments.reports.verification import replay, verify
from tournaments.reports.word import as_word
from tournaments.text.markup import shorten

GOLDEN = sorted(Path(__file__).with_name("golden").glob("*.json"))


@pytest.fixture
def board(db, panel):
    return make_ring(decisions.ring_file(panel, on_failure="continue"))


def brief_of(run):
    return write_brief(read_report(run))


def labels(brief):
    return [remark.label for remark in brief.against]


def test_three_against_two_is_two_sides_with_a_crux(board, panel):
    decisions.split(panel)
    brief = brief_of(play(board, decisions.RUNWAY))
    assert (brief.title, brief.point.line) == ("Bridge loan or cost cuts", decisions.CRUX)
    assert brief.point.note.startswith("Three say “Take the bridge”, two say “Cut costs now”.")
    assert [side.holders for side in brief.sides] == [
        "Held by ann, bob and cy",
        "Held by dee and eve",
    ]
    assert brief.sides[1].choose_if.startswith("growth rests on a few accounts")
    assert brief.shared == ["Doing nothing is not an option: the decision is needed this month."]
    assert brief.questions[0].text == decisions.CHURN
    brief.sides[0].case[:] = ["It is cheap", "Is it fast?", "A judge: “Yes.”"]
    printed = as_text(lay_out(brief))
    assert f"  Side {brief.sides[0].name}: {brief.sides[0].conclusion}\n" in printed
    assert "Its best case: It is cheap. Is it fast? A judge: “Yes.”\n" in printed


def test_a_point_that_one_side_alone_makes_is_not_called_shared(board, panel):
    decisions.split(panel)
    reported = read_report(play(board))
    point = reported.map.agreed[0]
    point.backing = [quote for quote in point.backing if quote.author in FIVE[:3]]
    assert not write_brief(reported).shared


def test_a_lone_draft_that_persuades_four_is_not_five_who_agree(board, panel):
    decisions.persuade(panel)
    run = play(board, decisions.SALE, task={"answer_form": "number"})
    brief = brief_of(run)
    assert (brief.point.line, brief.trust.word) == ("$54,000,000", "Likely")
    assert brief.trust.headline == "One of five reached this answer on its own; four were persuaded"
    began, why, *_ = brief.trust.reasons
    assert began.text.startswith("ann, bob, dee and eve came round")
    assert (began.quote, why.quote) == ("72,000,000", decisions.WHY)
    dots = {row.statement: row.dots for part in brief.map for row in part.rows}
    assert dots["The founders get $72M."] == [*["left"] * 4, "silent"]
    assert dots["Series B keeps its preference."] == ["on", *["joined"] * 4]
    assert verify(json.loads(json.dumps(records.export(run)))) == "consensus"


def test_a_judge_who_voted_for_the_answer_is_not_said_to_object(ring, panel):
    def lower_text(seat, request):
        return {"verdict": "a" if request["a"]["text"] < request["b"]["text"] else "b"}

    panel.on("judge", lower_text, seats=["ann"])
    brief = brief_of(play(ring))
    assert "two wrote another but voted for this one" in brief.trust.headline
    assert "object" not in brief.trust.headline
    standing = [remark.text for remark in brief.against if not remark.settled]
    assert len(standing) == 1 and standing[0].startswith("ann holds")


@pytest.mark.parametrize(
    ("reply", "label", "grade"),
    [("keep", "Open objection", "contested"), ("back", "Objection withdrawn", "firm")],
)
def test_every_challenge_is_shown_with_its_outcome(board, panel, reply, label, grade):
    judge = decisions.object_to(panel, reply)
    panel.on("judge", judge, seats=["bob"])
    run = play(board)
    brief = brief_of(run)
    assert (labels(brief), brief.against[0].quote) == ([label], OBJECTION)
    assert brief.trust.grade == grade
    assert ("one objection is open" in report(run)["summary"]) == (reply == "keep")


def test_a_missing_vote_that_could_have_mattered_says_so(db, panel):
    panel.on("judge", down, seats=["ann", "bob"])
    panel.on("submit", {"text": "Plan 3"})
    brief = brief_of(play(make_ring(panel.ring_file(on_failure="continue"))))
    assert brief.trust.grade == "contested" and labels(brief)[0] == "Missing vote"
    assert "ann and bob did not vote. Those votes could have changed" in brief.against[0].text


@pytest.mark.parametrize(
    ("models", "said"),
    [
        ("aabbc", "Three different AI models (a, b, c) stand behind it."),
        ("aaaaa", "One AI model (a) stands behind it. Its five copies share their mistakes"),
    ],
)
def test_it_counts_the_different_models_behind_an_answer(board, panel, models, said):
    decisions.agree(panel)
    run = play(board)
    for seat, model in zip(FIVE, models, strict=True):
        run.lineup[seat] |= {"kind": "model", "model": model}
    assert said in in_words(run)


def test_a_flow_has_the_grade_of_its_weakest_step_and_the_challenges_of_all(db, panel):
    def judge(seat, request):
        objects = ring_of(request) == "facts" and seat == "ann"
        return higher_text(seat, request) | {"objection": "Stale figures." if objects else None}

    stack = make_flow("stack", flows_file(panel))
    panel.on("submit", lambda _, request: {"text": f"The {ring_of(request)} agree"})
    panel.on("judge", judge)
    run = play(stack)
    reported = report(run)
    assert [step["grade"] for step in reported["steps"]] == ["contested", "firm", "firm"]
    assert (reported["grade"], reported["doubts"]) == ("contested", ["open_challenge"])
    assert [(c["step"], c["text"]) for c in reported["challenges"]] == [("1", "Stale figures.")]
    assert "ann, at the step “facts”, objected" in in_words(run)
    assert "the grade of its weakest step, “facts”" in in_words(run)
    assert "the last step, whose members all read the same earlier work" in in_words(run)
    assert verify(json.loads(json.dumps(records.export(run)))) == "consensus"


def test_runs_that_converge_still_show_what_stands_against_each(board, panel):
    decisions.object_to(panel)
    panel.on("relate", {"relation": "same"}, seats=FIVE)
    brief = brief_of(play(board, test=Plan("2")))
    assert (brief.point.line, brief.trust.word) == (decisions.YES, "Converged")
    assert [each.quote for each in brief.against if each.label == "Open objection"] == [
        OBJECTION
    ] * 2


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.stem)
def test_a_run_of_earlier_rules_has_a_brief_that_hides_nothing_and_claims_no_grade(path):
    record = json.loads(path.read_text("utf-8"))
    reported = Report.model_validate(record["report"])
    reported.firmness = replay(record).firmness
    brief = write_brief(reported)
    written = as_markdown(lay_out(brief))
    assert [*word_letter(brief)] and len("\n".join(word_notice(brief))) < 1700
    assert not (brief.trust and brief.trust.grade) and "on their own" not in written
    assert labels(brief).count("Missing reply") == len(reported.gaps)
    if reported.result == "consensus" and not reported.ranking:
        held = [case for case in reported.dissent if case.holders and case.check != "failed"]
        assert labels(brief).count("Another answer") == len(held)


@pytest.mark.parametrize(
    ("answer", "text", "written"),
    [
        ("54000000", "So they get $54 million.", "$54,000,000"),
        ("54000000", "Either $54M or €54M.", "54,000,000"),
        ("54000000", "It costs $12.", "54,000,000"),
        ("-12345.678901 kg", "", "-12,345.678901 kg"),
        ("12", "$12 a month, for 12 months.", "12"),
        ("2024", "", "2024"),
        ("01234567", "", "01234567"),
        ("1/100000", "", "1/100000"),
    ],
)
def test_a_number_is_written_as_people_write_it(answer, text, written):
    assert write_number(answer, text) == written


def test_a_title_is_cut_between_words():
    assert shorten("Should we renew the lease, or move?", 30) == "Should we renew the lease, or…"
    assert shorten("賃貸" * 20, 10) == "賃貸" * 4 + "賃…"


def test_word_has_the_answers_table_and_starts_the_record_on_a_new_page(board, panel):
    decisions.agree(panel)
    run = play(board, "Can we leave?\x0b\x01")
    document = Document(BytesIO(as_word(run)))
    headings = [each for each in document.paragraphs if each.style.name == "Heading 1"]
    assert [(each.text, each.paragraph_format.page_break_before) for each in headings] == [
        ("Breaking the office lease in September", False),
        ("How it was decided", True),
    ]
    assert document.tables[0].cell(0, 0).text == "Condition"
    assert "**" in markdown(run) and not any("**" in each.text for each in document.paragraphs)
