"""A scripted panel of five on a firm's questions, with texts such as models write."""

from tests.support.panel import SEATS, down

FIVE = [*SEATS, "eve"]


def ring_file(panel, **rules):
    return {
        "neurons": {seat: {"kind": "http", "url": f"{panel.server.url}/{seat}"} for seat in FIVE},
        "rings": {"board": {"seats": FIVE, **rules}},
    }


def stage(panel, drafts, reading, backs, reasons):
    """`drafts` has each seat's draft, and `backs` the short answer that it votes for.

    The map's points are a statement, then the words for it, and the words against it or None.
    """

    def judge(seat, request):
        a, b = request["a"], request["b"]
        if a["answer"] == b["answer"]:
            return {"verdict": "a" if len(a["text"]) > len(b["text"]) else "b", "same": True}
        verdict = "a" if a["answer"] == backs[seat] else "b"
        return {"verdict": verdict, "same": False, "explanation": reasons[backs[seat]]}

    def read(seat, request):
        def quote(words):
            found = [each for each in request["solutions"] if words and words in each["text"]]
            return [{"label": each["label"], "quote": words} for each in found]

        def label(answer):
            return [each["label"] for each in request["solutions"] if each["answer"] == answer]

        return reading | {
            "camps": [
                camp | {"labels": label(answer)} for answer, camp in reading["camps"].items()
            ],
            "points": [
                {"statement": statement, "for": quote(backing), "against": quote(against)}
                for statement, backing, against in reading["points"]
            ],
        }

    panel.on("submit", lambda seat, _: drafts[seat], seats=FIVE)
    panel.on("judge", judge, seats=FIVE)
    panel.on("map", read, seats=FIVE)
    panel.on("revise", {"action": "keep"}, seats=FIVE)
    panel.on("combine", lambda _, request: request["solution"], seats=FIVE)
    return judge


def write(answer, text, seat, *points):
    """Each seat ends in its own way, since identical texts would need no map."""
    ending = [
        " That follows.",
        " So it seems.",
        "",
        " Check the papers.",
        " Confirm it in writing.",
    ]
    return {"answer": answer, "text": text + ending[FIVE.index(seat)], "key_points": points}


LEASE = """Our office lease has a break option on 30 September. We want to leave for a smaller \
site, and the landlord says that we have already missed the date for notice. Can we still get out?

Clause 14.2 asks for six months' written notice. We e-mailed the agent on 12 March, and posted a \
letter to the landlord's registered office on 24 March."""
YES = "Yes. The letter of 24 March was in time, so the lease ends on 30 September"
SHORT = "The letter was served on 26 March, before the deadline. The e-mail does not count."
LONG = f"""{SHORT} Clause 22 allows notices only by post or by hand, at the registered office, \
and treats a posted one as served on the second working day.

Being in time is not enough, though. The break is **conditional**, and courts enforce such \
conditions to the letter. Most failed breaks fail on one of these three:

| Condition | What it asks | By when |
|---|---|---|
| Rent | The whole quarter's rent, even for the days after you leave | 29 September |
| Vacant possession | No people, furniture or partitions of yours left behind | 30 September |
| Break fee | Three months' rent, in cleared funds | 23 September |

**What to do now**

1. Write to the landlord this week. Enclose the proof of posting, and ask it to confirm that the \
notice is valid. Do not serve a second notice, which could be read as doubting the first.
2. Ask for a statement of everything owed, including interest on any late payment. A few pounds of \
unpaid interest have defeated a break before.
3. Pay the September quarter in full, and claim the overpayment back afterwards.
4. Book the removal for mid-September, so that a delay cannot leave you in occupation on the day.
5. Hand back every key, and get a dated receipt.

**If the landlord still disputes it,** ask a solicitor to seek a declaration before you sign for \
the new site. Otherwise you risk paying two rents for the five years that remain. Repairs are a \
separate matter: the landlord can claim for them, but they are no condition of the break."""
OBJECTION = "24 March may be the date on the letter. With no proof of posting, service is unproven."


