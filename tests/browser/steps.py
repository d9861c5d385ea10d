def ask(page, text="Which plan?", ring="panel"):
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill(text)
    page.get_by_role("radio", name=ring).check()
    page.get_by_role("button", name="Start the run").click()
    page.wait_for_url("**/runs/*/")


def heading(page, name):
    return page.get_by_role("heading", name=name)
