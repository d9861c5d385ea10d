"""Who may set up what, in a Ring file and in admin."""

import pytest

from rings.config import ring_file
from rings.errors import BadInput
from rings.models import AllowedHost, McpServer, SearchService, Team
from tests.judging.tools.scenes import reaching
from tests.support.driving import all_stored
from tests.support.visitors import member


@pytest.mark.parametrize(
    ("rules", "more", "fault"),
    [
        ({"web": "s"}, {}, "rings.panel.web: There is no search service called “s”"),
        ({"mcp": ["crm.find"]}, {}, "There is no MCP server called “crm”"),
        ({"mcp": ["crm"]}, {}, "Name each tool as server.tool"),
        ({}, {"search_services": {"s": {"api": "searxng"}}}, "address of your SearXNG"),
        ({}, {"search_services": {"s": {"api": "brave", "api_key": "k"}}}, "does not belong"),
        ({}, {"mcp_servers": {"s": {}}}, "either an address or a command"),
        ({}, {"mcp_servers": {"s": {"command": "run 'it"}}}, "No closing quotation"),
        ({}, {"mcp_servers": {"a.b": {"command": "run"}}}, "use only A to Z"),
        ({}, {"allowed_hosts": ["http://wiki/"]}, r"allowed_hosts\[0\].host: Give a host alone"),
    ],
)
def test_a_ring_files_mistakes_are_named(db, panel, rules, more, fault):
    with pytest.raises(BadInput, match=fault):
        ring_file.apply(Team.default(), panel.ring_file(**rules) | more)


def test_allowed_hosts_stay_unless_a_file_lists_them(db, panel, server):
    for document, left in (reaching(server), 1), (panel.ring_file(), 1), ({"allowed_hosts": []}, 0):
        ring_file.apply(Team.default(), document)
        assert AllowedHost.objects.count() == left


def test_only_a_site_admin_names_an_address_or_a_command(ring, owner, client, server):
    def add(by, model, **given):
        return by.post(f"/admin/rings/{model}/add/", {"team": ring.team_id, "name": "s", **given})

    admin, key = member("admin", "admin"), "a-key-to-keep-secret"
    assert add(admin, "mcpserver", command="run").status_code == 403
    assert add(admin, "allowedhost", host="wiki.internal").status_code == 403
    assert (
        "only a site admin" in add(admin, "searchservice", api="searxng", base_url=server.url).text
    )
    add(admin, "searchservice", api="brave", base_url=server.url, api_key_env="HOME", key=key)
    service = SearchService.objects.get()
    assert (service.host, service.key()) == ("api.search.brave.com", key)
    assert "Name the variable" in add(client, "mcpserver", command="run", key=key).text
    add(client, "mcpserver", command="run", key=key, key_name="TOKEN")
    assert McpServer.objects.get().key() == key and key not in all_stored()
