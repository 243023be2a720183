import re

from playwright.sync_api import expect
from server.harness import BOMBER, DUD, variant


def editor(page):
    return page.get_by_role("textbox", name="Redcode")


def write(page, source):
    editor(page).press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def test_a_spectator_keeps_every_draft(server, visit, tmp_path):
    page = visit(server, "/workbench")
    expect(page.get_by_text("need a sign-in")).to_be_visible()
    write(page, ";name Kept\nagain jmp ag")
    page.keyboard.press("Control+Space")
    page.get_by_role("option", name="again").click()
    expect(page.locator(".redcode-opcode")).to_have_text("jmp")
    page.keyboard.press("Tab")
    expect(editor(page)).not_to_be_focused()
    page.reload()
    expect(editor(page)).to_contain_text("again jmp again")

    file = tmp_path / "notepad.red"
    file.write_bytes(";redcode-nano\r\n;name Été\r\nmov.i 0, 1\r\n".encode("utf-16"))
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", level=1)).to_have_text("Été")
    expect(page.get_by_label("Ruleset")).to_have_value("nano")
    page.get_by_label("Ruleset").select_option("tiny")
    expect(editor(page).locator(".cm-line").first).to_have_text(";redcode-tiny")
    page.go_back()
    expect(editor(page)).to_contain_text("again jmp again")


def test_runs_mark_lines_and_go_stale(server, visit, alice, bob):
    bob.enter(BOMBER, "tiny")  # Hidden, so that rounds are named by sealed handles.
    warrior = alice.submit(variant(BOMBER, "Stored"), "tiny")
    page = visit(server, f"/workbench?warrior={warrior}&hill=tiny", alice)
    expect(page.get_by_role("heading", level=1)).to_have_text("Stored")
    measure, marks = page.get_by_role("region", name="Measure"), page.locator(".wb-mark")

    expect(measure).to_be_visible()
    editor(page).press("ControlOrMeta+Enter")
    expect(measure).to_contain_text("95% interval")
    expect(measure).to_contain_text("Against the hill tiny")
    expect(marks.first).to_contain_text("weak against")

    write(page, "jmp 1\n" + DUD)
    expect(measure).to_contain_text("Stale")
    editor(page).press("ControlOrMeta+Shift+Enter")
    expect(measure).to_contain_text("Worse than the last run")
    expect(marks).to_have_text(["changed"] * 2)

    editor(page).press("Alt+Enter")
    expect(marks).to_have_text([re.compile(r"\d+ lost")])
    page.keyboard.press("ControlOrMeta+Home")
    page.keyboard.press("Enter")
    expect(page.locator(".stale .cm-line").nth(1).locator(marks)).to_be_visible()

    measure.get_by_role("button", name="Watch").first.click()
    expect(page.locator(".wb-watch canvas").first).to_be_visible()
    expect(page.get_by_role("group", name="Source").first).to_contain_text("jmp 1")
    with page.expect_response("**/api/film") as film:
        page.get_by_role("button", name="Another round").click()
    assert film.value.ok


def test_a_hidden_source_is_not_opened(server, visit, alice, bob):
    page = visit(server, f"/workbench?warrior={alice.submit(variant(BOMBER, 'Secret'))}", bob)
    expect(page.get_by_text("The source of Secret is hidden from you.")).to_be_visible()
