import re

from playwright.sync_api import expect
from server.harness import User

HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 100
LONG = "W" * 24
PHONE = {"width": 390, "height": 844}
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


def test_the_control_room_follows_a_season(server, visit):
    players = [{"name": "imp"}, {"name": LONG, "scripted": True}, {"name": "silent"}]
    season = server.admin.create_season(
        name=HOSTILE[:40], players=players, turns=8, rounds=2, window_seconds=600, seed=1
    )
    seats = {seat["name"]: User(server, seat["token"]) for seat in season["seats"]}
    director, imp, rival = seats["director"], seats["imp"], seats[LONG]
    director.start_season()

    page = visit(server, "/seasons", viewport=PHONE, reduced_motion="reduce")

    def panel(name):
        return page.get_by_role("region", name=name, exact=True)

    def standing(name):
        return panel("Scores").locator("ol > li", has_text=name)

    link = panel("Generations compared").locator(f"a[href='/seasons/{season['season_id']}']")
    expect(link).to_have_text(HOSTILE[:40])
    assert page.evaluate(OVERFLOW) == 0
    link.click()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(09|10):\d\d"))
    expect(standing(LONG)).to_contain_text("scripted")
    expect(standing("imp")).not_to_contain_text("scripted")

    imp.submit_turn(turn=1, source="mov 0, 1", reason="A sealed reason")
    rival.say(text=HOSTILE)
    expect(standing("imp")).to_contain_text("submitted")
    expect(standing(LONG)).to_contain_text("waiting")
    expect(panel("Chat")).to_contain_text(HOSTILE)
    assert "A sealed reason" not in page.content()

    rival.submit_turn(turn=1, source="dat 0, 0", reason=HOSTILE)
    director.close_phase(turn=1, phase="submitting")
    assert seats["observer"].wait_for_turn()["phase"] == "council"
    offer = imp.propose_trade(to=LONG, give={"length": 5}, want={"sparring": 2})
    rival.answer_offer(offer_id=offer["offer_id"], accept=True)
    seats["observer"].name_patterns(patterns=["Imps walk"])
    seats["difficulty"].rate_difficulty(rating=3, reason="Too easy")
    proposal = seats["provocateur"].propose_change(
        kind="core_size", value=800, turns=2, reason="Less room"
    )
    findings = dict.fromkeys(("approve", "legal", "fair", "playable"), True)
    seats["judge"].judge_proposal(proposal_id=proposal["proposal_id"], reason="Fine", **findings)
    expect(panel("Council")).to_contain_text(re.compile("Imps walk.*3/10.*approved.*room.*Fine"))
    expect(standing("silent")).to_contain_text("TIMEOUT")
    expect(panel("Alliances and trades")).to_contain_text(
        re.compile("traded.*5 instructions for 2 spars.*offered")
    )
    expect(panel("Chat").get_by_role("listitem")).to_have_count(1)
    expect(panel("Constitution").get_by_role("listitem")).to_have_count(10)
    expect(panel("Latest battles").get_by_role("link", name="Open the match")).to_be_visible()
    # On this seed the first contender has the match's second seat, and keeps its own colour.
    badge = panel("Latest battles").locator("li .seat", has_text="imp").locator(".seat-badge")
    expect(badge).to_have_text("B")
    colour = standing("imp").locator(".swatch").evaluate("one => getComputedStyle(one).color")
    expect(badge).to_have_css("background-color", colour)

    director.close_phase(turn=1, phase="council")
    expect(panel("Rules now")).to_contain_text(re.compile("announced.*core size 800.*turns 3.4"))
    panel("Turn tracker").get_by_role("button", name="1", exact=True).click()
    expect(page).to_have_url(re.compile(r"\?turn=1$"))
    expect(panel("Turn 1")).to_contain_text("A sealed reason")
    battle = panel("Turn 1").locator("a[href^='/matches/']")
    expect(battle).to_contain_text(re.compile("imp *2 won"))
    assert page.evaluate(OVERFLOW) == 0
