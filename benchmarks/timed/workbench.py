"""Writing a warrior, and trying it out."""

import re
from collections.abc import Callable
from functools import partial

from playwright.sync_api import Page

import corewars

from .interfaces import Call, command, pressed, shown, timed
from .stage import LONG, RULES, Stage, Way, Ways, feature

LONG_OPTIONS = (
    *("--rules", RULES),
    *("--set", f"max_length={LONG.max_length}"),
    *("--set", f"min_separation={LONG.min_separation}"),
)


def drafting(
    stage: Stage, source: str, ruleset: str, query: str, way: Callable[[Page], float]
) -> float:
    """`way` gets the workbench, with that source checked."""

    def once_checked(page: Page) -> float:
        shown(page, "Assembles")
        return way(page)

    warrior = stage.player.client.submit(source, ruleset)["id"]
    return stage.player.browsing(f"/workbench?warrior={warrior}&{query}", once_checked)


def paste(page: Page, source: str) -> None:
    page.get_by_role("textbox", name="Redcode").press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def running(stage: Stage, tool: str, opponents: int) -> Way:
    """The browser draws its own seed."""
    run = partial(pressed, button=f"Run {tool}", pattern="Against the hill")
    query = f"hill={stage.hill(opponents)}&tool={tool}"
    return partial(drafting, stage, stage.warriors[0].source, RULES, query, run)


def on_files(stage: Stage, tool: str, warriors: list[corewars.Warrior], *options: object) -> Way:
    return timed(command, tool, *stage.files(warriors), "--rules", RULES, "--seed", 1, *options)


@feature(100, "lines")
def assemble(stage: Stage, lines: int) -> Ways:
    source = stage.renewed(stage.long_source(lines))
    return {
        "library": timed(corewars.assemble, source, LONG),
        "CLI": timed(command, "assemble", stage.file(source), *LONG_OPTIONS),
    }


@feature(100, "lines")
def submit(stage: Stage, lines: int) -> Ways:
    player, new = stage.player, partial(stage.renewed, stage.long_source(lines))

    def by_call(call: Call) -> float:
        return timed(call, "submit_warrior", source=new(), ruleset="long")()

    def by_button(page: Page) -> float:
        paste(page, new())
        return pressed(page, "Submit only", "Stored as")

    return {
        "library": timed(corewars.assemble, new(), LONG),
        "CLI": lambda: timed(
            player.cli, "warriors", "submit", stage.file(new()), "--rules", "long"
        )(),
        **player.calling(by_call),
        "browser": partial(drafting, stage, "jmp 0", "long", "", by_button),
    }


@feature(100, "lines")
def check(stage: Stage, lines: int) -> Ways:
    source = stage.renewed(stage.long_source(lines))

    def by_pasting(page: Page) -> float:
        paste(page, source)
        pasted = shown(page, "Checking")
        return shown(page, "Assembles") - pasted

    return {
        "library": timed(corewars.check, source, rules=LONG),
        "CLI": timed(command, "check", stage.file(source), *LONG_OPTIONS),
        **stage.player.calls("check", source=source, ruleset="long"),
        "browser": partial(drafting, stage, "jmp 0", "long", "", by_pasting),
    }


@feature(50, "steps")
def trace(stage: Stage, steps: int) -> Ways:
    ours, theirs = pair = stage.warriors[:2]
    sources = {"source": ours.source, "opponent_source": theirs.source}
    return {
        "library": timed(corewars.trace, ours, theirs, seed=1, steps=steps),
        "CLI": on_files(stage, "trace", pair, "--steps", steps),
        **stage.player.calls("trace", **sources, ruleset=RULES, seed=1, steps=steps),
    }


@feature(2, "opponents")
def explain(stage: Stage, count: int) -> Ways:
    ours, opponents, hill = stage.warriors[0], stage.opponents(count), stage.hill(count)
    # The server's default, which the browser uses.
    rounds = min(100, 500 // count)
    return {
        "library": timed(corewars.explain, ours, opponents, rounds=rounds, seed=1),
        "CLI": on_files(stage, "explain", [ours, *opponents], "--rounds", rounds),
        **stage.player.calls("explain", source=ours.source, hill=hill, rounds=rounds, seed=1),
        "browser": running(stage, "explain", count),
    }


@feature(2, "opponents")
def benchmark(stage: Stage, count: int) -> Ways:
    ours, opponents = stage.warriors[0], stage.opponents(count)
    return {
        "library": timed(corewars.benchmark, ours, opponents, seed=1),
        "CLI": on_files(stage, "benchmark", [ours, *opponents]),
        **stage.player.calls("benchmark", source=ours.source, hill=stage.hill(count), seed=1),
        "browser": running(stage, "benchmark", count),
    }


@feature(2, "opponents")
def compare(stage: Stage, count: int) -> Ways:
    (new, old), opponents, hill = stage.warriors[:2], stage.opponents(count), stage.hill(count)
    sources = {"old_source": old.source, "new_source": new.source}

    def by_button(page: Page) -> float:
        page.get_by_label("Earlier version").select_option(str(earlier))
        return pressed(page, "Run compare", "Against the hill")

    earlier = stage.player.client.submit(stage.renewed(old.listing), RULES)["id"]
    return {
        "library": timed(corewars.compare, old, new, opponents, seed=1),
        "CLI": on_files(stage, "compare", [old, new, *opponents]),
        **stage.player.calls("compare", **sources, hill=hill, seed=1),
        "browser": partial(
            drafting, stage, new.source, RULES, f"hill={hill}&tool=compare", by_button
        ),
    }


@feature(500, "rounds")
def tune(stage: Stage, budget: int) -> Ways:
    constants = (
        (one, re.search(r"(?im)^(\w+)\s+equ\s+\(?\d{3,}\)?\s*(;|$)", one.source))
        for one in stage.warriors
    )
    ours, name = next((one, found[1]) for one, found in constants if found)
    opponents, hill = stage.opponents(2), stage.hill(2)
    return {
        "library": timed(corewars.tune, ours, {name: (1, 7999)}, opponents, budget=budget, seed=1),
        "CLI": on_files(
            stage, "tune", [ours, *opponents], "--vary", f"{name}=1..7999", "--budget", budget
        ),
        **stage.player.calls(
            "tune", source=ours.source, ranges={name: [1, 7999]}, hill=hill, budget=budget, seed=1
        ),
    }
