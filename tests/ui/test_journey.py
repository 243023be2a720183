"""From signing in to the end of a first match, as a new player goes."""

import re

from playwright.sync_api import expect

NAME = "<img src=x onerror=alert(1)>"
MISTAKEN = f";name {NAME}\nloop add #4, bomb\nmvo bomb, @bomb\njmp loop\nbomb dat #0, #0"


def test_a_new_player_enters_a_hill_and_watches_a_match(start_server, visit):
    server = start_server()
    player = server.player()
    wall = visit(server, "/hills/cw88lite")
    standings = wall.get_by_role("region", name="Standings")
    expect(standings).to_contain_text("HYDRA.BIN")
    expect(standings).not_to_contain_text(NAME)
    wall.evaluate("window.neverReloaded = true")

    page = visit(server, "/workbench")
    editor = page.get_by_role("textbox", name="Redcode")
    editor.press("ControlOrMeta+a")
    editor.press_sequentially(MISTAKEN)
    page.get_by_role("main").get_by_role("link", name="Sign in").click()
    page.get_by_label("Token").fill(player.token)
    page.get_by_role("button", name="Sign in").click()

    check = page.get_by_role("region", name="Check")
    expect(check).to_contain_text('unknown opcode "mvo"')
    expect(page.locator(".cm-lintRange-error")).to_have_text("mvo")
    check.get_by_role("button", name="Fix").click()
    expect(check).to_contain_text("Assembles")
    expect(editor).to_contain_text("mov bomb, @bomb")

    page.get_by_role("button", name="Enter the hill").click()
    expect(page.get_by_text(re.compile(r"Admitted to cw88lite at rank \d"))).to_be_visible()
    expect(standings.get_by_role("link", name=NAME)).to_be_visible()
    assert wall.evaluate("window.neverReloaded")
    assert wall.locator("img[src=x]").count() == page.locator("img[src=x]").count() == 0

    link = page.get_by_role("link", name=re.compile(r"^Match \d+")).first.get_attribute("href")
    match = player.get_match(match_id=int(link.split("/")[-1]))
    played = player.get_round(match_id=match["id"], index=0)
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_contain_text(NAME)
    scrubber, cycles = page.get_by_role("slider", name="Cycle"), played["cycles"]
    status = page.get_by_role("status").filter(has_text=f"of {cycles:,}")
    scrubber.fill(str(cycles // 2))
    expect(status).to_have_text(f"Cycle {cycles // 2:,} of {cycles:,}")
    scrubber.press("End")
    winner = played["winner"]
    end = "a tie" if winner is None else f"{match['warriors'][winner]['name']} wins"
    expect(status).to_contain_text(f"Cycle {cycles:,} of {cycles:,}: {end}")
