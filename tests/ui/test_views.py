import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from server.harness import BOMBER, DUD, variant

HOSTILE = "<img src=x onerror=alert(1)>".ljust(64, "W")
PHONE = {"width": 390, "height": 844}
# Battles wait to be played, which leaves the processor to the test.
STILL = {"reduced_motion": "reduce"}


@pytest.fixture(scope="module")
def arena(start_module_server):
    return start_module_server()


def panel(page, title):
    return page.get_by_role("region", name=title, exact=True)


def test_a_fresh_arena_has_its_hills_and_a_battle_to_watch(arena, visit):
    page = visit(arena, "/", **STILL)
    hills = arena.spectator.list_hills(leaders=1)["hills"]
    for hill in hills:
        card = page.locator(f"a[href='/hills/{hill['name']}']")
        expect(card).to_contain_text(hill["leaders"][0]["name"])
    expect(panel(page, "Connect an agent")).to_contain_text(f"{arena.url}/mcp")
    expect(panel(page, "Recent matches").get_by_role("link")).to_have_count(12)
    expect(page.get_by_role("link", name="Open the match")).to_have_attribute(
        "href", re.compile(rf"/matches/{hills[0]['title_match_id']}\b")
    )


def test_standings_move_with_no_reload_and_outlast_a_restart(arena, visit):
    arena.admin.create_hill(name="club", ruleset="nano", rounds=20)

    def enter(code, name):
        player = arena.player()
        warrior = player.submit(variant(code, name), "nano")
        player.enter_hill(warrior_id=warrior, hill="club", timeout=60)

    enter(DUD, "Dud")
    page = visit(arena, "/hills/club", expected=["WebSocket", "ERR_", "503"], **STILL)
    rows = panel(page, "Standings").locator("tbody tr")
    expect(rows).to_have_text([re.compile("^1Dud")])
    expect(page.locator(".feed")).to_have_text("live")
    page.evaluate("window.sameLoad = true")

    enter(BOMBER, "Bomber")
    expect(rows).to_have_text([re.compile("^1NEWBomber"), re.compile("^2▼1Dud")])
    expect(page.get_by_label("Bomber against Dud: won 20, tied 0, lost 0")).to_have_text("100")

    # Entered while the server is on another port, so that no event can tell the page.
    port = urlsplit(arena.url).port
    arena.stop()
    expect(page.locator(".feed")).to_have_text("offline")
    arena.start()
    enter(DUD, "Unseen")
    arena.stop()
    expect(rows).to_have_count(2)
    arena.options = ("--port", str(port))
    arena.start()
    expect(rows.filter(has_text="Unseen")).to_contain_text("NEW")
    expect(page.locator(".feed")).to_have_text("live")
    assert page.evaluate("window.sameLoad")


def test_a_hostile_name_stays_text_and_fits_a_phone(arena, visit):
    player = arena.player()
    warrior = player.enter(BOMBER, "nano", HOSTILE)["warrior_id"]
    page = visit(arena, f"/warriors/{warrior}", viewport=PHONE, **STILL)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(panel(page, "Code")).to_contain_text("Hidden")
    expect(panel(page, "Rating")).to_contain_text("provisional")
    for path in (None, "/hills/nano", "/ladder/nano", f"/players/{player.name}"):
        if path:
            page.goto(path)
        expect(page.get_by_text(HOSTILE).first).to_be_visible()
        expect(page.locator("main .loading")).to_have_count(0)
        expect(page.locator("img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path


def test_a_player_enters_a_tournament_and_follows_its_bracket(arena, visit):
    cup = arena.admin.create_tournament(name="Cup", format="elimination", ruleset="nano")["id"]
    for rival in (arena.player(), arena.player()):
        rival.enter_tournament(tournament_id=cup, warrior_id=rival.submit(variant(DUD), "nano"))
    player = arena.player()
    player.submit(variant(BOMBER, "Mine"), "nano")
    page = visit(arena, f"/tournaments/{cup}", player)
    entrants = panel(page, "Entrants").locator("tbody tr")
    for button, count in (("Enter", 3), ("Withdraw", 2), ("Enter", 3)):
        page.get_by_role("button", name=button).click()
        expect(entrants).to_have_count(count)

    arena.admin.start_tournament(tournament_id=cup)
    expect(page.locator("p", has_text="Champion")).to_contain_text("Mine")
    bracket = panel(page, "Bracket")
    expect(bracket.get_by_text("bye")).to_have_count(1)
    (final,) = player.get_tournament(tournament_id=cup, stage=2)["games"]
    expect(bracket.get_by_role("link")).to_have_count(2)
    expect(bracket.get_by_role("link").last).to_have_attribute(
        "href", f"/matches/{final['match_id']}"
    )
