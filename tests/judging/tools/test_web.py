"""`fetch` and `web`, on sites and services that the tests serve."""

import re
import ssl
from itertools import count

import pytest
import trustme

from judging import transport
from judging.failures import Failure
from judging.readers.files import read_download
from judging.tools import addresses, downloads, web_search
from judging.uploads import store
from rings.models import SearchService
from tests.judging.tools.scenes import COST, author, cited, html, outputs, ring_for, step, text
from tests.support.driving import all_stored, play
from tests.support.server import FakeServer, Reply
from tests.tournaments.kinds.flows.scenes import make_flow
from tournaments.actions.deletion import delete_run
from tournaments.kinds.convergence.rerun_plan import Plan
from tournaments.models import Attachment
from tournaments.reports.records import export
from tournaments.reports.report import in_words, report
from tournaments.reports.verification import verify
from tournaments.text.links import links_in

NAME = "127.0.0.1-prices.txt"


@pytest.fixture
def link(site):
    site.play(text(f"Prices\nIt {COST}."))
    return f"{site.url}/prices"


def test_links_are_found_as_people_write_them():
    written = """See https://a.example/x. Or (https://b.example/A_(b)), [this](http://c.example/?q=1),
    <https://d.example>, **https://e.example/y**, www.f.example/z; me@www.g.example or http://."""
    assert links_in(written) == [
        *("https://a.example/x", "https://b.example/A_(b)", "http://c.example/?q=1"),
        *("https://d.example", "https://e.example/y", "https://www.f.example/z"),
    ]


@pytest.mark.process
def test_a_page_is_read_once_cited_shown_to_judges_reported_and_deleted(db, panel, site, link):
    site.play(Reply("", 301, {"location": "/new/prices"}), html())
    steps = step("fetch", f"{link}/"), step("search", "EUROS")
    panel.on("submit", author(*steps, cites=[{"quote": COST}, {"query": "EUROS", "result": "1"}]))
    run = play(ring_for(panel, site, fetch=True), f"What does {link} ask, and {site.url}/more?")
    read, searched = outputs(run)
    assert COST in read and "hiring" not in read and "Lines that match: 1" in searched
    assert "[struck out: 30] 20 for 10⁶ calls" in read
    assert [request.path for request in site.requests] == ["/prices", "/new/prices"]
    assert [each["fault"] for each in cited(run)] == ["", ""]
    assert all(r["context"]["consulted"][0]["output"] == read for r in panel.asked("judge"))
    (source,) = report(run)["sources"]
    assert (source["url"], source["name"]) == (link, cited(run)[0]["file"])
    assert f"Read on {source['read_at'][:10]}" in in_words(run)
    assert report(run)["unopened_links"] == [f"{site.url}/more"]
    assert verify(export(run)) == "consensus" and len(site.requests) == 2
    delete_run(run)
    assert not Attachment.objects.exists()


def test_a_fetched_table_can_be_queried(db, panel, site, link):
    site.play(Reply("plan,euros\nteam,42\nsolo,8\n", headers={"content-type": "text/csv"}))
    total = step("sql", "SELECT SUM(euros) FROM _127_0_0_1_prices")
    panel.on("submit", author(step("fetch", link), total), seats=["ann"])
    assert outputs(play(ring_for(panel, site, fetch=True), link))[1].endswith("\n50")


def test_a_download_is_read_in_the_encoding_that_its_server_declares():
    found = read_download("prices.csv", "plan,price\nteam,42 €\n".encode("iso-8859-15"), "l9")
    assert list(found.unpack_lines())[1] == "team,42 €"


def test_only_the_tasks_own_links_are_opened(db, panel, site, link):
    ring, planted = ring_for(panel, site, fetch=True), f"{site.url}/planted"
    panel.on("submit", author(step("fetch", f"{link}?secret=1"), step("fetch", planted)))
    run = play(ring, link, files=[store(ring.team, None, "a.txt", f"Open {planted}".encode())])
    assert all("Only a link in the task" in output for output in outputs(run))
    assert not site.requests and run.result == "consensus"


def test_a_page_that_hangs_or_is_empty_is_an_error_and_no_pause(db, panel, site, link, monkeypatch):
    monkeypatch.setattr(downloads, "SECONDS", 0.3)
    site.play(lambda _: site.closing.wait(30) and None, text(" "))
    panel.on("submit", author(*[step("fetch", link)] * 2), seats=["ann"])
    run = play(ring_for(panel, site, fetch=True), link)
    assert "did not come within" in outputs(run)[0] and "no readable text" in outputs(run)[1]
    assert (run.result, report(run)["unopened_links"]) == ("consensus", [link])


def test_the_runs_of_a_convergence_test_share_no_snapshot(db, panel, site, link, client, owner):
    visits = count(1)
    site.play(lambda _: text(f"Visit {next(visits)}"))
    panel.on("submit", author(step("fetch", link)))
    panel.on("relate", {"relation": "same"})
    ring = ring_for(panel, site, fetch=True)
    ring.team.membership_set.get_or_create(user=owner)
    test = play(ring, link, test=Plan("2"))
    seen = [
        {outputs(run, s)[0][-7:] for s in ("ann", "bob")}
        for run in test.children.filter(kind="tournament")
    ]
    assert sorted(map(sorted, seen)) == [["Visit 1"], ["Visit 2"]]
    for number, source in enumerate(report(test)["sources"], 1):
        page = client.get(f"/runs/{test.code}/file/", {"name": source["name"]})
        assert f"Visit {number}" in page.text
    assert number == 2 and verify(export(test))


