"""A season in short, as `corewars season` prints it."""

from typing import Any

from corewars import Client

from .formats import Record, show_rows
from .options import Format
from .output import printable, show_json


def page(url: str, season_id: int) -> str:
    return f"{url.rstrip('/').removesuffix('/mcp')}/seasons/{season_id}"


def summarise(client: Client, season_id: int) -> dict[str, Any]:
    season: Record = client.season(season_id)
    players = [seat for seat in season["seats"] if seat["role"] == "contender"]
    standings = [
        {
            "rank": 1 + sum(other["score"] > seat["score"] for other in players),
            "name": seat["name"],
            "score": seat["score"],
            "timeouts": sum(seat["name"] in turn["timeouts"] for turn in season["history"]),
            **{key: seat.get(key) for key in ("bias", "scripted", "model")},
        }
        for seat in sorted(players, key=lambda seat: -seat["score"])
    ]
    return {
        **{key: season[key] for key in ("season_id", "name", "generation", "phase")},
        "turns": sum(bool(turn["scores"]) for turn in season["history"]),
        "standings": standings,
        "rule_changes": _changes(season, "approved"),
        "rejected_changes": _changes(season, "rejected"),
        "scripted_council": [
            s["name"] for s in season["seats"] if s["scripted"] and s not in players
        ],
        "dashboard": page(client._connection.url, season_id),
    }


def _changes(season: Record, status: str) -> list[Record]:
    return [
        {
            **{key: proposal["change"][key] for key in ("kind", "value")},
            **{key: proposal[key] for key in ("first_turn", "last_turn", "reason")},
            "verdict": proposal["verdict"]["reason"],
        }
        for proposal in season["proposals"]
        if proposal["status"] == status
    ]


def report(summary: Record, output: Format) -> None:
    if output == "json":
        return show_json(summary)
    heading = "Season {season_id}, {name}: generation {generation}, {phase}, turns played: {turns}"
    print(printable(heading.format_map(summary)), end="\n\n")
    standings = [
        row | {"name": row["name"] + " (scripted)" * row["scripted"]}
        for row in summary["standings"]
    ]
    show_rows(standings, ("rank", "name", "bias", "score", "timeouts"))
    if changes := summary["rule_changes"]:
        print()
        show_rows([_readable(change) for change in changes], ("turns", "change", "reason"))
    print(f"\nRule changes: {len(changes)} approved, {len(summary['rejected_changes'])} rejected")
    if council := summary["scripted_council"]:
        print(printable(f"Scripted in the council: {', '.join(council)}"))
    first = f"run `{summary['serve']}` and open" if "serve" in summary else "open"
    print(printable(f"To see it in the dashboard, {first} {summary['dashboard']}"))


def _readable(change: Record) -> Record:
    first, last = change["first_turn"], change["last_turn"]
    turns = "permanent" if first is None else str(first) if first == last else f"{first}-{last}"
    return {**change, "turns": turns, "change": f"{change['kind']} {change['value']}"}
