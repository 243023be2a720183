"""Looking into a stored round."""

import itertools
from contextlib import closing
from dataclasses import replace

import httpx

import corewars

from .interfaces import timed
from .stage import RULES, Stage, Ways, feature

DRAWN = ".battle-status"


def with_pspace(stage: Stage, rounds: int) -> tuple[list[corewars.Warrior], int]:
    """A match whose last round depends on all before it. Without p-space, none does."""
    pair = [one for one in stage.drawn("94") if one.uses_pspace][:2]
    return pair, stage.player.client.challenge(*stage.submit(pair, "94"), rounds=rounds, seed=1)[
        "id"
    ]


def tied(stage: Stage, cycles: int) -> tuple[corewars.Simulation, int]:
    """A match whose only round lasts so many cycles."""
    name = f"tie{next(stage.serial)}"
    stage.server.admin.create_ruleset(name, RULES, {"max_cycles": cycles}, visibility="open")
    rules = replace(corewars.PRESETS[RULES], max_cycles=cycles)
    pairs = itertools.combinations(stage.warriors, 2)
    pair = next(one for one in pairs if corewars.run_round(*one, seed=1).winner is None)
    match = stage.player.client.challenge(*stage.submit(pair, name), rounds=1, seed=1)
    return corewars.Simulation(*pair, rules=rules, seed=1), match["id"]


@feature(25, "p-space rounds")
def round_forensics(stage: Stage, rounds: int) -> Ways:
    (pair, match), index = with_pspace(stage, rounds), rounds - 1
    return {
        "library": timed(corewars.replay, *pair, rounds=rounds, seed=1, index=index),
        **stage.player.calls("get_round", match_id=match, index=index),
    }


@feature(25, "p-space rounds")
def first_frame(stage: Stage, rounds: int) -> Ways:
    (pair, match), index = with_pspace(stage, rounds), rounds - 1

    def streamed() -> None:
        with closing(stage.player.client.replay(match, index, from_cycle=1)) as events:
            next(event for event in events if event["event"] == "frame")

    return {
        "library": timed(
            lambda: corewars.Simulation(*pair, rounds=rounds, seed=1, index=index).run(1)
        ),
        "REST": timed(streamed),
        "browser": stage.player.opens(f"/matches/{match}?round={index}", DRAWN, "Cycle"),
    }


@feature(8000, "cycles")
def replay(stage: Stage, cycles: int) -> Ways:
    simulation, match = tied(stage, cycles)

    def run() -> None:
        simulation.restart()
        simulation.run()

    return {
        "library": timed(run),
        "CLI": timed(stage.player.cli, "watch", match),
        "REST": timed(lambda: list(stage.player.client.replay(match))),
    }


@feature(8000, "cycles")
def film(stage: Stage, cycles: int) -> Ways:
    simulation, match = tied(stage, cycles)
    url = f"{stage.server.url}/api/matches/{match}/rounds/0/film"

    def shoot() -> None:
        simulation.restart()
        simulation.film()

    return {
        "library": timed(shoot),
        "REST": timed(lambda: httpx.get(url, verify=False, trust_env=False).raise_for_status()),
        "browser": stage.player.opens(f"/matches/{match}", DRAWN, f"of {cycles:,}"),
    }
