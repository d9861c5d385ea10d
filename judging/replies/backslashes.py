r"""Backslashes that a model forgot to double in a JSON string.

JSON reads `\frac` as a form feed and "rac", and refuses `\sqrt`. Such a backslash is kept as
written. The doubt is over `\n`, `\r` and `\t`, which stay line breaks and tabs unless they start
a LaTeX command or a part of a Windows path.
"""

from __future__ import annotations

import re

_STRING = re.compile(r'"(?:[^"\\]|\\.?)*+"?', re.DOTALL)
_ESCAPE = re.compile(r'\\(?:(?P<sound>["\\/]|u[0-9a-fA-F]{4})|(?P<word>[A-Za-z]+))?')
_BRACKET = r"\\\\?\[(?![\d.]{1,5}[a-z]{2}\])"  # not the gap after a row, as in \\[2pt]
# The search for each closer ends at the next opener, so the time stays linear. Groups are atomic
# and not possessive, which Python before 3.11.5 matches wrongly.
_PART = re.compile(
    r"(?P<code>```.*?(?:```|\Z))"
    r"|(?P<display>\$\$(?>(?:(?!\$\$).)+)\$\$"
    rf"|{_BRACKET}(?>(?:(?!\\\\?\]|{_BRACKET}).)+)\\\\?\]"
    r"|\\\\?begin\{(?>(?:(?!\\\\?(?:begin|end)\{).)+)\\\\?end\{)"
    r"|(?P<inline>(?:(?<![\w\\$])|(?<=\\[nrt]))\$(?! )[^$`]++(?<! )\$(?![\w{(])"
    r"|\\\\?\((?>(?:(?!\\\\?[()]).)+)\\\\?\))"
    # After "Plan C:", a line break is likelier than a path, unless the first folder tells.
    r"|(?P<path>(?:%[A-Z_]{3,40}%|(?:\b|(?<=\\[nrt]))[A-Z]:"
    r"(?=\\(?:[^\Wnrt]|(?:temp|tmp|tools|tests?|new|repos?|reports)\b)))"
    r"(?>(?:\\(?![nrt](?![a-z])|u[0-9a-f]{4})[\w.$~-]++(?>(?: [A-Z(][\w()]*+(?=[ \\]))*))+))",
    re.DOTALL,
)
# What follows the first letter of these is no word, so a tab or a line break is not meant.
_COMMANDS = re.compile(
    r"t(?:imes|heta|frac|binom|ilde|riangle\w*|herefore|hinspace|anh|woheadrightarrow"
    r"|ext(?:bf|it|rm|tt|sf|sc|style|color|normal|degree|backslash|su(?:per|b)script))"
    r"|n(?:abla|otin|ewline|ewcommand|ewpage|oindent|onumber|olimits|exists|parallel|earrow|warrow"
    r"|leq|geq|subseteq|supseteq|cong|[lL]eftarrow|[rR]ightarrow)"
    r"|r(?:ho|ight\w*|angle|floor|ceil|[vV]ert|brace|brack|m|ef|ule|aisebox|times|enewcommand)"
)
# These may also be a line that begins "u", "e" or "eg", or a cell that begins "an" or "op".
_MAYBE_COMMANDS = re.compile(r"t(?:o|op|an|au|t|ag|ext)|n(?:u|e|i|eq|eg|ot|mid|sim|less|atural)")
_BEFORE_A_COMMAND = (*" {(^_=+-&", r"\n")


def doubled(json_text: str) -> str:
    """The same JSON, with each backslash escaped that was meant as one."""
    return _STRING.sub(lambda string: _string(string[0]), json_text)


