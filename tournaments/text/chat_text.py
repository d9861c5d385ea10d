"""Anyone's text, made to stay text in a chat service.

Escaping is not enough. Some services have no escape for their marks, and most make a link of a bare
domain. So each character that could act gives way to one that looks like it.
"""

from __future__ import annotations

import re
import unicodedata

_ALWAYS = str.maketrans("@<>[]{}|\\*~`", "＠＜＞［］｛｝¦⧵∗∼ˋ")
_IN_PLACES = (
    # In a domain or an IP address. Decimals and full stops stay.
    (r"\.(?=[^\s\d.\"'’”)…]|\d+\.\d)|[。．｡](?=[A-Za-z])", "․"),
    (r"(?<!\d):(?=\S)|:(?=[^\s\d])", "∶"),  # a scheme or an emoji's name, but no time of day
    (r"(?<![^\W_])_|_(?![^\W_])", "＿"),  # emphasis, but not inside a word
    (r"(?<!\w)/(?=\w)", "∕"),  # a command to a bot
    (r"#(?=\S)", "＃"),  # a channel or a tag
    (r"&(?=[#＃]?\w+;)", "＆"),  # an entity
)
_JOINERS = "\u200c\u200d"  # Some scripts and emoji need these.


def inert(text: str) -> str:
    """As one line, which is to follow words of Verdion's own."""
    line = " ".join(text.split())
    shown = (c for c in line if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    line = "".join(shown).translate(_ALWAYS)
    for pattern, lookalike in _IN_PLACES:
        line = re.sub(pattern, lookalike, line)
    return line
