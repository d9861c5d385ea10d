"""Scripts the panel to write drafts that agree, and to combine and map them."""

SHARED = "The lease forbids it."


def agreeing(seat, request):
    return {"text": f"**No.**\n\n{SHARED}\n\nOnly {seat} saw a clause.", "answer": "**No**"}


def fuller(seat, request):
    a, b = ((len(request[side]["text"].splitlines()), request[side]["text"]) for side in "ab")
    better = "first" if a > b else "second"
    explanation = f"The {better} solution says more."
    return {"verdict": "a" if a > b else "b", "same": True, "explanation": explanation}


def gather(seat, request):
    texts = [request["solution"]["text"], *(each["text"] for each in request["others"])]
    return {"text": "\n\n".join(dict.fromkeys("\n\n".join(texts).split("\n\n")))}


def reading(seat, request):
    quotes = [{"label": each["label"], "quote": SHARED} for each in request["solutions"]]
    return {"points": [{"statement": "The lease rules it out.", "for": quotes}]}


def agree(panel):
    for kind, script in ("submit", agreeing), ("judge", fuller), ("combine", gather):
        panel.on(kind, script)
    panel.on("map", reading)
