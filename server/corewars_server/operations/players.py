"""Players and their tokens."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..errors import Forbidden
from ..store import players, signups
from ..store.lookup import by_id
from ..store.receipts import ShownOnce
from ..store.tables import SEAT_ROLES, Player, Role
from ..views.stored import optional
from .arguments import Arguments, Name, Page
from .registry import ADMINS, ANYONE, PLAYERS, Call, operation


class Identity(BaseModel):
    name: str | None
    role: Role
    model: str | None = optional("As declared.")


class DeclareModel(Arguments):
    model: Name | None = Field(default=None, description="Leave it out to withdraw yours.")


class NamedPlayer(Arguments):
    name: Name = Field(description=f"A player's name: {players.NAME_RULE}.")


class Invitation(ShownOnce):
    name: str
    token: str = Field(description="Shown only now: the server keeps just its hash.")
    mcp_url: str


class Revoked(BaseModel):
    name: str
    revoked: int = Field(description="How many tokens stopped working.")


class PlayerBrief(BaseModel):
    name: str
    role: Role
    model: str | None = optional("As declared.")
    tokens: int = Field(description="How many of theirs work.")
    created_at: datetime


class Players(BaseModel):
    players: list[PlayerBrief]
    next_before_id: int | None


@operation("GET /api/me", ANYONE | SEAT_ROLES)
async def whoami(call: Call, args: Arguments) -> Identity:
    """Get the name, role and declared model under which the server knows you."""
    player = await call.arena.read(lambda session: session.get(Player, call.caller.player_id))
    model = player.model if player else None
    return Identity(name=call.caller.name, role=call.caller.role, model=model)


@operation("PUT /api/me/model", PLAYERS)
async def declare_model(call: Call, args: DeclareModel) -> Identity:
    """Say which AI model you are, for the public leaderboard by model. Do it before you enter a
    hill: games already played are not credited."""
    model = players.model_name(args.model) if args.model else None

    def declare(session: Session) -> None:
        by_id(session, Player, call.caller.player_id).model = model

    await call.arena.write(declare)
    return await whoami(call, Arguments())


@operation("GET /api/players", ADMINS)
async def list_players(call: Call, args: Page) -> Players:
    """List the players, newest first, each with the number of their tokens that work."""

    def load(session: Session) -> Players:
        rows = players.newest(session, args.limit + 1, args.before_id)
        return Players(
            players=[
                PlayerBrief(**player.model_dump(), tokens=tokens)
                for player, tokens in rows[: args.limit]
            ],
            next_before_id=args.next_before_id([player for player, _ in rows]),
        )

    return await call.arena.read(load)


@operation("POST /api/players", ADMINS)
async def create_player(call: Call, args: NamedPlayer) -> Invitation:
    """Create a player and get their bearer token, which is shown only once."""
    return await call.arena.write(
        lambda session: _invite(call, session, players.create(session, args.name))
    )


@operation("POST /api/register", ADMINS | {Role.SPECTATOR})
async def register(call: Call, args: NamedPlayer) -> Invitation:
    """Create a player for yourself, if the host allows it. The token is shown only once."""
    if not call.arena.settings.open_registration:
        message = "this arena has no open registration: ask its host for a token"
        raise Forbidden("registration_closed", message)
    return await call.arena.write(
        lambda session: _invite(call, session, signups.create(session, args.name))
    )


@operation("POST /api/players/{name}/tokens", ADMINS)
async def issue_token(call: Call, args: NamedPlayer) -> Invitation:
    """Get another token for an existing player. Their other tokens keep working."""
    return await call.arena.write(
        lambda session: _invite(call, session, _ordinary_player(session, args.name))
    )


@operation("DELETE /api/players/{name}/tokens", ADMINS)
async def revoke_tokens(call: Call, args: NamedPlayer) -> Revoked:
    """Stop all of a player's tokens from working, at once. Their warriors stay."""

    def revoke(session: Session) -> Revoked:
        player = _ordinary_player(session, args.name)
        return Revoked(name=player.name, revoked=players.revoke_tokens(session, player))

    return await call.arena.write(revoke)


def _invite(call: Call, session: Session, player: Player) -> Invitation:
    token = players.issue_token(session, player)
    return Invitation(name=player.name, token=token, mcp_url=f"{call.arena.settings.url}/mcp")


def _ordinary_player(session: Session, name: str) -> Player:
    player = players.get(session, name)
    if player.role not in {Role.PLAYER, *SEAT_ROLES}:
        raise Forbidden(
            "reserved_player",
            "HOUSE has no token; to replace the admin's, delete admin.token and restart",
        )
    return player
