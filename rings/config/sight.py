"""Which models can see pictures, as far as their names tell.

A wrong yes is costly: some servers drop a picture in silence. So an unknown name is a no.
"""

from __future__ import annotations

import re

_SEEING = re.compile(
    r"claude|gemini|gpt-(4o|4\.[15]|4-turbo|[5-9])|\bo[134]\b|grok-[4-9]"
    r"|gemma-?[3-9]|llama-?4|pixtral|(mistral|magistral)-(small|medium)(-latest|-?3|-2[5-9])"
    r"|mistral-large-(latest|3|2512)|ministral-(3\b|\d+b-(latest|2512))|nova-(2-)?(lite|pro)"
    r"|vision|llava|moondream|minicpm-v|vlm?\b|\binternvl"
)
_BLIND_KIN = re.compile(r"\bo[13]-(mini|preview)|audio|search|gemma-?3n|gemma-?3[-:](1b|270m)")


def sees_pictures(model: str) -> bool:
    name = model.lower()
    return bool(_SEEING.search(name)) and not _BLIND_KIN.search(name)
