"""Matches and duels."""

from pathlib import Path

from playwright.sync_api import Page

import corewars

from .interfaces import Call, command, pressed, timed
from .stage import Stage, Ways, feature
from .workbench import on_files

BOT = Path(__file__).parents[2] / "examples/bots/sniper.py"


@feature(100, "rounds")
def battle(stage: Stage, rounds: int) -> Ways:
    pair = stage.warriors[:2]
    return {
        "library": timed(corewars.battle, *pair, rounds=rounds, seed=1),
        "CLI": on_files(stage, "battle", pair, "--rounds", rounds),
    }


def challenging(stage: Stage, field: list[corewars.Warrior], rounds: int) -> Ways:
    ours, *theirs = stage.submit(field)
    return {
        "library": timed(corewars.battle, *field, rounds=rounds, seed=1, forensics=True),
        "CLI": timed(stage.player.cli, "challenge", ours, *theirs, "--rounds", rounds, "--seed", 1),
        **stage.player.calls(
            "challenge", warrior_id=ours, opponent_ids=theirs, rounds=rounds, seed=1, timeout=60
        ),
    }


@feature(20, "rounds")
def challenge(stage: Stage, rounds: int) -> Ways:
    return challenging(stage, stage.warriors[:2], rounds)


@feature(20, "rounds")
def melee(stage: Stage, rounds: int) -> Ways:
    return challenging(stage, stage.warriors[:4], rounds)


@feature(2, "games")
def duel(stage: Stage, games: int) -> Ways:
    return {
        "library": timed(corewars.duel, BOT, "idle", games=games, seed=1),
        "CLI": timed(command, "duel", BOT, "idle", "--games", games, "--seed", 1),
    }


@feature(2, "games")
def arena_duel(stage: Stage, games: int) -> Ways:
    """Over REST and MCP the caller looks at every fourth tick, and gives no orders."""
    source = stage.warriors[0].source
    bot = stage.file(f"import corewars\nclass Passing(corewars.Bot): warrior = {source!r}", ".py")

    def by_call(call: Call) -> None:
        for _ in range(games // 2):
            turn = call("join_duel", source=source, opponent="idle", seed=1)
            while turn["status"] != "over":
                if turn["status"] == "waiting":
                    turn = call("observe_duel")
                else:
                    duel, tick = turn["duel_id"], turn["tick"]
                    turn = call("give_orders", duel_id=duel, tick=tick, skip_ticks=3)

    options = "--opponent", "idle", "--games", games, "--seed", 1
    return {
        "CLI": timed(stage.player.cli, "bot", bot, *options),
        **stage.player.calling(lambda call: timed(by_call, call)()),
    }


# A player may upload 30 a minute.
@feature(75, "lines", most_passes=5)
def upload(stage: Stage, lines: int) -> Ways:
    player, bot = stage.newcomer(), BOT.read_text()
    more = "".join(f"def f{n}(x): return x + {n}\n" for n in range(lines - bot.count("\n")))

    def new() -> str:
        return f"{bot}{more}VERSION = {next(stage.serial)}\n"

    def retired(taken: float) -> float:
        """Or it would play the house while the next thing is timed."""
        player.client.retire_bot(player.client.bots(1)[0]["id"])
        return taken

    def by_button(page: Page) -> float:
        page.get_by_label("Python source").fill(new())
        return pressed(page, "Upload", r"v\d+ is ")

    return {
        "CLI": lambda: retired(timed(player.cli, "bots", "upload", stage.file(new(), ".py"))()),
        **player.calling(lambda call: retired(timed(call, "upload_bot", source=new())())),
        "browser": lambda: retired(player.browsing("/bots", by_button)),
    }