def _string(text: str) -> str:
    if "\\" not in text:
        return text
    # Each doubled backslash is set aside, so that its second half starts nothing.
    masked = re.sub(r"\\\\(?![\[\]()]|begin\{|end\{)", "\0\0", text)
    parts, start = [], 0
    for found in _PART.finditer(masked):
        begins = found.start()
        if found.lastgroup and not _splits_an_escape(text, start, begins):
            parts.append(_part(text[start:begins], "prose"))
            parts.append(_part(text[begins : found.end()], found.lastgroup))
            start = found.end()
    return "".join([*parts, _part(text[start:], "prose")])


def _splits_an_escape(text: str, start: int, place: int) -> bool:
    before = place
    while before > start and text[before - 1] == "\\":
        before -= 1
    return (place - before) % 2 == 1


def _part(text: str, kind: str) -> str:
    escapes = list(_ESCAPE.finditer(text))
    careless = any(map(_is_no_escape, escapes))
    careful = not careless and bool(re.search(r"\\\\[A-Za-z\[(]", text))
    broken = "\n" in text or any(_is_line_break(each) for each in escapes)
    has_rows = kind == "display" and bool(re.search(r"(?<!\\)\\begin\{", text))

    def meant(escape: re.Match[str]) -> str:
        word, at = escape["word"] or "", escape.start()
        if escape["sound"]:
            ends_row = has_rows and _ends_row(escape)
            return escape[0] * 2 if ends_row else escape[0]
        if _is_no_escape(escape) or kind == "path":
            kept = True
        elif _COMMANDS.fullmatch(word):
            kept = careless or kind in ("display", "inline") or _starts_no_line(escape, kind)
        elif not _MAYBE_COMMANDS.fullmatch(word) or (kind == "code" and not careless):
            kept = False
        elif kind in ("prose", "code"):
            kept = _stands_as_command(escape)
        elif word[0] == "t":
            kept = not (careful and text.endswith((r"\n", r"\t"), 0, at))
        else:
            awaited = text.endswith(_BEFORE_A_COMMAND, 0, at) and not text.endswith("\\ ", 0, at)
            alone = not (broken or careful) or (kind != "display" and at < 2)
            kept = alone or (awaited and not (careful and kind == "display"))
        return f"\\{escape[0]}" if kept else escape[0]

    return _ESCAPE.sub(meant, text)


def _is_no_escape(escape: re.Match[str]) -> bool:
    """JSON has no such escape, or nobody means it: a backspace, or a form feed inside a word."""
    return not escape["sound"] and not re.match(r"[nrt]|f(?![a-z])", escape["word"] or "")


def _is_line_break(escape: re.Match[str]) -> bool:
    word = escape["word"] or ""
    return word[:1] == "n" and not (_COMMANDS.fullmatch(word) or _MAYBE_COMMANDS.fullmatch(word))


def _ends_row(escape: re.Match[str]) -> bool:
    r"""Where `\begin` has one backslash, two are LaTeX's own pair."""
    text, (start, end) = escape.string, escape.span()
    four = text.startswith("\\\\", end) or text.endswith("\\\\", 0, start)
    return escape["sound"] == "\\" and not four and not re.match("[a-z]{3}", text[end : end + 3])


def _starts_no_line(escape: re.Match[str], kind: str) -> bool:
    r"""Outside a formula, valid JSON is taken at its word, but for the likes of `6 \times 7`."""
    text, start = escape.string, escape.start()
    spaced = text.endswith(" ", 0, start) and not text.endswith("  ", 0, start)
    after_a_break = text.endswith((r"\n", r"\t"), 0, start)
    return kind == "prose" and (spaced or (escape[0][1] == "t" and not after_a_break))


def _stands_as_command(escape: re.Match[str]) -> bool:
    r"""Outside a formula: `\text{kg}`, or `a \to b` between spaces."""
    text, (start, end) = escape.string, escape.span()
    if text.startswith("{", end) and escape["word"] == "text":
        return True
    spaced = text.endswith(" ", 0, start) and not text.endswith("  ", 0, start)
    sign = escape["word"] in ("to", "neq", "tan", "tau")
    return sign and spaced and text.startswith((" ", "("), end)
