"""A prompt's parts as the blocks that the wire formats send."""

from __future__ import annotations

from dataclasses import dataclass
from hashlib import blake2b

from judging.providers.calls import Picture, PrefixEnd, Prompt

_MOST_MARKS = 4  # Anthropic's limit, and OpenAI's.


@dataclass
class Block:
    role: str
    content: str | Picture
    marked: bool = False  # A prefix that is worth caching ends with this block.


def blocks_of(prompt: Prompt, marks: bool) -> dict[str, list[Block]]:
    """By role. Texts that no picture or mark divides are one block."""
    blocks: list[Block] = []
    for message in prompt.conversation:
        for part in message.parts:
            if not isinstance(part, PrefixEnd):
                _add(blocks, Block(message.role, part))
            elif marks and blocks:
                blocks[-1].marked = True
    for block in [each for each in blocks if each.marked][:-_MOST_MARKS]:
        block.marked = False
    roles = (message.role for message in prompt.conversation)
    return {role: [each for each in blocks if each.role == role] for role in roles}


def plain_text(blocks: list[Block]) -> str | None:
    """The text, if a string can say it all. Some servers take nothing else."""
    if any(each.marked or isinstance(each.content, Picture) for each in blocks):
        return None
    return "".join(str(each.content) for each in blocks)


def cache_key(prompt: Prompt) -> str:
    """The same for calls that begin alike, so that a provider sends them to the same machine."""
    digest = blake2b(digest_size=16)
    for part in (part for message in prompt.conversation for part in message.parts):
        if isinstance(part, PrefixEnd):
            return digest.hexdigest()
        digest.update(part.data if isinstance(part, Picture) else part.encode(errors="replace"))
    return ""


def _add(blocks: list[Block], new: Block) -> None:
    last = blocks[-1] if blocks and blocks[-1].role == new.role else None
    if last and not last.marked and isinstance(last.content, str) and isinstance(new.content, str):
        last.content += new.content
    else:
        blocks.append(new)
