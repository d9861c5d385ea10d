"""Ring files and scripted authors for the tests of tools."""

from tests.support.driving import make_ring
from tests.support.panel import draft
from tests.support.server import Reply
from tournaments.reports.report import report


def reaching(server, name="ours"):
    """One of each thing that tools may reach."""
    return {
        "search_services": {name: {"api": "searxng", "base_url": server.url}},
        "mcp_servers": {name: {"url": server.url}},
        "allowed_hosts": [f"{name}.internal"],
    }


PRICES = """<html><head><title>Prices</title></head><body>
<nav><a href="/">Home</a> <a href="/jobs">We are hiring</a></nav>
<article><h1>Prices</h1>
<p>Every plan can be cancelled at the end of any month, and none has a fee for setting it up.
Customers who pay for a whole year in advance get two of its months for nothing.</p>
<p>The team plan costs 42 euros a month for each seat, which includes support by e-mail.</p>
<p>Schools and charities pay <del>30</del> 20 for 10<sup>6</sup> calls.</p>
</article></body></html>"""
COST = "costs 42 euros a month"


def html(body=PRICES):
    return Reply(body, headers={"content-type": "text/html; charset=utf-8"})


def text(body):
    return Reply(body, headers={"content-type": "text/plain"})


def step(tool, query="", **more):
    return {"tool": tool, "query": query, **more}


def author(*steps, cites=()):
    """Takes these steps in turn, and then answers."""

    def submit(seat, request):
        if (taken := len(request["context"].get("steps", []))) < len(steps):
            return steps[taken]
        findings = [{"statement": "So it is.", "certainty": "high", "citations": cites}]
        return draft(seat, request) | {"findings": findings if cites else []}

    return submit


def outputs(run, seat="ann"):
    return [each.output for each in run.assignments.get(key=f"submit/{seat}").trail.all()]


def cited(run):
    return report(run)["solution"]["findings"][0]["citations"]


def ring_for(panel, site=None, more=None, **rules):
    """`site` is a server that a site admin has allowed."""
    hosts = {"allowed_hosts": [site.url.removeprefix("http://")]} if site else {}
    rules = {"python": False, "judges_python": False} | rules
    return make_ring(panel.ring_file(**rules) | hosts | (more or {}))
