"""`corewars challenge`, `match` and `matches`."""

import click

from corewars import Client
from corewars.replies import MatchBrief, StoredMatch

from .formats import Output, show_rows
from .options import parse_rounds
from .output import printable
from .remote import ID, Exit, leave, with_client, with_output


@click.command()
@click.argument("warrior_id", type=ID)
@click.argument("opponent_ids", type=ID, nargs=-1, required=True)
@click.option("--rounds", metavar="N|all", help="By default, as on the ruleset's hill.")
@click.option("--seed", type=int, help="Only against a warrior whose source you may read.")
@click.option("--wait/--no-wait", default=True, help="For the result.")
@with_client
@with_output(StoredMatch)
def challenge(
    client: Client,
    output: Output,
    warrior_id: int,
    opponent_ids: tuple[int, ...],
    rounds: str | None,
    seed: int | None,
    wait: bool,
) -> None:
    """Play one of your warriors against any other on an arena, or in a melee against several."""
    count = None if rounds is None else parse_rounds(rounds)
    _show(client.challenge(warrior_id, *opponent_ids, rounds=count, seed=seed, wait=wait), output)


@click.command()
@click.argument("match_id", type=ID)
@click.option("--wait", is_flag=True, help="Until it has ended.")
@with_client
@with_output(StoredMatch)
def match(client: Client, output: Output, match_id: int, wait: bool) -> None:
    """Show a match on an arena, and how its rounds were lost."""
    _show(client.match(match_id, wait=wait, detail=not output.is_report), output)


@click.command()
@click.option("--of", metavar="PLAYER", help="Only this player's.")
@click.option("--warrior", "warrior_id", type=ID, help="Only this warrior's.")
@click.option("--hill", metavar="NAME", help="Only those of this hill's entries.")
@click.option("--mine", is_flag=True, help="Only yours, with those that have not ended.")
@with_client
@with_output(MatchBrief, rows=True, default_limit=20)
def matches(
    client: Client,
    output: Output,
    of: str | None,
    warrior_id: int | None,
    hill: str | None,
    mine: bool,
) -> None:
    """List an arena's finished matches, newest first."""
    if mine + sum(one is not None for one in (of, warrior_id, hill)) > 1:
        raise click.UsageError("give at most one of --of, --warrior, --hill and --mine")
    if mine:
        output.rows(client.my_matches(output.limit))
    else:
        output.rows(client.matches(output.limit, player=of, warrior_id=warrior_id, hill=hill))


def _show(match: StoredMatch, output: Output) -> None:
    if output.is_report and "wins" in match:
        output.record(match, omit=["warriors", "wins", "scores", "forensics", "engine_version"])
        print()
        sides = zip(match["warriors"], match["wins"], match["scores"], strict=True)
        rows = [{**warrior, "wins": wins, "score": score} for warrior, wins, score in sides]
        show_rows(rows, ("id", "name", "player", "wins", "score"))
        _show_losses(match)
    else:
        output.record(match)
    if match["status"] == "error":
        leave(Exit.REFUSED, f"the match failed: {match.get('error')}")


def _show_losses(match: StoredMatch) -> None:
    for warrior, forensics in zip(match["warriors"], match.get("forensics", ()), strict=False):
        if not isinstance(forensics, str) and forensics["losses"]:
            print(f"\nHow {printable(warrior['name'])} lost:")
            show_rows(forensics["losses"], ("rounds", "example_round", "line", "cause"))
