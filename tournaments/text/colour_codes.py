"""A terminal's colour codes, which logs are full of."""

import re

# All that a file loses as it is stored. Any other code may be what parts two words.
CERTAIN = re.compile(r"\x1b\[[0-9;]*[mK]")
# A comparison also overlooks the other codes, and those that JSON or syslog has written down.
_ANY = re.compile(r"(?:\x1b|\\u001[bB]|\\x1[bB]|[\\#]033|␛)(?:\[[\d;:?]{0,40}[A-Za-z]|\(B)")
# A model cannot see the escape character, and may copy the rest of a code.
WITHOUT_ESCAPE = re.compile(r"\[[\d;]{1,12}m(?!\])")


def without_colour(text: str) -> str:
    return _ANY.sub("", text)
