"""An Office equation on one line, with its powers, fractions and roots kept apart."""

from __future__ import annotations

import re
import unicodedata

from judging.readers.documents.office.parts import Element, find_value, get_attribute, is_on

_FORMS = {
    "m_sSup": "{e}^{sup}",
    "m_sSub": "{e}_{sub}",
    "m_sSubSup": "{e}_{sub}^{sup}",
    "m_sPre": "_{sub}^{sup} {e}",
    "m_limLow": "{e}_{lim}",
    "m_limUpp": "{e}^{lim}",
    "m_f": "({num}/{den})",
}
_BUILT = {
    f"m_{name}" for name in ["d", "rad", "nary", "func", "acc", "bar", "m", "mr", "eqArr", "phant"]
}
# Slides store an italic x as a letter of its own.
_LETTERS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x1D400, 0x1D800)}


def write_inline(element: Element | None) -> str:
    if element is None or element.tag in ("del", "moveFrom"):
        return ""
    tag = element.tag
    if tag in ("m_t", "t"):
        return str(element.text or "").translate(_LETTERS)
    if tag == "m_f" and find_value(element, "m_fPr/m_type") == "noBar":
        return f"{_write_part(element, 'num')} over {_write_part(element, 'den')}"
    if tag in _FORMS:
        form = re.sub(r"\{(\w+)\}", lambda name: _write_part(element, name[1]), _FORMS[tag])
        # A space, or x^2 and a 3 after it would read as x^23.
        return form if tag == "m_f" or element.getnext() is None else f"{form} "
    if tag == "m_oMathPara":
        return "\n".join(map(write_inline, element.iterfind("m_oMath")))
    if tag not in _BUILT:
        return "".join(map(write_inline, element))
    inner = [write_inline(each) for each in element.iterfind("m_e")]
    match tag:
        case "m_d":
            between = _find_sign(element, "sepChr", "|").join(inner)
            return _find_sign(element, "begChr", "(") + between + _find_sign(element, "endChr", ")")
        case "m_rad":
            degree = write_inline(element.find("m_deg"))
            return f"root({degree}, {''.join(inner)})" if degree else f"√({''.join(inner)})"
        case "m_nary":
            limits = (("_", _write_part(element, "sub")), ("^", _write_part(element, "sup")))
            bounds = "".join(sign + limit for sign, limit in limits if limit)
            return f"{_find_sign(element, 'chr', '∫')}{bounds} ({''.join(inner)})"
        case "m_func":
            return f"{write_inline(element.find('m_fName')).strip()} {_bracket(''.join(inner))} "
        case "m_acc" | "m_bar":
            accent = _find_sign(element, "chr", "\u0302" if tag == "m_acc" else "\u0305")
            return _bracket("".join(inner)) + accent
        case "m_m":
            return f"[{'; '.join(map(write_inline, element.iterfind('m_mr')))}]"
        case "m_mr" | "m_eqArr":
            return (", " if tag == "m_mr" else "; ").join(inner)
    show = element.find("m_phantPr/m_show")  # A phantom can take room and show nothing.
    return "".join(inner) if show is None or is_on(show) else ""


def _write_part(element: Element, name: str) -> str:
    return _bracket(write_inline(element.find(f"m_{name}")))


def _bracket(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"\S?|[\d.]+|lim|max|min|log|\([^()]*\)", text) else f"({text})"


def _find_sign(element: Element, name: str, default: str) -> str:
    stated = element.find(f"{element.tag}Pr/m_{name}")
    return default if stated is None else get_attribute(stated)
