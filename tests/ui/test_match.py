import re

import pytest
from playwright.sync_api import expect
from server.harness import BOMBER, SITTER, variant

HOSTILE = "<img src=x onerror=alert(1)>"
PHONE = {"width": 390, "height": 844}
# It writes every cell in turn, so it finds whoever sits still.
SWEEPER = "aim dat #0, #0\nloop mov bomb, <aim\n jmp loop\nbomb dat #0, #0\n"
# Pixels that are plainly the first seat's red.
REDS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 50).length;
}"""


def play(user, *sources, ruleset="cw88lite", rounds=3):
    first, *others = (user.submit(source, ruleset) for source in sources)
    match = user.challenge(warrior_id=first, opponent_ids=others, rounds=rounds, timeout=60)
    return user.get_match(match_id=match["id"], detail=True)


def sweeper(name):
    return f"{variant(SWEEPER, name)}end loop\n"


@pytest.fixture(scope="module")
def owner(server):
    return server.player()


@pytest.fixture(scope="module")
def match(owner):
    match = play(owner, sweeper(HOSTILE), variant(SITTER, "Sitter"))
    assert match["winners"] == [0, 0, 0]
    return match


def status(page):
    return page.locator(".battle-status")


def test_a_round_is_played_by_keyboard_and_kept_in_the_link(visit, server, owner, match):
    death = owner.get_round(match_id=match["id"], index=1)["forensics"][1]["deaths"][-1]
    page = visit(server, f"/matches/{match['id']}?round=1&cycle=1", owner)
    expect(status(page)).to_have_text(f"Cycle 1 of {match['cycles'][1]:,}")
    running = page.locator(".warrior mark").first
    expect(running).to_have_attribute("data-line", "3")
    page.keyboard.press("ArrowRight")
    expect(running).to_have_attribute("data-line", "4")
    at_first = page.locator("canvas").evaluate(REDS)

    page.keyboard.press("f")
    expect(status(page)).to_contain_text(f"Cycle {death['written_at']:,} of")
    expect(page).to_have_url(re.compile(rf"round=1&cycle={death['written_at']}$"))
    assert page.locator("canvas").evaluate(REDS) > at_first > 0
    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    expect(page).to_have_url(re.compile("cycle=100$"))
    page.reload()
    expect(status(page)).to_contain_text("Cycle 100 of")

    page.get_by_label("Speed").select_option("64000")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(status(page)).to_contain_text(f"{HOSTILE} wins")
    expect(page.locator(".warrior .tag")).to_have_text(["winner", "dead"])
    expect(page.locator("main img")).to_have_count(0)

    page.get_by_role("button", name="Round 2:").click()
    expect(status(page)).to_contain_text(f"of {match['cycles'][2]:,}")
    expect(page).to_have_url(re.compile("round=2"))


def test_a_stranger_scrubs_and_points_at_cells_but_sees_no_source(visit, server, match):
    page = visit(server, f"/matches/{match['id']}?core=grid", reduced_motion="reduce")
    # With reduced motion, it opens on the result and stays there.
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    expect(page.get_by_text("Source not shown.")).to_have_count(2)
    page.get_by_role("slider", name="Cycle").fill("0")
    expect(status(page)).to_contain_text("Cycle 0 of")
    for _shape in ("grid", "ring"):
        head = page.locator(".core-mark circle").nth(1).bounding_box()
        page.mouse.move(head["x"] + head["width"] / 2, head["y"] + head["height"] / 2)
        expect(page.locator(".core-cell")).to_contain_text("Sitter was loaded here")
        page.mouse.move(0, 0)
        page.keyboard.press("g")


def test_a_melee_of_ten_fits_a_phone(visit, server, owner):
    sources = [variant(BOMBER, f"{seat}" + "W" * 63) for seat in range(10)]
    melee = play(owner, *sources, ruleset="94nop", rounds=1)
    page = visit(server, f"/matches/{melee['id']}?cycle=999999", owner, viewport=PHONE)
    expect(page.locator(".warrior .source")).to_have_count(10)
    expect(status(page)).to_contain_text(f"Cycle {melee['cycles'][0]:,} of")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_what_cannot_be_watched_says_why(visit, server, owner, match):
    server.admin.create_ruleset(name="unwatched", preset="94nop", visibility="closed")
    closed = play(owner, variant(BOMBER), variant(SITTER), ruleset="unwatched")
    page = visit(server, f"/matches/{closed['id']}", expected=["404"])
    expect(page.get_by_text("cannot be watched: a warrior in this match is closed")).to_be_visible()
    expect(page.get_by_role("button", name="Round 0:")).to_be_disabled()
    page.goto(f"/matches/{match['id']}?round=3")
    expect(page.get_by_text("There is no round 3")).to_be_visible()
    page.goto("/matches/999999")
    expect(page.get_by_role("alert")).to_contain_text("999999")
