"""The scripted panel on one question, with drafts, ballots and a map such as models write."""

TASK = "Is a nightly backup on the database's own server safe enough?"
SHARED = "one disk failure takes the database and its backups together"
TABLE = """| Copy | Where it lives | Survives a dead disk | Survives ransomware | Cost a month |
|---|---|---|---|--:|
| Nightly dump | The same server | No | No | $0 |
| Object storage, locked | Another provider | Yes | Yes | $6 |"""
DRAFTS = {
    "ann": f"""As things stand, **{SHARED}**.

1. Copy each dump to object storage in another region.
2. Restore one every month, since an untested backup is only a hope.""",
    "bob": f"""It protects you from a bad `DELETE`, but {SHARED}.

Copy each dump to object storage. A nightly dump is enough for a shop of this size.""",
    "cy": f"""## Why not

With a single machine, {SHARED}. Ransomware encrypts every copy that the server can write to.

A nightly dump can lose a whole day of orders, so archive the write-ahead log too.""",
    "dee": f"""A backup has to outlive the machine, and here **{SHARED}**.

{TABLE}

Copy each dump to object storage, with a key that cannot delete.""",
}
ANSWERS = {
    "ann": "**No.** Keep a copy off the server",
    "bob": "No, it only guards against mistakes",
    "cy": "No, and a day of orders is at risk too",
    "dee": "**No.** Keep a locked copy somewhere else",
}
COMBINED = f"""{DRAFTS["dee"]} Ransomware encrypts every copy that the server can write to.

Restore one every month, since an untested backup is only a hope."""
# A statement, with the words of the drafts for it and of those against.
POINTS = [
    ("A backup on the **same server** is lost with it.", SHARED, None),
    ("Each dump should go to object storage.", "Copy each dump to object storage", None),
    ("Once a night is often enough.", "A nightly dump is enough", "can lose a whole day of orders"),
    ("Restores should be tested monthly.", "Restore one every month", None),
    ("Ransomware reaches any writable copy.", "Ransomware encrypts every copy", None),
]


def draft(seat, request):
    return {"text": DRAFTS[seat], "answer": ANSWERS[seat]}


def longer(seat, request):
    a, b = (len(request[side]["text"]) for side in "ab")
    better, worse = ("first", "b") if a > b else ("second", "a")
    return {
        "verdict": "a" if a > b else "b",
        "same": True,
        "explanation": f"The {better} solution is **more complete**.",
        f"errors_{worse}": "It leaves out what a restore costs.",
    }


def reading(seat, request):
    def quoting(words):
        drafts = request["solutions"] if words else []
        return [{"label": d["label"], "quote": words} for d in drafts if words in d["text"]]

    return {
        "points": [
            {"statement": statement, "for": quoting(backing), "against": quoting(against)}
            for statement, backing, against in POINTS
        ],
        "unsettled": ["How many hours of orders could the shop afford to lose?"],
    }


def agree(panel):
    panel.on("submit", draft)
    panel.on("judge", longer)
    panel.on("combine", {"text": COMBINED})
    panel.on("map", reading)


def split(panel):
    """Two say yes and two say no, and each judge keeps to its own side."""

    def side_of(seat):
        return "Yes" if seat in ("ann", "bob") else "No"

    def judge(seat, request):
        a, b = (request[side]["answer"] for side in "ab")
        if a == b:
            return longer(seat, request)
        return {"verdict": "a" if a == side_of(seat) else "b", "same": False}

    agree(panel)
    panel.on("submit", lambda seat, _: {"text": DRAFTS[seat], "answer": side_of(seat)})
    panel.on("judge", judge)
