"""A short answer without its dress: typography, LaTeX, Markdown, quotation marks and lead-ins."""

from __future__ import annotations

import re
import unicodedata

_MOST_LAYERS = 12
_ZEROS = "٠۰०০๐"  # Arabic, Persian, Devanagari, Bengali and Thai
_FRACTIONS = {
    **{"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4"},
    **{"⅕": "1/5", "⅖": "2/5", "⅗": "3/5", "⅘": "4/5", "⅙": "1/6"},
    **{"⅚": "5/6", "⅛": "1/8", "⅜": "3/8", "⅝": "5/8", "⅞": "7/8"},
}
# Not NFKC, which would make 10² equal to 102.
_PLAIN = str.maketrans(
    {chr(ord(zero) + n): str(n) for zero in _ZEROS for n in range(10)}
    | {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full width
    | {sign: f" {spelt}" for sign, spelt in _FRACTIONS.items()}
    | dict.fromkeys("‘’‚ʼ", "'")
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"⁄": "/", "µ": "μ", "⋅": "·", "℃": "°C", "℉": "°F", "。": ".", "٫": ".", "٬": ","}
)
_NEGATIVE_FRACTION = re.compile(f"(?<=[-−])(?=[{''.join(_FRACTIONS)}])")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_RAISED = str.maketrans(_SUPERSCRIPTS, "0123456789-+")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")

_BRACE = re.compile(
    r"(?P<wrapper>\\(?:boxed|fbox|mbox|text(?:bf|it|rm|tt|normal)?|math(?:rm|bf|it)|emph) ?\{)"
    r"|\\.|[{}]"
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_SIGNS = {
    **dict.fromkeys((r"\,", r"\;", r"\:", "\\ ", r"\quad", r"\qquad"), " "),
    **dict.fromkeys((r"\!", r"\left", r"\right", r"\displaystyle"), ""),
    **dict.fromkeys((r"\dfrac", r"\tfrac"), r"\frac"),
    **{r"\%": "%", r"\&": "&", r"\times": "×", r"\cdot": "·", r"\pi": "π", r"\infty": "∞"},
    **{r"\mu": "μ", r"\Omega": "Ω", r"\degree": "°", r"\pounds": "£", r"\euro": "€"},
}
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\{,\} ?", ","),
        (r"(?<=[0-9])~(?=[A-Za-zμΩ°%])", " "),
        (r"\^(?:\\circ|\{\\circ\})", "°"),
        (r"μ (?=[A-Za-zΩ])", "μ"),
        (r"(?<=[0-9]) π", "π"),
        (r"\\sqrt\{([0-9]+)\}(?![0-9.])", r"√\1"),
        (r"\\frac ?([0-9])([0-9])", r"\\frac{\1}{\2}"),
        # Only where a slash says the same: not in \frac{1}{2}x, nor in an exponent.
        (r"(?<![\^_/√])\\frac\{(-?[0-9.,√π]+|[a-z])\}\{([0-9.,]+|[a-z])\}(?=[ %°]|$)", r" \1/\2"),
        (r"\^([-+]?[0-9]+)", r"^{\1}"),
        (r"^- +(?=[0-9.,√π]+/)", "-"),
    )
]
_INNER_MARKS = re.compile(
    r"(?<![\w*])\*\*(?P<bold>[^\s*](?:[^*]*[^\s*])?)\*\*(?![\w*])"
    r"|(?<![\w\\$])\$(?P<formula>(?:\\.|[^$\\])+)\$(?![^ .,])"
    r"|\\\((?P<bracketed>(?:[^\\]|\\[^()])+)\\\)"
)
_PAIRS = [
    *((mark, mark) for mark in ("***", "**", "*", "__", "_", "```", "`", '"', "$$")),
    (r"\[", r"\]"),
    ("<answer>", "</answer>"),
]
# An apostrophe inside a word closes nothing.
_SINGLE_QUOTES = re.compile(r"'((?:[^']|(?<=\w)'(?=\w))+)'")
_LEAD_IN = re.compile(
    r"#{1,6} |(?:(?:so|thus|therefore|hence),? )?(?:(?:the|my|our) )?"
    r"(?:(?:final|correct|right|short|best) ){0,2}"
    r"(?:answer|result|option|choice)(?: is ?:| is | ?:| ?=)",
    re.IGNORECASE,
)


def bare(answer: str) -> str:
    text = unicodedata.normalize("NFC", answer)
    text = _NEGATIVE_FRACTION.sub("0", text).translate(_PLAIN)
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda found: f"^{{{found[0].translate(_RAISED)}}}", text)
    text = re.sub("(?<=[A-Za-z])[₀-₉]+", lambda found: found[0].translate(_LOWERED), text)
    text = _spaced(text)
    for _ in range(_MOST_LAYERS):
        inner = _spaced(_peeled(_without_latex(text)))
        if inner in ("", text):
            break
        text = inner
    # Until now, the backslash has told money from the edge of a formula.
    return text.replace(r"\$", "$")


def _peeled(text: str) -> str:
    if text.endswith(".") and not text.endswith(".."):
        return text[:-1]
    if lead_in := _LEAD_IN.match(text):
        return text[lead_in.end() :]
    if re.fullmatch(r"__[a-z_]+__", text):  # such as __init__
        return text
    for opening, closing in _PAIRS:
        inner = text[len(opening) : -len(closing)]
        if inner and text == opening + inner + closing and closing not in inner:
            return inner
    if quoted := _SINGLE_QUOTES.fullmatch(text):
        return quoted[1]
    return _INNER_MARKS.sub(lambda found: "".join(found.groups("")), text)


def _without_latex(text: str) -> str:
    text = _COMMAND.sub(lambda found: _SIGNS.get(found[0], found[0]), _unboxed(text))
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return _spaced(text)


def _unboxed(text: str) -> str:
    """Without the commands that only change the type, each with its own closing brace."""
    opened: list[re.Match[str]] = []
    cuts: list[tuple[int, int]] = []
    for found in _BRACE.finditer(text):
        if found[0] == "{" or found["wrapper"]:
            opened.append(found)
        elif found[0] == "}" and opened and (opening := opened.pop())["wrapper"]:
            cuts += [opening.span(), found.span()]
    kept, start = "", 0
    for end, after in [*sorted(cuts), (len(text), len(text))]:
        part, start = text[start:end], after
        # Two boxed digits are not one number, and a command's name ends at a brace.
        joins = kept[-1:].isdigit() and part[:1].isdigit()
        joins |= part[:1].isalpha() and bool(re.search(r"\\[A-Za-z]+$", kept[-20:]))
        kept += f" {part}" if joins else part
    return kept


def _spaced(text: str) -> str:
    return " ".join(text.split())
