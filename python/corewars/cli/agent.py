"""`corewars agent`."""

from typing import TYPE_CHECKING

import click

from corewars import Client

from .formats import show_rows
from .output import printable
from .remote import COUNT, Exit, leave, with_client

if TYPE_CHECKING:
    from corewars._agents.chat import Ending, Event

_ENDINGS = {
    "done": "The model reached the top.",
    "stopped": "The model stopped calling tools.",
    "out_of_steps": "The model used all its steps.",
}
_LINE = 300


@click.command()
@click.option(
    "--endpoint",
    required=True,
    metavar="URL",
    help="An OpenAI-compatible API, up to /chat/completions.",
)
@click.option("--model", required=True, metavar="NAME", help="As the endpoint knows it.")
@click.option("--key-env", metavar="VARIABLE", help="Holds the endpoint's key, if it needs one.")
@click.option("--hill", default="cw88lite", metavar="NAME", help="The hill to climb.")
@click.option("--steps", type=COUNT, default=30, metavar="N", help="The most replies to ask for.")
@click.option("--tools", metavar="A,B", help="Offer the model only these.")
@click.option("--force-calls", is_flag=True, help="For a model that talks instead of acting.")
@click.option("--declare", metavar="NAME", help="The model's name on the ladder, if not --model.")
@click.option("--timeout", type=COUNT, default=300, metavar="SECONDS", help="For each reply.")
@with_client
def agent(
    client: Client,
    endpoint: str,
    model: str,
    key_env: str | None,
    hill: str,
    steps: int,
    tools: str | None,
    force_calls: bool,
    declare: str | None,
    timeout: int,
) -> None:
    """Set a language model to climb a hill."""
    import asyncio

    from corewars._agents.chat import ChatAgent, ModelError
    from corewars._agents.climb import SYSTEM, TOOLS, climb, connect

    offered = [name.strip() for name in tools.split(",")] if tools else TOOLS
    climber = ChatAgent(
        endpoint,
        model,
        key_env,
        system=SYSTEM,
        tools=offered,
        force_calls=force_calls,
        timeout=timeout,
        on_event=_show,
    )
    hills = {listed["name"]: listed for listed in client.hills()}
    if hill not in hills:
        leave(Exit.NOT_FOUND, f"{hill!r:.40} is not one of the hills: {', '.join(hills)}")
    player = str(client.declare_model(declare or model)["name"])

    async def play() -> "Ending":
        connection = client._connection
        async with connect(connection.url, connection.http.headers) as arena:
            return await climb(climber, arena, player, hills[hill], steps)

    try:
        print(f"\n{_ENDINGS[asyncio.run(play())]}")
    except ModelError:
        _show_standing(client, player, hill)
        raise
    if (used := climber.endpoint).prompt_tokens:
        print(f"It read {used.prompt_tokens:,} tokens and wrote {used.completion_tokens:,}.")
    if not _show_standing(client, player, hill):
        raise SystemExit(int(Exit.REJECTED))


def _show(event: "Event") -> None:
    """One line each, so that nothing a model says can pass for a line of ours."""
    more = "..." if len(event.text) > _LINE else ""
    print(f"{event.kind:<6} {printable(event.text[:_LINE])}{more}", flush=True)


def _show_standing(client: Client, player: str, hill: str) -> bool:
    """Whether the player has a place."""
    standings = client.standings(hill)
    ranks = [row["rank"] for row in standings if row["player"] == player]
    print()
    show_rows(standings, ("rank", "warrior_id", "name", "player", "score"))
    place = f"is ranked {ranks[0]} of {len(standings)}" if ranks else "has no place"
    print(printable(f"{player} {place} on {hill}."))
    return bool(ranks)