def agree(panel):
    """All five reach one answer alone, and the editor makes a page of it."""
    reading = {
        "title": "Breaking the office lease in September",
        "camps": {YES: {"conclusion": "The notice was in time."}},
        "points": [
            ("The posted letter was served in time.", "served on 26 March", None),
            ("The e-mail to the agent was not valid notice.", "The e-mail does not count", None),
        ],
        "assumptions": ["The letter went by recorded post.", "No rent is in arrears."],
        "unsettled": ["Has the landlord moved its registered office since the lease was signed?"],
    }
    drafts = {seat: write(YES, SHORT, seat) for seat in FIVE}
    judge = stage(panel, drafts, reading, dict.fromkeys(FIVE, YES), {})
    panel.on("combine", {"text": LONG, "answer": YES}, seats=FIVE)
    return judge


def object_to(panel, reply="keep"):
    """All five agree, but as a judge eve objects, and bob is down."""
    judge = agree(panel)
    panel.on("judge", lambda *asked: judge(*asked) | {"objection": OBJECTION}, seats=["eve"])
    panel.on("judge", down, seats=["bob"])
    panel.on("revise", {"action": reply}, seats=["eve"])
    return judge


SALE = """The company sells for $120M. Series B put in $30M for 25%, with a 1x participating \
preference capped at 2x, and Series A holds 15% as common. How much do the founders (60%) get?"""
WHY = "The preference comes off first, so the founders share $90M, and not $120M."


def persuade(panel):
    """One draft has the right figure, and the other four come round to it."""
    right = "Series B takes its $30M preference first. The remaining $90M is shared pro rata, so "
    right += "the founders get 60% × $90M = **$54M**. Series B ends with $52.5M, under its cap."
    wrong = "Series B converts to common, so the founders get 60% of the whole $120M."
    drafts = {seat: write("72000000", wrong, seat) for seat in FIVE}
    drafts["cy"] = write("54000000", right, "cy")
    reading = {
        "title": "The founders' share of a $120M sale",
        "camps": {"54000000": {"conclusion": "$54M"}, "72000000": {"conclusion": "$72M"}},
        "points": [
            ("Series B keeps its preference.", "takes its $30M preference", "converts to common"),
            ("The founders get $72M.", "60% of the whole $120M", None),
        ],
        "assumptions": ["No debt or fees come out of the $120M."],
    }
    stage(panel, drafts, reading, dict.fromkeys(FIVE, "54000000"), {"54000000": WHY})
    panel.on("revise", {"action": "back"}, seats=[seat for seat in FIVE if seat != "cy"])


RUNWAY = """We have nine months of cash, revenue is growing 6% a month, and an investor offers a \
$2M bridge at a 30% discount. Should we take it, or cut costs to reach break-even without it?"""
BRIDGE, CUT = "Take the bridge", "Cut costs now"
CRUX = "Will growth hold at 6% a month long enough to be worth giving up 12% of the company?"
CHURN = "How much of last quarter's growth came from the two largest customers?"


def split(panel):
    """Three are for one course and two for another, and none yields."""
    shared = "Nine months is too short to wait."
    bridge = (
        "The bridge buys 20 months, enough to raise a Series A on twice today's revenue.",
        "Cutting sales staff would stall the growth that makes the company worth funding.",
    )
    cut = (
        "A 25% cut reaches break-even in month seven, with no dilution.",
        "A bridge at a discount signals distress, and weakens the next raise.",
    )
    backs = {seat: BRIDGE if seat in FIVE[:3] else CUT for seat in FIVE}
    points = {BRIDGE: bridge, CUT: cut}
    drafts = {
        seat: write(side, " ".join([shared, *points[side]]), seat, *points[side])
        for seat, side in backs.items()
    }
    reading = {
        "title": "Bridge loan or cost cuts",
        "crux": CRUX,
        "camps": {
            BRIDGE: {
                "conclusion": "Take the $2M bridge and keep growing",
                "choose_if": "growth is spread over many customers, and you expect it to last.",
            },
            CUT: {
                "conclusion": "Cut costs by a quarter and stay independent",
                "choose_if": "growth rests on a few accounts, or control matters more than speed.",
            },
        },
        "points": [
            ("Doing nothing is not an option: the decision is needed this month.", shared, None),
            ("Cuts would stall growth.", "would stall the growth", "reaches break-even"),
            ("A discounted bridge harms the next raise.", "signals distress", "buys 20 months"),
        ],
        "unsettled": [CHURN, "Would the investor accept a cap in place of the discount?"],
        "assumptions": ["Monthly burn stays near $180,000."],
    }
    reasons = {
        BRIDGE: "It keeps both options open, since costs can still be cut after the money is in.",
        CUT: "It is the only plan that survives if growth halves.",
    }
    stage(panel, drafts, reading, backs, reasons)
