"""What a chat client asks for itself, such as a title, which is not worth a run.

To take a real question for one would pass off a single seat's word as a Ring's. So only the
default templates of known clients count, and only as the whole request: a message that quotes one,
or asks for a title in its own words, gets a run.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from judging.checks import schemas
from judging.failures import Failure
from judging.worker.chores import do_chore
from rings.models import Flow, Membership, Ring
from rings.security import rates
from tournaments.text.json_text import find_json
from verdion_site.api.chat import models
from verdion_site.api.chat.answers import Answer
from verdion_site.api.chat.completion_request import CompletionRequest
from verdion_site.api.chat.messages import MAX_EARLIER
from verdion_site.faults import Refused


class Chore(NamedTuple):
    name: str
    roles: str  # a pattern for the roles of all the messages
    opening: str  # a pattern for the start of the first message
    ending: str = ""  # and one for its end
    blank: str = ""  # what the client takes for no suggestion


def _describe_open_webui(name: str, task: str, key: str, ending: str = "</chat_history>") -> Chore:
    """Its wording changes between releases, while its headings and its reply's key stay."""
    opening = rf'### Task:\n{task}.{{0,3000}}?\{{\s*"{key}":.{{0,1500}}?\n<chat_history>\n'
    return Chore(name, "user", opening, ending, "{}")


_CHORES = (
    _describe_open_webui("title", r"Generate a concise\b[^\n]{0,30} title ", "title"),
    _describe_open_webui("tags", r"Generate 1-3 broad tags ", "tags"),
    _describe_open_webui("follow-ups", r"(Suggest|Predict) 3-5 ", "follow_ups"),
    _describe_open_webui("search queries", r"Analyze the chat history ", "queries"),
    _describe_open_webui("picture prompt", r"Generate a detailed prompt for a. image ", "prompt"),
    _describe_open_webui("autocompletion", r"You are an autocompletion ", "text", "#### Output:"),
    # LibreChat, before and since its agents.
    Chore("title", "system|user", r"Please generate a concise, 5-word-or-less ", r"\|\|>Title:"),
    Chore("title", "system|user", r"Provide a concise, 5-word-or-less [^\n]*\n\nConversation:\n"),
    # Continue.
    Chore("title", "user", r"Given the following\.\.\. please reply with a title [^\n]*\.\n\n"),
    # aider.
    Chore("commit message", "system user", r"You are an expert [^\n]{0,60} one-line Git commit "),
    Chore("summary", "system user", r"\*Briefly\* summarize this partial conversation "),
)
_OPENING, _ENDING = 5_000, 100  # characters that the patterns look at


def recognise(asked: CompletionRequest) -> Chore | None:
    parts = [part for message in asked.messages for part in message.content]
    if asked.verdion or asked.offers_tools or any(part.type != "text" for part in parts):
        return None
    roles = " ".join(message.role for message in asked.messages)
    first = "\n\n".join(part.text for part in asked.messages[0].content).strip()
    for chore in _CHORES:
        if (
            re.fullmatch(chore.roles, roles)
            and re.match(chore.opening, first[:_OPENING], re.DOTALL)
            and re.search(rf"{chore.ending}\Z", first[-_ENDING:])
        ):
            return chore
    return None


def answer(chore: Chore, asked: CompletionRequest, ring: Ring | Flow, me: Membership) -> Answer:
    text = "\n\n".join(part.text for message in asked.messages for part in message.content)
    if len(text) > MAX_EARLIER:
        why = f"Housekeeping may have up to {MAX_EARLIER:,} characters, not {len(text):,}."
        raise Refused(why, "messages", "context_length_exceeded")
    if check := asked.json_check:
        text += f"\n\nReply with nothing but JSON that fits this schema:\n{check}"
    seats = models.check(ring)
    rates.CHORES.spend(me.user_id)
    try:
        done = do_chore(ring, seats, me.user, text)
        if check and (checked := schemas.check(check, done.text)).check != "passed":
            raise Failure(checked.check_output)
    except Failure as failure:
        # Clients try a 5xx again, and each try could be billed.
        why = f"This housekeeping ({chore.name}) failed: {failure}"
        raise Refused(why, None, "housekeeping_failed", 424) from None
    who = f"{done.seat} answered it alone" if done.text else f"{done.seat} does not do such work"
    note = f"This is housekeeping ({chore.name}): {who}. No run was made, and nobody judged it."
    about = {"housekeeping": chore.name, "seat": done.seat, "run": None, "brief": note}
    return Answer(
        content=find_json(done.text) if check else done.text or chore.blank,
        reasoning=note,
        about=about | {"calls": 1, "cost_usd": float(done.cost), "ignored": asked.ignored},
    )
