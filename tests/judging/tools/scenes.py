"""Ring files and scripted authors for the tests of tools."""


def reaching(server, name="ours"):
    """One of each thing that tools may reach."""
    return {
        "search_services": {name: {"api": "searxng", "base_url": server.url}},
        "mcp_servers": {name: {"url": server.url}},
        "allowed_hosts": [f"{name}.internal"],
    }
