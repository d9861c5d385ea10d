"""Hide the seated models' names in a text, so that a draft does not tell judges who wrote it.

Every repeat in these patterns is bounded, so the time taken is linear in the text's length.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

MARK = "[name]"
_IN_A_ROW = re.compile(rf"{re.escape(MARK)}(?:(?:['’]s)? {re.escape(MARK)}){{1,3}}")

_FAMILIES = {
    "Anthropic": "claude sonnet opus haiku",
    "OpenAI": "gpt chatgpt o1 o3 o4 codex",
    "Google|DeepMind": "gemini gemma",
    "Meta": "llama codellama",
    "IBM": "granite",
    "Microsoft": "phi",
    "Mistral": "mistral mixtral ministral codestral magistral devstral pixtral",
    "Alibaba": "qwen qwq",
    "DeepSeek": "deepseek",
    "xAI": "grok",
    "Cohere": "command aya",
    "Amazon": "nova titan",
    "Hugging Face|HuggingFace": "smollm",
    "Moonshot": "kimi",
    "Zhipu": "glm",
    "NVIDIA": "nemotron",
    "Perplexity": "sonar",
    "AI21": "jamba",
    "TII": "falcon",
}
_MAKERS = {
    family: makers.lower().split("|")
    for makers, families in _FAMILIES.items()
    for family in families.split()
}
_ALSO_CALLED = {"gpt": "chatgpt", "chatgpt": "gpt", "o1": "chatgpt", "o3": "chatgpt"}
_ALSO_CALLED |= dict.fromkeys(("sonnet", "opus", "haiku"), "claude")
# These mean nothing else. Any other name may be a word, or a firm that an answer has to mention.
_UNMISTAKABLE = re.compile(
    "anthropic|claude|openai|(?:chat)?gpt|deepmind|codellama|mixtral|(?:mini|code|magi|dev)stral"
    "|pixtral|qwen|qwq|deepseek|xai|hugging ?face|smollm|zhipu|nemotron|ai21"
)
_EDITION = (
    "(?:sonnet|opus|haiku|pro|flash|ultra|mini|nano|lite|turbo|large|medium|small|instruct|coder"
    "|code|ai|r\\+?)"
)
_VERSION = r"[vr]?\d{1,2}(?:\.\d{1,2})?[a-z]?"
_END = r"(?![a-z0-9])"
_START = r"(?<![a-z0-9])"
_SUFFIX = rf"(?:(?:[ :-]?{_VERSION}|[ -]{_EDITION}){_END}){{0,4}}"
_MADE = "(?:made|built|trained|developed|created|designed)"
_AI = "(?:(?:large )?language model|AI(?: model| assistant)?|assistant|LLM)"
# What comes before and after a name when a writer gives it as its own.
_INTRODUCTIONS = (
    (
        r"(?:I am|I['’]m|my name is|call me|ich bin|je suis|soy|sono|sou|我是|私は) ?"
        r"(?:(?:an?|the|called|named) )?",
        "",
    ),
    (r"as (?:an? )?", r"(?:,[^.\n]{0,80}?)? (?:I|my)\b"),
    (r"I, ", ","),
    (rf"(?:I was|I am|I['’]m|{_AI}|model),? (?:that was )?(?:{_MADE} (?:by|at)|from|by) ", ""),
    (r"(?:^|\s)(?:—|–|--) ?", r"[ .*_]{0,3}$"),
    (r"(?:regards|sincerely|signed),?\s{1,3}", ""),
    (r"(?:written|generated|answered|drafted) by ", ""),
    (r"(?:^|(?<=[.!] ))", r" here[,:.!]"),
)


def masked(text: str, models: Sequence[str], task: str) -> str:
    """`models` are ids, such as "openai/gpt-4o". A name that `task` uses is left alone."""
    for pattern in _patterns(tuple(sorted(set(models))), task):
        text = pattern.sub(lambda found: f"{found['before']}{MARK}", text)
    return _IN_A_ROW.sub(MARK, text)


@lru_cache(maxsize=32)  # Every ballot of a run asks for the same ones.
def _patterns(models: tuple[str, ...], task: str) -> list[re.Pattern[str]]:
    ids, families, makers = _hidden(models, task)
    names = families | makers
    # "Granite 3.3" is a model, unless the task is about granite.
    versioned = {name for name in families if not _mentions(task, name)}
    full = rf"(?:{_any(makers)}(?:['’]s)? )?{_any(names, capital=True)}{_SUFFIX}"
    plain = {name for name in names if _UNMISTAKABLE.fullmatch(name)}
    places = [
        ("", _any(ids), ""),
        *((before, full, after) for before, after in _INTRODUCTIONS),
        ("", rf"{_any(makers)}(?:['’]s)? {_any(versioned, capital=True)}{_SUFFIX}", ""),
        ("", rf"{_any(versioned, capital=True)}(?=[ -]?\d{{1,2}}(?!\d)){_SUFFIX}", ""),
        ("", rf"{_any(versioned, capital=True)}(?=[ -]{_EDITION}{_END}){_SUFFIX}", ""),
        ("", full, rf",? (?:an? )?{_AI}\b"),
        # Claude Shannon is somebody else.
        ("", rf"(?!claude (?!{_EDITION}{_END})(?-i:[A-Z][a-z])){_any(plain)}{_SUFFIX}", ""),
        (rf"{re.escape(MARK)},? \(?(?:{_MADE} )?(?:by|from) ", full, ""),
    ]
    return [
        re.compile(
            rf"(?P<before>{_START if before[:1].isalpha() else ''}{before})"
            rf"{_START}{name}{_END}(?={after})",
            re.IGNORECASE | re.MULTILINE,
        )
        for before, name, after in places
    ]


def _hidden(models: Sequence[str], task: str) -> tuple[set[str], set[str], set[str]]:
    """The ids, families and makers to hide."""
    ids: set[str] = set()
    families: set[str] = set()
    makers: set[str] = set()
    for model in filter(None, (model.strip().lower() for model in models)):
        short = model.rpartition("/")[2]
        # An id that is one plain word is treated as its family is.
        spellings = {each for each in (model, short, short.partition(":")[0]) if _is_code(each)}
        own = _families_of(short)
        if any(_mentions(task, each) for each in spellings) or any(_names(task, f) for f in own):
            continue
        ids |= spellings
        families |= own
        makers |= {maker for f in own for maker in _MAKERS.get(f, ()) if not _names(task, maker)}
    return ids, families, makers


def _is_code(spelling: str) -> bool:
    return len(spelling) > 2 and not spelling.isalpha() and not spelling.isdigit()


def _families_of(model: str) -> set[str]:
    words = re.findall(r"\bo\d\b|[a-z]{2,}", model)
    known = {word for word in words if word in _MAKERS}
    return known | {_ALSO_CALLED[word] for word in known & _ALSO_CALLED.keys()} or set(words[:1])


def _names(task: str, name: str) -> bool:
    """A task about "granite worktops" names no model."""
    capital = not _UNMISTAKABLE.fullmatch(name)
    pattern = rf"{_START}(?:{_any([name], capital)}(?![a-z])|{re.escape(name)}[ -]?\d)"
    return bool(re.search(pattern, task, re.IGNORECASE))


def _mentions(task: str, name: str) -> bool:
    return bool(re.search(rf"{_START}{re.escape(name)}{_END}", task, re.IGNORECASE))


def _any(names: Iterable[str], capital: bool = False) -> str:
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    choice = "|".join(map(re.escape, longest_first)) or "(?!)"
    return f"(?=(?-i:[A-Z]))(?:{choice})" if capital else f"(?:{choice})"
