"""Guess a call's tokens from its text, for when the provider does not count them."""

from __future__ import annotations

import json
import math
from typing import Any

from judging.providers.calls import Prompt

# Counting bytes allows for other scripts, which take more tokens for each character.
BYTES_A_TOKEN = 4
TOKENS_A_PICTURE = 1_600  # about what the dearer providers count for a scanned page
# Where the five formats put what a model has written.
_WRITTEN = {"content", "text", "thinking", "reasoning", "reasoning_content", "refusal"}


def size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def guess_tokens(size: int) -> int:
    return math.ceil(size / BYTES_A_TOKEN)


def guess_input(prompt: Prompt) -> int:
    schema = json.dumps(prompt.schema, separators=(",", ":")) if prompt.schema else ""
    size = len(schema) + sum(size_of(message.text) for message in prompt.conversation)
    return guess_tokens(size) + TOKENS_A_PICTURE * len(prompt.pictures)


def size_written(reply: Any) -> int:
    """Measures the answer and the reasoning in a reply's JSON, whatever its format."""
    size, left = 0, [("", reply)]
    while left:
        name, value = left.pop()
        if isinstance(value, dict):
            left += value.items()
        elif isinstance(value, list):
            left += ((name, each) for each in value)
        elif isinstance(value, str) and name in _WRITTEN:
            size += size_of(value)
    return size
