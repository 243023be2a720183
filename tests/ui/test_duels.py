import json
import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 36
PHONE = {"width": 390, "height": 844}
# By tick. Loser sends nonsense at first, and in the end bombs itself.
ORDERS = {
    HOSTILE: {1: [{"op": "spawn", "address": 0}, {"op": "spawn", "address": 4000}]},
    "Loser": {
        1: "nonsense",
        2: [{"op": "spawn", "address": 0}],
        4: [{"op": "write", "address": 0, "instruction": "dat 1, 2"}],
    },
}
# How many pixels are plainly the first seat's red, and the second's blue. Faint ones are left out,
# since a canvas rounds their colour coarsely.
COLOURS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const solid = (at) => at % 4 === 0 && data[at + 3] > 127;
    const leads = (by) => data.filter((red, at) => solid(at) && by * (red - data[at + 2]) > 30);
    return [leads(1).length, leads(-1).length];
}"""


class Pairing:
    """Two players' bots in a rated pairing, which waits until `finish` plays a game."""

    def __init__(self, server, stack):
        self.sockets = {}
        for name in ORDERS:
            self.player = server.player()
            url = server.url.replace("http", "ws") + "/ws/duel"
            socket = stack.enter_context(connect(url, additional_headers=self.player.headers))
            join = {"name": name, "warrior": "jmp 0", "clock": "slow", "house_after": 3600}
            socket.send(json.dumps({"v": 1, "type": "join", **join}))
            self.sockets[name] = socket
        self.start()

    def start(self):
        for socket in self.sockets.values():
            assert json.loads(socket.recv(30))["type"] == "start"
        self.duel = self.player.list_duels(owner=self.player.name)["duels"][0]

    def finish(self):
        while True:
            for name, socket in self.sockets.items():
                message = json.loads(socket.recv(30))
                if message["type"] == "obs":
                    act = {"v": 1, "type": "act", "tick": message["tick"]}
                    socket.send(json.dumps(act | {"actions": ORDERS[name].get(act["tick"], [])}))
            if message["type"] == "end":
                return self.duel


@pytest.fixture(scope="module")
def server(start_module_server):
    """Its own, since the page shows only the top of the ladder."""
    return start_module_server()


@pytest.fixture
def pairing(server):
    with ExitStack() as stack:
        yield Pairing(server, stack)


def finish_both(pairing):
    first = pairing.finish()
    pairing.start()
    pairing.finish()
    return first


def panel(page, name):
    return page.locator(".warrior", has_text=name)


def test_a_running_duel_shows_nothing_and_then_plays(visit, server, pairing):
    page = visit(server, "/duels", pairing.player, viewport=PHONE, reduced_motion="reduce")
    line = page.locator(f"a[href='/duels/{pairing.duel['id']}']")
    page.get_by_role("region", name="Running now").locator(line).click()
    expect(page.get_by_text("This duel is running")).to_be_visible()
    expect(page.locator("canvas")).to_have_count(0)

    finish_both(pairing)
    expect(page.locator(".battle-status")).to_have_text(f"Tick 5 of 5: {HOSTILE} wins")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    with page.expect_download() as download:
        page.get_by_text("Export").click()
    game, *_, outcome = map(json.loads, download.value.path().read_text().splitlines())
    assert "seed" in game  # Which a spectator is not given.
    assert outcome["reason"] == "elimination"

    page.get_by_role("link", name="rated").click()
    expect(page.get_by_role("region", name="duel bots")).to_contain_text(HOSTILE)
    expect(page.get_by_role("img", name="Estimated skill")).to_be_visible()
    page.get_by_role("link", name="duels", exact=True).click()
    expect(page.get_by_role("region", name="Duel ladder")).to_contain_text("Loser")
    expect(page.get_by_role("region", name="Recent duels").locator(line)).to_contain_text("Loser")
    expect(page.locator("main img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_sides_fog_hides_its_rival_everywhere(visit, server, pairing):
    duel = finish_both(pairing)
    seat = [side["name"] for side in duel["sides"]].index(HOSTILE)
    page = visit(server, f"/duels/{duel['id']}?tick=1")
    ours, theirs, marks = panel(page, HOSTILE), panel(page, "Loser"), page.locator(".core-order")
    expect(ours).to_contain_text(re.compile("2 orders.*1 refused"))
    expect(ours).to_contain_text("refused: not visible")
    expect(theirs).to_contain_text("Passed: the reply was malformed")
    expect(marks).to_have_class([re.compile("done"), re.compile("refused")])
    page.keyboard.press("ArrowRight")
    expect(theirs).to_contain_text("1 order")
    expect(marks).to_have_count(1)
    assert all(page.locator("canvas").evaluate(COLOURS))
    rival = marks.bounding_box()

    page.keyboard.press("ab"[seat])
    expect(page).to_have_url(re.compile(rf"(?=.*tick=2)(?=.*fog={'ab'[seat]})"))
    page.reload()
    expect(theirs.locator("dd")).to_have_text(["0", "0"])
    expect(theirs).not_to_contain_text("1 order")
    expect(page.locator(".core-mark text")).to_have_text(["AB"[seat]])
    expect(marks).to_have_count(0)
    colours = page.locator("canvas").evaluate(COLOURS)
    assert colours[seat] > 0 == colours[1 - seat]
    page.mouse.move(rival["x"] + rival["width"] / 2, rival["y"] + rival["height"] / 2)
    expect(page.locator(".core-cell")).to_contain_text("in the fog")
    line = page.get_by_role("img", name="Processes over time").locator("polyline").nth(1 - seat)
    assert {point.split(",")[1] for point in line.get_attribute("points").split()} == {"100.00"}
