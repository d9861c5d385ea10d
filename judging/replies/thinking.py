"""A model's thinking, where a server leaves it in the reply. Each family marks it differently."""

from __future__ import annotations

import re

from judging.failures import Unreadable

_NAMES = r"(?:\w+:)?think(?:ing)?|thought|reasoning"
_OPENS = (
    rf"<(?:{_NAMES})>|\[THINK\]|◁think▷|<\|channel>thought|<\|begin_of_thought\|>"
    r"|<\|START_THINKING\|>|(?:<\|start\|>assistant)?<\|channel\|>analysis"
    r"|<\|think\|>|<\|inner_prefix\|>"
)
END_OF_THINKING = re.compile(
    rf"</(?:{_NAMES})>|\[/THINK\]|◁/think▷|<channel\|>|<\|end_of_thought\|>|<\|END_THINKING\|>"
    r"|(?:<\|end\|>\s*<\|start\|>assistant)?<\|channel\|>final<\|message\|>"
    r"|<\|end\|>\s*<\|begin\|>assistant<\|content\|>|<\|inner_suffix\|>|\[BEGIN FINAL RESPONSE\]",
    re.IGNORECASE,
)
# There may be several blocks, or only the end of one that is empty.
_THINKING = re.compile(
    rf"\A(?>\s*(?:(?:{_OPENS}).*?)?(?:{END_OF_THINKING.pattern}))+", re.DOTALL | re.IGNORECASE
)
MARK_OF_THINKING = re.compile(
    rf"(?<!`)(?:{_OPENS}|(?P<end>{END_OF_THINKING.pattern}))(?P<break>\r?\n)?", re.IGNORECASE
)
# Some families also put marks round the answer that follows.
_ANSWER = re.compile(
    r"\A<\|(?:begin_of_solution|START_RESPONSE)\|>|<\|(?:end_of_solution|END_RESPONSE|return)\|>\Z"
    r"|\[END FINAL RESPONSE\]\Z"
)


def without_thinking(reply: str) -> str:
    rest = _THINKING.sub("", reply, count=1).strip()
    mark = MARK_OF_THINKING.search(rest)
    if mark and not mark.start():
        raise Unreadable("The reply has no text, apart from its thinking.")
    # Some servers open the thinking themselves, so that the reply has only its end.
    if mark and mark["end"] and mark["break"] and rest.count("```", 0, mark.start()) % 2 == 0:
        rest = rest[mark.end() :]
    return _ANSWER.sub("", rest.strip()).strip()
