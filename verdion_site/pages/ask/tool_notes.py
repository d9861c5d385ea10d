"""What the Ask page says of a Ring's tools, and of links that will stay closed."""

from __future__ import annotations

from typing import Any

from rings.models import SearchService, Team
from tournaments.intake.panels import Frozen
from tournaments.protocol import Spec
from tournaments.reports.sentences import count


def describe_tools(
    team: Team, frozen: Frozen, links: int, has_files: bool, choosing: bool
) -> dict[str, Any]:
    """With `choosing`, the task has options, so a single Ring has no authors."""
    panels = [frozen.panel, *frozen.parts.values()]
    specs = [Spec.model_validate(panel.spec) for panel in panels if panel.kind == "tournament"]
    writes = not choosing or any(panel.kind == "flow" for panel in panels)
    tools = [spec.tools for spec in specs if spec.steps and writes]
    services = SearchService.objects.filter(team=team, name__in=[each.web for each in tools])
    searches = [f"Web search, through {service.host}" for service in services]
    called = [*dict.fromkeys(name for each in tools for name in each.mcp)]
    opens = any(each.fetch for each in tools)
    offered = {
        "Python": any(each.python for each in tools),
        "Python for judges": any(spec.ballot_steps for spec in specs),
        "Reading linked pages": opens,
    }
    cautions = []
    if links and not opens:
        why = "An admin can turn on “open links” for this Ring"
        why = why if writes else "With options, nobody takes steps"
        cautions.append(
            f"The task has {count(links, 'link')}, which will not be opened. "
            f"{why}. You can paste or attach what matters."
        )
    if has_files and (searches or called):
        cautions.append(
            "This task has files, and neurons can reach outside. Text in a file or a page could "
            "make one put the files' contents into a search or a tool's input."
        )
    elif has_files and opens and links:
        cautions.append(
            "This task has files, and web pages will be read beside them. Only the task's own "
            "links are opened, but text on a page can sway what neurons say of the files."
        )
    return {
        "tools": [*(name for name, given in offered.items() if given), *searches, *called],
        "tool_cautions": cautions,
    }
