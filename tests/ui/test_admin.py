"""Signing in, and running an arena from the browser."""

import json

import pytest
from playwright.sync_api import expect
from server.harness import DUD, User, refusal, variant

HOSTILE = "<img src=x onerror=f()>"


@pytest.fixture(scope="module")
def arena(start_module_server):
    return start_module_server("--trusted", "--open-registration")


def submit(page, button, **fields):
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_role("button", name=button, exact=True).click()


def row(page, text):
    return page.get_by_role("row").filter(has_text=text)


def confirm(page, within, action):
    submit(within, action)
    submit(page.get_by_role("dialog"), "Yes")


def test_a_pasted_token_is_checked_and_leads_back(arena, visit):
    page = visit(arena, "/admin/queue", expected=["401"])
    expect(page.get_by_text("Only the admin")).to_be_visible()
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    submit(page, "Sign in", Token="cw_wrong…")
    expect(page.get_by_role("alert")).to_contain_text("unknown or has been revoked")
    assert page.evaluate("localStorage.length") == 0
    submit(page, "Sign in", Token=f'  "Authorization": "Bearer {arena.admin.token}" ')
    expect(page.get_by_text("No match is waiting")).to_be_visible()


def test_a_name_or_a_registration_signs_in_and_stays_on_the_site(arena, visit):
    page = visit(arena, "/sign-in?next=/%5Celsewhere.invalid/hills")
    submit(page, "Play", Name="a.b")
    expect(page).to_have_url("/")
    expect(page.get_by_role("banner").first).to_contain_text("a.b")

    submit(page, "Sign out")
    page.goto("/sign-in?next=/admin")
    submit(page, "Register", **{"New player": "erin"})
    token = page.locator("pre").first.inner_text()
    assert User(arena, token).whoami()["name"] == "erin"
    submit(page, "I have saved it")
    expect(page.get_by_text("Only the admin")).to_be_visible()
    expect(page.get_by_role("banner").first).to_contain_text("erin")


def test_a_player_is_invited_revoked_and_audited(arena, visit):
    page = visit(arena, "/admin", arena.admin, permissions=["clipboard-read"])
    submit(page, "Invite", Name="dave")
    submit(page, "Copy the MCP configuration")
    copied = json.loads(page.evaluate("navigator.clipboard.readText()"))["mcpServers"]["corewars"]
    dave = User(arena, headers=copied["headers"])

    submit(row(page, "dave"), "Revoke")
    page.keyboard.press("Escape")
    assert dave.whoami()["name"] == "dave"
    confirm(page, row(page, "dave"), "Revoke")
    expect(row(page, "dave").get_by_role("button")).to_have_text(["New token"])
    assert refusal(dave.whoami).status == 401

    for _ in range(50):
        arena.spectator.list_hills()
    page.get_by_role("link", name="Audit log").click()
    submit(page, "Older")
    expect(row(page, "revoke_tokens")).to_be_visible()
    submit(page, "Show", Player="dave")
    page.reload()
    expect(page.locator("tbody tr")).to_contain_text(["whoami"])
    expect(page.locator("tbody tr")).to_have_count(1)


def test_a_ruleset_gets_a_hill_residents_and_a_tournament(arena, visit):
    page = visit(arena, "/admin/rulesets", arena.admin, expected=["409"])
    page.get_by_label("Preset").select_option("nano")
    submit(page, "Create", Name="wee", Core="160", **{"Banned opcodes": "spl, djn"})
    confirm(page, row(page, "wee"), "open")
    expect(row(page, "wee").locator("[aria-current]")).to_have_text("open")
    settings = arena.admin.get_rules(ruleset="wee")["settings"]
    assert (settings["core_size"], sorted(settings["banned_opcodes"])) == (160, ["DJN", "SPL"])

    page.get_by_role("main").get_by_role("link", name="Hills").click()
    page.get_by_label("Ruleset").select_option("wee")
    submit(page, "Create", Name="mound")
    expect(page.get_by_text("Nobody is on this hill")).to_be_visible()
    submit(page, "Save", **{"Cooldown, s": "0"})
    expect(page.get_by_text("Saved")).to_be_visible()
    assert arena.admin.get_hill_standings(hill="mound")["cooldown_seconds"] == 0

    files = {"bad.red": b"mov 0, nowhere", "good.red": variant(DUD, HOSTILE).encode("utf-16")}
    page.get_by_label("Redcode files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    submit(page, "Import")
    expect(page.get_by_text("1 of 2 files entered")).to_be_visible()
    expect(page.get_by_text("nowhere")).to_contain_text("bad.red")
    confirm(page, row(page, HOSTILE), "Remove")
    expect(page.get_by_text("Nobody is on this hill")).to_be_visible()

    page.get_by_role("main").get_by_role("link", name="Tournaments").click()
    expect(page.get_by_label("Format")).to_be_visible()
    submit(page, "Create", Name=HOSTILE)
    confirm(page, row(page, HOSTILE), "Start")
    expect(page.get_by_role("alert")).to_contain_text("entrants")
    confirm(page, row(page, HOSTILE), "Cancel")
    expect(row(page, HOSTILE)).to_contain_text("cancelled")
