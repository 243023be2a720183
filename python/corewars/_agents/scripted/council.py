"""The scripted Observer, Difficulty, Provocateur, Judge and Evolution."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from ..link import Json, Link, ToolError

# The Provocateur leaves a game that is rated this hard alone.
LIVELY = 7
# The Judge's limits: on the share of ties, and on a seat's loss in a turn's 100 points.
MOST_TIES = 0.75
MOST_HARM = 25
LEAST_EFFECT = 1

# What each style leans on, and so what unsettles it.
_REMEDIES: dict[str, list[tuple[str, int | str]]] = {
    "replicator": [("processes", 32), ("ban_mode", "}"), ("ban_opcode", "SPL"), ("length", 10)],
    "scanner": [("ban_opcode", "SEQ"), ("read_limit", 2000), ("length", 10)],
    "clear": [("ban_mode", ">"), ("write_limit", 4000), ("ban_opcode", "DJN"), ("cycles", 2)],
    "bomber": [("ban_opcode", "ADD"), ("write_limit", 2000)],
    "imp": [("processes", 8), ("tie_value", "0")],
}


class Idea(NamedTuple):
    kind: str
    value: float | str
    reason: str


async def observe(link: Link, random: Random) -> None:
    view = await link.call("get_telemetry")
    latest = view["turns"][-1]
    measures, (style, count) = latest["telemetry"], _commonest(latest)
    patterns = [
        f"{count} of {len(latest['points'])} play the {style} style",
        f"{measures['tie_rate']:.0%} of rounds between pairs were ties",
    ]
    if measures["repetition"] >= 0.5:
        patterns.append(f"{measures['repetition']:.0%} of warriors behave as they did last turn")
    if measures["leader_advantage"] >= 0.1:
        patterns.append(f"the leader is {measures['leader_advantage']:.0%} ahead")
    if slow := sum(turns is None for turns in measures["recovery"].values()):
        patterns.append(f"{slow} still below their form since the rules changed")
    await link.call("name_patterns", patterns=patterns)


async def rate(link: Link, random: Random) -> None:
    measures = (await link.call("get_telemetry"))["turns"][-1]["telemetry"]
    staleness = {name: measures[name] for name in ("repetition", "predictability", "tie_rate")}
    staleness["sameness"] = 1 - measures["diversity"]
    recovering = fmean([turns is None for turns in measures["recovery"].values()] or [0])
    rating = 8 * (1 - fmean(staleness.values())) + 2 * recovering
    reason = ", ".join(f"{name.replace('_', ' ')} {value:.2f}" for name, value in staleness.items())
    reason += f"; {recovering:.0%} have yet to recover"
    await link.call("rate_difficulty", rating=round(rating, 1), reason=reason)


async def provoke(link: Link, random: Random) -> None:
    view = await link.call("get_telemetry")
    rating = view["turns"][-1].get("difficulty") or 0
    if rating >= LIVELY:
        await link.call("propose_nothing", reason=f"Rated {rating:g}: the contest is alive.")
        return
    approved = [one for one in view["proposals"] if one["status"] == "approved"]
    if any(one["first_turn"] >= view["turn"] for one in approved):
        await link.call("propose_nothing", reason="Let the last change show its effect first.")
        return
    lately = {proposal["change"]["kind"] for proposal in view["proposals"]}
    ideas = [idea for idea in _ideas(view["turns"][-1]) if idea.kind not in lately]
    random.shuffle(ideas)
    await _propose_one(link, "propose_change", ideas[:3], turns=random.randint(1, 3))


def _ideas(latest: Json) -> Iterator[Idea]:
    measures, (style, count) = latest["telemetry"], _commonest(latest)
    for kind, value in _REMEDIES.get(style, ()):
        yield Idea(kind, value, f"{count} of {len(latest['points'])} rely on the {style} style.")
    if measures["tie_rate"] > 0.35:
        yield Idea("tie_value", 0.5, f"{measures['tie_rate']:.0%} of rounds are ties.")
    if measures["leader_advantage"] > 0.05:
        yield Idea("bounty", 10, f"The leader is {measures['leader_advantage']:.0%} ahead.")
    if measures["alliance_concentration"] > 0.5:
        yield Idea("melee_weight", 10, "Allies take most of the points.")
    if measures["repetition"] >= 0.5:
        yield Idea("core_size", 800, f"{measures['repetition']:.0%} of warriors are repeats.")


async def judge(link: Link, random: Random) -> None:
    proposal = await link.call("get_proposal")
    forecast = proposal.get("forecast") or {}
    effects = forecast.get("seats", {}).values()
    # One that no longer assembles can be rewritten in the turn of notice.
    shifts = [effect["after"] - effect["before"] for effect in effects if effect["assembles"]]
    broken = len(effects) - len(shifts)
    ties, harm = forecast.get("tie_rate_after", 0), -min(shifts, default=0)
    playable = ties <= max(MOST_TIES, forecast.get("tie_rate_before", 0))
    fair = harm <= MOST_HARM and not (broken == 1 and len(effects) > 2)
    legal = broken > 0 or max(map(abs, shifts), default=0) >= LEAST_EFFECT
    if not playable:
        reason = f"Rule 6: in the forecast {ties:.0%} of rounds are ties."
    elif not fair:
        blow = f"costs one player {harm:.0f} points" if harm > MOST_HARM else "outlaws one warrior"
        reason = f"Rule 5: in the forecast it {blow} and spares the others."
    elif not legal:
        reason = "Rule 8: the forecast shows no effect, so it answers nothing."
    else:
        reason = f"Rules 5 and 6 hold: {ties:.0%} ties in the forecast, and nobody is singled out."
    verdict = {"legal": legal, "fair": fair, "playable": playable}
    await link.call(
        "judge_proposal",
        proposal_id=proposal["proposal_id"],
        approve=all(verdict.values()),
        reason=reason,
        **verdict,
    )


async def evolve(link: Link, random: Random) -> None:
    review = await link.call("get_season_review")
    means, rules = review["mean_telemetry"], review["rules"]
    ideas = []
    if (ties := means["tie_rate"]) > 0.2:
        cheaper = round(max(rules["tie_value"] - 0.2, 0), 1)
        ideas.append(Idea("tie_value", cheaper, f"{ties:.0%} of the season's rounds were ties."))
    if (lead := means["leader_advantage"]) > 0.05:
        reason = f"The leader was {lead:.0%} ahead on average."
        ideas.append(Idea("bounty", rules["bounty"] + 5, reason))
    if (repeats := means["repetition"]) > 0.3:
        core = 8192 if rules["core_size"] == 8000 else 8000
        ideas.append(Idea("core_size", core, f"{repeats:.0%} of warriors were repeats."))
    await _propose_one(link, "propose_permanent_change", ideas)


async def _propose_one(link: Link, tool: str, ideas: list[Idea], **more: int) -> None:
    """The first that the server's bounds and calendar allow."""
    reason = "The measures call for nothing new."
    for idea in ideas:
        try:
            await link.call(tool, **idea._asdict(), **more)
            return
        except ToolError as refusal:
            reason = f"No change fits ({refusal.code.replace('_', ' ')})."
    await link.call("propose_nothing", reason=reason)


def _commonest(turn: Json) -> tuple[str, int]:
    return Counter(turn["styles"].values()).most_common(1)[0]
