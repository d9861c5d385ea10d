"""Each page must pass axe in light and dark, and fit a phone. Set SCREENSHOTS to look at them."""

import os
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

AXE = """async (only) =>
    (await axe.run({resultTypes: ["violations"], preload: false, ...only})).violations"""
# The rules whose result can change with the width or the colours.
OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
TOO_LOW = """[...document.querySelectorAll("button, .button, select, summary, .top nav a")]
    .filter((each) => !location.pathname.startsWith("/admin/") && each.checkVisibility())
    .filter((each) => each.offsetHeight < 44)
    .map((each) => each.outerHTML.slice(0, 200))"""


class Tour:
    def __init__(self):
        self.faults = []

    def __call__(self, page, name):
        page.wait_for_load_state()
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        for width, scheme in (1440, "light"), (375, "dark"):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            for found in page.evaluate(AXE, {"runOnly": OF_LOOKS} if scheme == "dark" else {}):
                self.faults.append((name, scheme, found["id"], found["nodes"][0]["html"][:200]))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                self.faults.append((name, width, "is too wide"))
            if width == 375:
                self.faults += [(name, "is too low to tap", it) for it in page.evaluate(TOO_LOW)]
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(
                    path=Path(folder, f"{name}-{width}.png"), full_page=True, caret="initial"
                )
        page.set_viewport_size({"width": 1440, "height": 800})