def test_a_later_ring_of_a_flow_has_the_snapshot_among_its_files(db, panel, site, link):
    def write(seat, request):
        steps = [step("fetch", link)] if "tools" in request["context"] else []
        return author(*steps, cites=[{"file": NAME, "quote": COST}])(seat, request)

    panel.on("submit", write)
    ring_for(panel, site, fetch=True)
    rings = {"second": panel.ring_file()["rings"]["panel"]}
    flow = make_flow("both", {"rings": rings, "stacks": {"both": {"steps": ["panel", "second"]}}})
    run = play(flow, link)
    assert panel.asked("submit")[-1]["context"]["files"][0]["url"] == link
    assert (cited(run)[0]["fault"], len(site.requests)) == ("", 1)
    assert [each["url"] for each in report(run)["sources"]] == [link]
    assert verify(export(run)) == "consensus"


@pytest.mark.parametrize(
    ("api", "sent", "header"),
    [
        ("searxng", ("GET", "/search?q=team+plan&format=json", None), "authorization"),
        ("brave", ("GET", "/web/search?q=team+plan&count=8", None), "x-subscription-token"),
        ("tavily", ("POST", "/search", {"query": "team plan", "max_results": 8}), "authorization"),
    ],
)
def test_what_a_search_finds_can_be_read(db, panel, site, link, monkeypatch, api, sent, header):
    monkeypatch.setenv("SEARCH_KEY", "key-of-the-service")
    snippet = f"<strong>Cheap</strong> &amp; good, see {site.url}/planted"
    found = [
        {"title": "Prices", "url": link, "description" if api == "brave" else "content": snippet}
    ]
    listed = {"web": {"results": found}} if api == "brave" else {"results": found}
    site.play(Reply("Slow down", 429), listed, text(COST), Reply("Bad key-of-the-service", 401))
    steps = [step("web", "team plan"), step("fetch", f"{site.url}/planted"), step("fetch", link)]
    panel.on(
        "submit",
        author(*steps, step("web", "more"), cites=[{"quote": "Cheap & good"}]),
        seats=["dee"],
    )
    service = {"s": {"api": api, "base_url": site.url, "api_key_env": "SEARCH_KEY"}}
    run = play(ring_for(panel, site, {"search_services": service}, fetch=True, web="s"))
    first = site.requests[0]
    assert (first.method, first.path, first.body) == sent
    assert first.headers[header].endswith("key-of-the-service")
    results, planted, page, refused = outputs(run, "dee")
    assert results.startswith(f"Prices\n{link}\nCheap & good") and COST in page
    assert "Only a link" in planted and "status 401" in refused
    assert (cited(run)[0]["query"], cited(run)[0]["fault"]) == ("web: team plan", "")
    assert "key-of-the-service" not in all_stored()


def test_ask_tells_of_closed_links_of_steps_and_of_files_that_meet_the_web(panel, client, owner):
    def forecast(ring, **given):
        ring.team.membership_set.get_or_create(user=owner)
        asked = {"team": ring.team_id, "ring": ring.pk, "text": "Is https://a.example/x right?"}
        return client.post("/ask/forecast/", asked | given)

    closed = forecast(ring_for(panel))
    assert "1 link, which will not be opened" in closed.text
    opened = forecast(ring := ring_for(panel, fetch=True))
    assert "not be opened" not in opened.text and "This counts 4 steps" in opened.text
    before, after = closed.context["estimate"], opened.context["estimate"]
    assert (after.agreeing.calls - before.agreeing.calls, after.largest - before.largest) == (4, 48)
    file = store(ring.team, None, "a.txt", b"Secret").code
    assert "web pages will be read beside them" in forecast(ring, file=file).text
    searching = ring_for(panel, more={"search_services": {"s": {"api": "brave"}}}, web="s")
    shown = forecast(searching, file=file).text
    assert "contents into a search" in shown and "api.search.brave.com" in shown


def test_a_certificate_is_checked_against_the_links_name(monkeypatch):
    authority, site = trustme.CA(), FakeServer()
    serving, trusting = (
        ssl.SSLContext(p) for p in (ssl.PROTOCOL_TLS_SERVER, ssl.PROTOCOL_TLS_CLIENT)
    )
    authority.issue_cert("wiki.example").configure_cert(serving)
    authority.configure_trust(trusting)
    site.socket = serving.wrap_socket(site.socket, server_side=True)
    monkeypatch.setattr(transport, "certificates", lambda: trusting)
    monkeypatch.setattr(addresses, "resolve", lambda host: ["127.0.0.1"])
    site.play("Hello")
    with site:
        good, bad = (f"{name}.example:{site.server_port}" for name in ("wiki", "other"))
        assert downloads.download(f"https://{good}/", [good]).content == b"Hello"
        with pytest.raises(Failure, match="mismatch"):
            downloads.download(f"https://{bad}/", [bad])


def test_searxng_gets_the_headers_that_its_limiter_wants_and_its_limit_is_explained(site):
    service = SearchService(api="searxng", base_url=site.url)
    site.play({"results": []}, Reply("Too Many Requests", 429, {"retry-after": "0.001"}))
    assert web_search.search(service, "tea") == []
    sent = site.requests[0].headers
    assert "text/html" in sent["accept"] and "gzip" in sent["accept-encoding"]
    assert sent["accept-language"]
    with pytest.raises(Failure, match="pass_ip"):
        web_search.search(service, "tea")


def test_a_site_is_told_what_is_reading_it(site, link):
    downloads.download(link, [site.url.removeprefix("http://")])
    assert re.match(r"Verdion/\d\S+ \(a bot .+\) httpx/", site.requests[0].headers["user-agent"])
