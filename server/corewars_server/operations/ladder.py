"""Ratings. They follow from who won, which is public at every level of visibility."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from sqlmodel import Session

from ..errors import Invalid, NotFound
from ..settings import DEFAULT_RULESET, DUEL_LADDER
from ..store import ladder, players
from ..store.lookup import by_id, by_name
from ..store.tables import Board, Bot, Rating, RatingChange, Ruleset, Warrior
from ..text import quoted
from ..views.stored import optional
from .arguments import Name, Page
from .registry import ANYONE, Call, operation

PROVISIONAL_UNDER = 20


class GetLadder(Page):
    ruleset: Name = DEFAULT_RULESET
    board: Board | None = Field(
        default=None, description="Just this list. Default: warriors (or bots) and players."
    )


class GetRating(Page):
    ruleset: Name = DEFAULT_RULESET
    board: Board
    subject: Name = Field(description="A warrior's or bot's id, or a player's or model's name.")
    versus: Name | None = Field(default=None, description="Another subject on the same board.")


class Rated(BaseModel):
    name: str
    warrior_id: int | None = optional("Of a warrior.")
    bot_id: int | None = optional("Of a bot.")
    version: int | None = optional("Of a hosted bot.")
    player: str | None = optional("A warrior's or bot's owner.")


class RatingView(Rated):
    rank: int
    rating: float = Field(description="mu - 3 * sigma.")
    mu: float = Field(description="Estimated skill.")
    sigma: float = Field(description="How uncertain that is.")
    games: int
    provisional: bool = Field(description=f"Under {PROVISIONAL_UNDER} games.")


class Ladder(BaseModel):
    ruleset: str
    warriors: list[RatingView] | None = optional("Best first.")
    bots: list[RatingView] | None = optional("Best first; on the ladder duel.")
    players: list[RatingView] | None = optional("Best first.")
    models: list[RatingView] | None = optional("Best first; only with board=models.")
    next_before_ids: dict[str, int] = Field(description="For each list that has another page.")


class GameView(BaseModel):
    match_id: int | None = optional("On a ruleset's ladder.")
    duel_id: int | None = optional("On the ladder duel.")
    at: datetime
    opponent: str
    result: Literal["win", "draw", "loss"]
    rating: float = Field(description="After this game, as are mu and sigma.")
    mu: float
    sigma: float


class HeadToHead(BaseModel):
    opponent: Rated
    wins: int
    draws: int
    losses: int
    provisional: bool = Field(description=f"Under {PROVISIONAL_UNDER} games.")


class RatingHistory(RatingView):
    ruleset: str
    head_to_head: HeadToHead | None = optional("With versus.")
    history: list[GameView] = Field(description="Newest first; with versus, only those games.")
    next_before_id: int | None


@operation("GET /api/ladder/{ruleset}", ANYONE)
async def get_ladder(call: Call, args: GetLadder) -> Ladder:
    """Get a ruleset's warriors and players by rating, best first, or with board=models its
    leaderboard by model. Hill matches between different players are rated; challenges never are.
    A rating is provisional under 20 games. The ruleset "duel" gives the bots of live duels."""

    def load(session: Session) -> Ladder:
        ruleset = _ruleset(session, args.ruleset, args.board)
        below = _cursor(session, ruleset, args)
        only = below.board if below else args.board
        view = Ladder(ruleset=_name(ruleset), next_before_ids={})
        first_rank = ladder.rank(session, below) + 1 if below else 1
        for board in [only] if only else [Board.WARRIORS if ruleset else Board.BOTS, Board.PLAYERS]:
            rows = ladder.best(session, ruleset, board, args.limit + 1, below)
            ranked = enumerate(rows[: args.limit], start=first_rank)
            setattr(view, board, [_rating(call, row, rank) for rank, row in ranked])
            if cursor := args.next_before_id(rows):
                view.next_before_ids[board.value] = cursor
        return view

    return await call.arena.read(load)


@operation("GET /api/ladder/{ruleset}/{board}", ANYONE)
async def get_rating(call: Call, args: GetRating) -> RatingHistory:
    """Get one warrior's, player's or model's rank and rating, and its history game by game,
    newest first. With versus, get the head-to-head record against that opponent."""

    def load(session: Session) -> RatingHistory:
        ruleset = _ruleset(session, args.ruleset, args.board)
        rating = _find(session, ruleset, args.board, args.subject)
        rival = _find(session, ruleset, args.board, args.versus) if args.versus else None
        if rival is rating:
            raise Invalid("invalid_arguments", "versus must differ from subject")
        games = ladder.history(session, rating, rival, args.limit + 1, args.before_id)
        return RatingHistory(
            **dict(_rating(call, rating, ladder.rank(session, rating))),
            ruleset=_name(ruleset),
            head_to_head=_head_to_head(call, session, rating, rival) if rival else None,
            history=[_game(call, game) for game in games[: args.limit]],
            next_before_id=args.next_before_id(games),
        )

    return await call.arena.read(load)


def _ruleset(session: Session, name: str, board: Board | None) -> Ruleset | None:
    if name.lower() != DUEL_LADDER:
        return by_name(session, Ruleset, name)
    if board is Board.WARRIORS:
        raise Invalid("invalid_arguments", "board: duels rate bots, not warriors: ask for bots")
    return None


def _name(ruleset: Ruleset | None) -> str:
    return ruleset.name if ruleset else DUEL_LADDER


def _cursor(session: Session, ruleset: Ruleset | None, args: GetLadder) -> Rating | None:
    if args.before_id is None:
        return None
    row = session.get(Rating, args.before_id)
    if row is None or row.ruleset_id != ladder.key(ruleset) or args.board not in (None, row.board):
        raise Invalid("invalid_arguments", "before_id must come from this list's next_before_ids")
    return row


def _find(session: Session, ruleset: Ruleset | None, board: Board, text: str) -> Rating:
    noun = board.removesuffix("s")
    if board is Board.PLAYERS:
        subject = players.get(session, text).name
    elif board is Board.MODELS:
        subject = players.model_name(text)
    elif text.isascii() and text.isdigit() and int(text) < 2**31:
        subject = str(by_id(session, Bot if board is Board.BOTS else Warrior, int(text)).id)
    else:
        message = f"{quoted(text)} is not a {noun}'s id: a name needs the board players or models"
        raise Invalid("invalid_arguments", message)
    if rating := ladder.find(session, ruleset, board, subject):
        return rating
    message = f"{noun} {quoted(subject)} has no rated game in {_name(ruleset)}"
    raise NotFound("not_rated", message)


def _rated(call: Call, rating: Rating) -> Rated:
    if bot := rating.bot:
        return Rated(
            name=bot.name, bot_id=bot.id, version=bot.version or None, player=bot.player.name
        )
    if rating.warrior is None:
        return Rated(name=rating.subject)
    warrior = call.gate.ref(rating.warrior)
    return Rated(name=warrior.name, warrior_id=warrior.id, player=warrior.player)


def _figures(row: Rating | RatingChange) -> dict[str, Any]:
    figures = {"rating": row.skill.rating, "mu": row.mu, "sigma": row.sigma}
    return {name: round(value, 2) for name, value in figures.items()}


def _rating(call: Call, row: Rating, rank: int) -> RatingView:
    return RatingView(
        **dict(_rated(call, row)),
        **_figures(row),
        rank=rank,
        games=row.games,
        provisional=row.games < PROVISIONAL_UNDER,
    )


def _game(call: Call, game: RatingChange) -> GameView:
    return GameView(
        match_id=game.match_id,
        duel_id=game.duel_id,
        at=game.created_at.replace(microsecond=0),
        opponent=_rated(call, game.opponent).name,
        result="win" if game.lead > 0 else "loss" if game.lead < 0 else "draw",
        **_figures(game),
    )


def _head_to_head(call: Call, session: Session, rating: Rating, rival: Rating) -> HeadToHead:
    wins, draws, losses = ladder.head_to_head(session, rating.id, rival.id)
    return HeadToHead(
        opponent=_rated(call, rival),
        wins=wins,
        draws=draws,
        losses=losses,
        provisional=wins + draws + losses < PROVISIONAL_UNDER,
    )
