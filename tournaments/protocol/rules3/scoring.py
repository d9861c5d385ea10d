"""An evaluation's marks for one task: the Ring's, each neuron's alone, and a plain majority's.

Code marks what it can prove, and a neuron other than the author is asked about the rest. That comes
after the result, so that no seat has seen the expected answer while it wrote or judged.
"""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b
from typing import NamedTuple

from tournaments.protocol.passages import cut
from tournaments.protocol.replies import Draft, Json, Relation, Reply
from tournaments.protocol.rules3.answers import Answer, belongs, read_answer
from tournaments.protocol.rules3.answers.proof import prove
from tournaments.protocol.rules3.ledger import Ledger, declined
from tournaments.protocol.rules3.ring import editors
from tournaments.protocol.rules3.spec import AnswerForm, Known, Spec
from tournaments.protocol.states import State
from tournaments.protocol.wants import Want

KEY = "relate/expected."
_TRIES, _LONGEST = 2, 8_000


class _Given(NamedTuple):
    said: str
    answer: Answer
    author: str


class _Mark(NamedTuple):
    is_right: bool | None  # None if it is unsure
    neurons: tuple[str, ...] | None = None  # those who said so, or None if code did


def ask_about_unproven(
    spec: Spec, known: Known, state: State, replies: Mapping[str, Reply]
) -> State:
    """Hold a result back until neurons have been asked about the answers that code cannot mark."""
    if not state.result:
        return state
    view = state.view
    form: AnswerForm = "number" if spec.answer_form == "number" else "text"
    texts = {
        (reply.answer or reply.text, key.partition("/")[2])
        for key, reply in replies.items()
        if known.marks_drafts and key.startswith("submit/") and isinstance(reply, Draft)
    }
    if winner := state.result.winner:
        out = view.going_out(winner)
        texts.add((out.answer or out.text, view.text_of(winner).author))
    able = editors.in_line(spec, [], [*spec.judges, *spec.submitters])
    lines = [
        (said, sorted((s for s in able if s != author), key=lambda s: (said, s) in texts))
        for said, author in sorted(texts)
        if read_answer(said, form) and prove(known, said, form, spec.tolerance) is None
    ]
    wanted = {
        want.key: want for said, line in lines if (want := _find_want(known, said, line, replies))
    }
    if wanted:
        view.result = None
        return State([*wanted.values()], None, view)
    # Looking the replies up lists those that failed among the run's gaps.
    asked = {want.key: want for said, line in lines for want in _list_wants(known, said, line)}
    ledger = Ledger(lambda want: replies.get(want.key), view)
    ledger.look_up([want for key, want in asked.items() if key in replies])
    return state


def _list_wants(known: Known, said: str, line: list[str]) -> list[Want]:
    sides = {"a": known.shown or known.answer, "b": said}
    shown = {side: {"statement": cut(text, _LONGEST)} for side, text in sides.items()}
    return [Want(_make_key(said) + seat, "relate", seat, "expected", shown=shown) for seat in line]


def _find_want(
    known: Known, said: str, line: list[str], replies: Mapping[str, Reply]
) -> Want | None:
    tries = _TRIES
    for want in _list_wants(known, said, line):
        if (reply := replies.get(want.key)) is None:
            return want
        tries -= not declined(reply)
        if isinstance(reply, Relation) or not tries:
            break
    return None


def _make_key(said: str) -> str:
    """Name a question by the answer's wording, so that one reply serves all who wrote it."""
    return f"{KEY}{blake2b(said.encode(errors='replace'), digest_size=8).hexdigest()}/"


def settings_for(expected: str, shown: str) -> Json:
    return {"known": {"answer": expected, "shown": shown}}


def score(
    expected: str,
    form: AnswerForm,
    tolerance: str,
    solution: Json | None,
    drafts: Mapping[str, Json],
    shown: str,
    replies: Mapping[str, Json],
) -> Json:
    """Mark each answer True or False. One that is missing, or listed as `unsure`, is None."""
    if not read_answer(expected, form, tolerance):
        return {"scored": False, "ring": None}
    known = Known(answer=expected, shown=shown)

    def read(text: Json | None, author: str) -> _Given | None:
        said = (text and (text.get("answer") or text.get("text"))) or ""
        answer = read_answer(said or None, form, tolerance)
        return _Given(said, answer, author) if answer else None

    def mark(given: _Given) -> _Mark:
        proven = prove(known, given.said, form, tolerance)
        return _read_mark(given, replies) if proven is None else _Mark(proven)

    alone = {seat: given for seat in sorted(drafts) if (given := read(drafts[seat], seat))}
    marks = {seat: mark(given).is_right for seat, given in alone.items()}
    most = _find_majority([*alone.values()], marks)
    of_most = {marks[seat] for seat in most}
    scored: Json = {
        "scored": True,
        "ring": None,
        "majority": all(of_most) if most and None not in of_most else None,
        "alone": dict.fromkeys(sorted(drafts)) | marks,
    }
    unsure = [["alone", seat] for seat, is_right in marks.items() if is_right is None]
    unsure += [["majority", ""]] * (None in of_most)
    if ring := read(solution, (solution or {}).get("author") or ""):
        scored["ring"], neurons = mark(ring)
        unsure += [["ring", ""]] * (scored["ring"] is None)
        if neurons is not None:
            alike = [seat for seat, given in alone.items() if given.answer == ring.answer]
            scored["unproven"] = {
                "neurons": [*neurons],
                "alike": alike,
                "is_majority": bool(most) and {*most} <= {*alike},
            }
    return scored | ({"unsure": unsure} if unsure else {})


def _read_mark(given: _Given, replies: Mapping[str, Json]) -> _Mark:
    start = _make_key(given.said)
    said = {
        key.removeprefix(start): reply["relation"] == "same"
        for key, reply in sorted(replies.items())
        if key.startswith(start) and key != start + given.author and "relation" in reply
    }
    if len({*said.values()}) != 1:
        return _Mark(None, ())
    return _Mark(all(said.values()), tuple(said))


def _find_majority(answers: list[_Given], marks: Mapping[str, bool | None]) -> list[str]:
    """List who gave the most common answer, unless another is as common. Right ones are one."""
    groups = [[given for given in answers if marks[given.author]]]
    for given in (given for given in answers if not marks[given.author]):
        fitting = (each for each in groups[1:] if belongs(given.answer, [g.answer for g in each]))
        if group := next(fitting, None):
            group.append(given)
        else:
            groups.append([given])
    largest = [group for group in groups if len(group) == max(map(len, groups))]
    return [given.author for given in largest[0]] if len(largest) == 1 else []
