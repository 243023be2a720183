"""Hills, tournaments and seasons."""

from collections.abc import Callable
from functools import partial

from common import seconds
from playwright.sync_api import Page

import corewars
from corewars_server.seasons.changes import Terms

from .interfaces import Call, User, pressed, shown, timed
from .stage import RULES, Stage, Ways, feature
from .workbench import drafting

HILL_ROUNDS = 250
ENTRANTS, CONTENDERS = 8, 4


@feature(2, "residents")
def hill_entry(stage: Stage, count: int) -> Ways:
    """An entry that is admitted, and so plays each resident twice."""
    player, hill, ours = stage.player, stage.hill(count), stage.warriors[0]

    def entering(way: Callable[[int, str], float]) -> float:
        source = stage.renewed(ours.listing)
        taken = way(warrior := player.client.submit(source, RULES)["id"], source)
        stage.server.admin.remove_resident(hill, warrior)
        return taken

    def by_call(call: Call) -> float:
        return entering(
            lambda id, _: timed(call, "enter_hill", warrior_id=id, hill=hill, timeout=60)()
        )

    press = partial(pressed, button="Enter the hill", pattern="Admitted to")
    return {
        "library": timed(corewars.gauntlet, ours, stage.opponents(count) * 2, rounds=HILL_ROUNDS),
        "CLI": partial(entering, lambda id, _: timed(player.cli, "enter", id, hill)()),
        **player.calling(by_call),
        "browser": partial(
            entering, lambda _, source: drafting(stage, source, RULES, f"hill={hill}", press)
        ),
    }


@feature(5, "files")
def import_(stage: Stage, count: int) -> Ways:
    """Until the last verdict, on a hill so small that the engine has next to nothing to do."""
    admin = stage.admin
    sources = [one.source for one in stage.warriors[:count]]
    paths = [stage.file(source) for source in sources]
    files = [{"name": path.name, "source": path.read_text()} for path in paths]

    def judged() -> None:
        while entries := admin.client.queue()["entries"]:
            admin.client.entry(entries[-1]["id"], wait=True)

    def importing(way: Callable[[str], float]) -> float:
        hill = admin.client.create_hill(f"imports{next(stage.serial)}", RULES, rounds=1, size=2)
        return way(hill["name"]) + seconds(judged)

    def by_call(call: Call) -> float:
        return importing(lambda hill: timed(call, "import_warriors", hill=hill, files=files)())

    def by_button(page: Page) -> float:
        page.get_by_label("Redcode files").set_input_files(paths)
        return pressed(page, "Import", f"{count} of {count} files entered")

    return {
        "CLI": partial(importing, lambda hill: timed(admin.cli, "hills", "import", hill, *paths)()),
        **admin.calling(by_call),
        "browser": partial(
            importing, lambda hill: admin.browsing(f"/admin/hills?hill={hill}", by_button)
        ),
    }


@feature(2, "residents")
def standings(stage: Stage, count: int) -> Ways:
    hill = stage.hill(count)
    return {
        "CLI": timed(stage.player.cli, "standings", hill),
        **stage.player.calls("get_hill_standings", hill=hill),
        "browser": stage.player.opens(f"/hills/{hill}", "main a[href^='/warriors/']"),
    }


@feature(20, "rounds")
def tournament(stage: Stage, rounds: int) -> Ways:
    """A round robin of eight, from its start to its final standings."""
    admin, field = stage.admin, stage.warriors[:ENTRANTS]
    players = [stage.newcomer().client for _ in field]
    ids = [one.submit(w.source, RULES)["id"] for one, w in zip(players, field, strict=True)]

    def opened(way: Callable[[int], float]) -> float:
        name = f"Cup {next(stage.serial)}"
        id = admin.client.create_tournament(name, "round_robin", RULES, rounds=rounds)["id"]
        for player, warrior in zip(players, ids, strict=True):
            player.enter_tournament(id, warrior)
        return way(id)

    def by_commands(id: int) -> float:
        start = timed(admin.cli, "tournaments", "start", id)
        return start() + timed(admin.cli, "tournaments", "standings", id, "--wait")()

    def by_call(call: Call, id: int) -> float:
        start = timed(call, "start_tournament", tournament_id=id)
        return start() + timed(call, "wait_for_tournament", tournament_id=id, timeout=60)()

    def by_button(page: Page) -> float:
        page.get_by_role("button", name="Start").click()
        yes = page.get_by_role("dialog").get_by_role("button", name="Yes")
        return shown(page, "done", "main tbody tr:first-child", click=yes)

    return {
        "library": timed(corewars.round_robin, field, rounds=rounds),
        "CLI": partial(opened, by_commands),
        **admin.calling(lambda call: opened(partial(by_call, call))),
        "browser": partial(opened, lambda _: admin.browsing("/admin/tournaments", by_button)),
    }


@feature(100, "rounds")
def season_turn(stage: Stage, rounds: int) -> Ways:
    """From the first of four submissions until the turn is scored."""
    rules = Terms().rules
    field = [corewars.assemble(one.listing, rules) for one in stage.warriors[:CONTENDERS]]

    def play() -> None:
        for warrior in field:
            corewars.check(warrior)
        corewars.round_robin(field, rounds=rounds)
        corewars.battle(*field, rounds=rounds)

    def by_call(interface: Callable[[User], Call]) -> float:
        made = stage.server.admin.create_season("Timed", turns=1, rounds=rounds)
        seats = {
            seat["name"]: interface(stage.user(stage.server, seat["token"]))
            for seat in made["seats"]
        }
        contenders = list(seats.values())[:CONTENDERS]
        for seat in (*contenders, seats["observer"]):
            seat("get_state")
        seats["director"]("start_season")

        def turn() -> None:
            for seat, warrior in zip(contenders, field, strict=True):
                seat("submit_turn", turn=1, source=warrior.source, reason="drawn")
            assert seats["observer"]("wait_for_turn", timeout=60)["phase"] == "council"

        return seconds(turn)

    return {
        "library": timed(play),
        "REST": partial(by_call, lambda user: user.rest),
        "MCP": partial(by_call, lambda user: user.mcp),
    }
