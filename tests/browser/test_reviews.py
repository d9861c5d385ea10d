from docx import Document
from playwright.sync_api import expect

from tests.browser.steps import PHONE, button, consensus, enter, heading
from tests.browser.tour import Tour
from tests.support import reviewing

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def attach(page, name, content):
    page.locator("#attach").set_input_files({"name": name, "mimeType": WORD, "buffer": content})
    expect(page.locator(".attached", has_text=name)).to_contain_text("lines")


def fill_in_review(page):
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Task").fill("Review this agreement for us, the customer.")
    page.get_by_role("radio", name="panel").check()
    attach(page, "msa.docx", reviewing.write_contract())
    form = page.locator("[name=answer_form]")
    form.evaluate("box => box.closest('details')?.setAttribute('open', '')")
    form.select_option("findings")


def open_row(page, finding):
    row = page.locator(".review tr", has_text=finding["statement"])
    row.locator(".statement").click()
    return row


def test_from_a_word_file_to_its_commented_copy_and_the_next_version(page, panel):
    look = Tour()
    reviewing.script(panel)
    examining = panel.hold("examine")
    fill_in_review(page)
    button(page, "Start the run").click()
    expect(page.locator("[aria-current=step]")).to_contain_text("Examine")
    expect(page.locator("#reviews")).to_contain_text("10 findings, pooled into 7.")
    look(page, "review-live")
    examining.set()

    consensus(page).wait_for()
    expect(page.get_by_text(reviewing.FALSE["statement"])).to_be_hidden()
    cap = open_row(page, reviewing.LOW_CAP)
    expect(cap.locator("mark")).to_have_text(reviewing.CAP)
    expect(cap).to_contain_text("dee: It holds.")
    cap.get_by_role("link", name="Read it in msa.docx").click()
    expect(page.locator("dialog [aria-current]")).to_contain_text(reviewing.CAP)
    button(page, "Close").click()
    fee = open_row(page, reviewing.LATE_FEE)
    fee.get_by_role("button", name="Dismiss").click()
    expect(fee.locator(".triage")).to_have_text("dismissed")
    page.get_by_text("2 refuted findings").click()
    expect(page.locator("#refuted")).to_contain_text("The clause says the opposite.")
    look(page, "review")
    with page.expect_download() as download:
        page.get_by_role("link", name="msa.docx with comments").click()
    assert download.value.suggested_filename == "msa (reviewed).docx"
    comments = "\n".join(each.text for each in Document(download.value.path()).comments)
    assert reviewing.LOW_CAP["statement"] in comments
    assert reviewing.LATE_FEE["statement"] not in comments

    reviewing.script(panel, ann=[reviewing.LONG_RENEWAL, reviewing.find("No law is named.")])
    panel.on("examine", {"verdicts": []})
    page.get_by_role("link", name="Ask again").click()
    page.locator(".attached").get_by_role("button", name="Remove").click()
    attach(page, "msa v2.docx", reviewing.write_contract("Liability is capped at a year's fees."))
    button(page, "Start the run").click()
    expect(page.locator("#changed")).to_contain_text("1 mended, 1 still there, 2 unsure. New: 1.")
    look(page, "review-again")
    assert not look.faults, "\n".join(map(str, look.faults))


def test_a_guest_reviews_and_examines_on_a_phone_and_loses_nothing(page, browse, panel, smtp):
    look = Tour()
    reviewing.script(panel, ann=[reviewing.LONG_RENEWAL], bob=[reviewing.FALSE])
    fill_in_review(page)
    page.get_by_text("Invite guests").click()
    page.get_by_role("group", name="Guest 1").get_by_label("E-mail").fill("ada@example.com")
    button(page, "Start the run").click()

    phone = enter(browse(**PHONE), smtp, "ada")
    mine = phone.get_by_role("group", name="Your finding 1", exact=True)
    mine.get_by_label("What is wrong").fill("Seven days is short.")
    mine.get_by_label("High").check()
    mine.get_by_label("An exact quote").fill("within seven days")
    look(phone, "review-writing")
    button(phone, "Send my review").click()

    heading(phone, "Finding 1 of 3").wait_for()
    sheet = phone.locator("[data-sheet].current")
    sheet.get_by_label("It holds").check()
    sheet.get_by_label("Why").fill("We were caught by this before.")
    look(phone, "review-examining")
    phone.set_viewport_size(PHONE["viewport"])
    phone.reload()
    heading(phone, "Finding 2 of 3").wait_for()
    button(phone, "Back").click()
    expect(sheet.get_by_label("Why")).to_have_value("We were caught by this before.")
    button(phone, "Skip to the end").click()
    expect(sheet).to_contain_text("You have judged 1 of 3. The rest count as unsure.")
    phone.get_by_text("Add a finding that all missed").click()
    mine.get_by_label("What is wrong").fill("No law is named.")
    mine.get_by_label("An exact quote").fill("the law of Ruritania")
    button(phone, "Send my verdicts").click()
    expect(phone.get_by_role("alert")).to_contain_text("is not in the files")
    look(phone, "review-missed")
    mine.get_by_label("An exact quote").fill("")
    button(phone, "Send my verdicts").click()

    expect(page.locator(".review tr", has_text="No law is named.")).to_contain_text("ada")
    assert "We were caught by this before." in page.request.get(f"{page.url}findings.csv").text()
    assert not look.faults, "\n".join(map(str, look.faults))
