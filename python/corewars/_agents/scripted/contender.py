"""A scripted contender's turn: deal, scout, try out warriors, and submit the best."""

import asyncio
from pathlib import Path
from random import Random

from ..._rules import Rules
from ..._workbench.style import style
from ..link import Json, Link
from ..seat import Call
from .armoury import Choice, draft, legal, ranked, stand_ins
from .diplomat import Diplomat
from .temper import TEMPERS


async def contend(call: Call, bias: str, random: Random) -> None:
    link, temper = call.link, TEMPERS[bias]
    state = await link.call("get_state")
    standings = {row["name"]: row for row in state["standings"]}
    if (state["turn"], state["phase"]) != (call.turn, call.phase) or standings[call.name][
        "submitted"
    ]:
        return
    totals = {name: row["score"] for name, row in standings.items()}
    diplomat = Diplomat(link, call.name, call.turn, totals, temper, random)
    dealings = await diplomat.negotiate()
    styles = await _styles(link) if call.turn > 1 else {}
    await diplomat.remark(dealings, styles)

    terms, kept = state["rules"], call.folder / "warrior.red"
    rules = _engine_rules(terms, state["length_allowance"])
    choices = draft(rules, random) + _veteran(kept, rules)
    others = [name for name in styles if name != call.name]
    others += [diplomat.leader] * (temper.envy - 1) * (diplomat.leader in others)
    bought = await _bought(link, dealings, call.turn)
    rivals = stand_ins((styles[name] for name in others), choices) + legal(bought, rules)
    # With nothing to go on, be ready for anything.
    rivals = rivals or stand_ins(dict.fromkeys(choice.style for choice in choices), choices)
    taste = dict.fromkeys(styles.values(), temper.familiar) | dict(temper.taste)
    choices = await asyncio.to_thread(ranked, choices, rivals, terms["tie_value"], taste, random)
    warrior, its_style = choices[0]

    faced = ", ".join(sorted({styles[name] for name in others})) or "every style"
    await link.call(
        "submit_turn",
        turn=call.turn,
        source=warrior.source,
        reason=f"Of {len(choices)} legal warriors, this {its_style} suits me best against {faced}.",
        break_alliance=diplomat.betrays(dealings),
    )
    kept.write_text(warrior.source, "utf-8")


def _engine_rules(terms: Json, allowance: int) -> Rules:
    return Rules(
        core_size=terms["core_size"],
        max_cycles=terms["cycles"] * terms["core_size"],
        max_processes=terms["processes"],
        max_length=allowance,
        min_separation=max(terms["separation"], allowance),
        read_limit=terms.get("read_limit"),
        write_limit=terms.get("write_limit"),
        banned_opcodes=terms["banned_opcodes"],
        banned_modes=terms["banned_modes"],
    )


def _veteran(file: Path, rules: Rules) -> list[Choice]:
    """Its last warrior, if that is still legal, so that good constants are not lost."""
    sources = [file.read_text("utf-8")] if file.exists() else []
    return [Choice(warrior, style(warrior)) for warrior in legal(sources, rules)]


async def _styles(link: Link) -> dict[str, str]:
    seats = (await link.call("get_turn_report"))["seats"]
    return {seat["name"]: seat["behaviour"]["style"] for seat in seats if seat.get("behaviour")}


async def _bought(link: Link, dealings: Json, turn: int) -> list[str]:
    recent = [rival for rival, fought in dealings["sources"].items() if fought >= turn - 2]
    return [(await link.call("read_source", rival=rival))["source"] for rival in recent]
