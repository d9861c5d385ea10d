"""The scripted panel's seats as several Rings, each of which tells its work by its purpose."""

from rings.config import ring_file
from rings.models import Team
from tests.support.panel import SEATS

PLAN = [
    {"id": "sum", "task": "Add them up", "topic": "Figures", "needs": ["count"]},
    {"id": "count", "task": "Count the stock", "topic": "figures", "ring": "clerks"},
    {"id": "law", "task": "Read the lease", "topic": "law"},
]
STACK = {
    "steps": [{"ring": name, "brief": f"Do the {name}"} for name in ("facts", "ideas", "verdict")]
}
CLUSTER = {
    "planner": "planners",
    "synthesis": "verdict",
    "members": [
        {"ring": "clerks", "topics": ["figures"]},
        {"ring": "analysts", "topics": "Figures, markets"},
        {"ring": "lawyers", "topics": ["law"]},
    ],
}


def ring_of(request):
    return request["context"]["purpose"]


def draft(seat, request):
    """Seats write two texts between them, and the second wins. A Refusal brings a third."""
    number = 2 if "refusals" in request["context"] and seat == "ann" else SEATS.index(seat) % 2
    plan = {"plan": PLAN} if "planning" in request["context"] else {}
    return {"text": f"The {ring_of(request)} say {number}", **plan}


def refuses_first_facts(seat, request):
    stale = request["handoff"]["solution"]["text"] == "The facts say 1"
    return {"accept": not stale, "reason": "The figures are last year's." if stale else ""}


def flows_file(panel, **settings):
    panel.on("submit", draft)
    names = ["facts", "ideas", "verdict", "planners", "clerks", "analysts", "lawyers"]
    rings = {name: {"purpose": name, "seats": SEATS, "wins": 1, "rounds": 1} for name in names}
    flows = {"stacks": {"stack": STACK | settings}, "clusters": {"cluster": CLUSTER | settings}}
    return panel.ring_file() | {"rings": rings} | flows


def flows_of(ring):
    """The smallest Stack and Cluster."""
    cluster = {"planner": ring, "synthesis": ring, "members": [{"ring": ring, "topics": "any"}]}
    named = {"stacks": {"steps": [ring] * 2}, "clusters": cluster}
    return {shape: {f"{ring} {shape}": flow} for shape, flow in named.items()}


def make_flow(name, document):
    ring_file.apply(team := Team.default(), document)
    return team.called(name)


def asked(panel, kind, ring):
    return [request for request in panel.asked(kind) if ring_of(request) == ring]


def split_in(panel, ring, unless=lambda request: False):
    """Its judges follow the order, so it ends in Rejection."""

    def judge(seat, request):
        lost = ring_of(request) == ring and not unless(request)
        return {"verdict": "a" if lost or request["a"]["text"] > request["b"]["text"] else "b"}

    panel.on("judge", judge)
