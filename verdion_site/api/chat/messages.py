"""A client's messages as a task: what is asked now, what came before, and the files in them."""

from __future__ import annotations

import binascii
import json
import mimetypes
import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote_to_bytes

from judging import uploads
from judging.providers.token_guesses import guess_tokens, size_of
from rings.models import Membership
from rings.text import numbered
from tournaments.files import attachments
from tournaments.models import MAX_TASK, Attachment
from verdion_site.api.chat.completion_request import Message, Part
from verdion_site.faults import Refused

MAX_EARLIER = 200_000  # characters of instructions and earlier turns, which every call carries
NO_TOOLS = "No tool or command that is named above can be used. Give the whole answer as text."
_DATA_URL = re.compile(r"data:(?P<type>[^;,]*)(?P<how>[^,]*),", re.IGNORECASE)


@dataclass
class Conversation:
    text: str = ""
    instructions: list[str] = field(default_factory=list)
    turns: list[dict[str, str]] = field(default_factory=list)
    contents: dict[str, bytes] = field(default_factory=dict)  # of the files, by name
    uploads: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, messages: Sequence[Message]) -> Conversation:
        read = cls()
        for number, message in enumerate(messages):
            read._add(message, f"messages.{number}")
        if not read.turns or read.turns[-1]["role"] != "user":
            why = "The last message has to be the user's, and not empty. A Ring cannot continue "
            raise Refused(f"{why}an answer that is already begun.", "messages", "invalid_value")
        read.text = read.turns.pop()["text"]
        read._check_length()
        return read

    def context(self) -> dict[str, Any]:
        given = {"instructions": "\n\n".join(self.instructions), "conversation": self.turns}
        return {name: value for name, value in given.items() if value}

    def files(self, me: Membership) -> list[Attachment]:
        """Each turn brings the earlier turns' files again, and they are read only once."""
        return [
            attachments.stored_lately(me.team, me.user, name, content)
            or uploads.store(me.team, me.user, name, content)
            for name, content in self.contents.items()
        ]

    def _add(self, message: Message, where: str) -> None:
        parts = [self._text(part, f"{where}.content.{n}") for n, part in enumerate(message.content)]
        text = "\n\n".join(filter(str.strip, parts)) or message.refusal or ""
        role = message.role
        if role in ("tool", "function"):
            # Nobody typed it, so it is background, as a reply is.
            role, text = "assistant", f"[A tool gave this:]\n{text}"
        elif role not in ("system", "developer", "user", "assistant"):
            why = "A message's role is system, developer, user, assistant or tool."
            raise Refused(why, f"{where}.role", "invalid_value")
        if message.tool_calls:
            calls = json.dumps(message.tool_calls, ensure_ascii=False)
            text = f"{text}\n\n[Tools were called:]\n{calls}".lstrip()
        if not text:
            return
        if role in ("system", "developer"):
            self.instructions.append(text)
        elif self.turns and self.turns[-1]["role"] == role:
            self.turns[-1]["text"] += f"\n\n{text}"
        else:
            self.turns.append({"role": role, "text": text})

    def _text(self, part: Part, where: str) -> str:
        if part.type in ("text", "refusal"):
            return part.text or part.refusal
        if part.type == "image_url" and part.image_url:
            return self._attach("picture", part.image_url.url, where)
        if part.type == "file" and part.file and part.file.file_data:
            return self._attach(part.file.filename or "file", part.file.file_data, where)
        if part.type == "file" and part.file and part.file.file_id:
            self.uploads.append(part.file.file_id)
            return "[A file is attached.]"
        why = "A Ring takes parts of the types text, image_url and file, each with its content."
        raise Refused(f"This part is “{part.type[:40]}”. {why}", where, "unsupported_value")

    def _attach(self, name: str, data: str, where: str) -> str:
        media_type, content = _decoded(data, where)
        path = PurePosixPath(name.replace("\\", "/"))
        ending = path.suffix or mimetypes.guess_extension(media_type) or ""
        # Citations go by name, in any case.
        taken = {each.lower(): kept for each, kept in self.contents.items()}
        names = numbered(path.stem, "-", ending)
        name = next(each for each in names if taken.get(each.lower(), content) == content)
        if name.lower() not in taken:
            self.contents[name] = content
        if len(self.contents) > attachments.MAX_FILES:
            why = f"A conversation may have up to {attachments.MAX_FILES} files."
            raise Refused(why, where, "context_length_exceeded")
        return f"[Attached: {name}]"

    def _check_length(self) -> None:
        earlier = sum(map(len, [*self.instructions, *(turn["text"] for turn in self.turns)]))
        for what, length, most in (
            ("The last message", len(self.text), MAX_TASK),
            ("The system messages and earlier turns", earlier, MAX_EARLIER),
        ):
            if length > most:
                why = f"{what} may have up to {most:,} characters, not {length:,}."
                raise Refused(
                    f"{why} Send a long text as a file.", "messages", "context_length_exceeded"
                )


def guess_prompt_tokens(messages: Sequence[Message]) -> int:
    """Clients read this as the size of the conversation, and shorten one that seems too long."""
    return guess_tokens(sum(size_of(part.text) for each in messages for part in each.content))


def _decoded(data: str, where: str) -> tuple[str, bytes]:
    """The media type and content of a data URL, or of bare base64."""
    head = _DATA_URL.match(data)
    if not head and ":" in data[:20]:
        why = "Verdion fetches no address. Send the picture or file itself, as a data: URL."
        raise Refused(why, where, "unsupported_value")
    media_type, data = (head["type"], data[head.end() :]) if head else ("", data)
    if head and not head["how"].lower().endswith(";base64"):
        return media_type, unquote_to_bytes(data)
    try:
        data = "".join(data.split()).rstrip("=")
        return media_type, b64decode(data + "=" * (-len(data) % 4), b"-_", validate=True)
    except (binascii.Error, ValueError):
        raise Refused("This part's data is not base64.", where, "invalid_value") from None
