"""A contender's dealings with its rivals: chat, trades, alliances and what they buy."""

from typing import Annotated

from pydantic import Field

import corewars

from ...gate import diplomacy as shown
from ...gate import mistakes
from ...runner.lane import Leash
from ...seasons import bargaining
from ...seasons.diplomacy import NOTHING, Goods, OfferMade, Policy, Price, Said, Sparred, Sparring
from ...seasons.state import Season
from ...views.diplomacy import (
    DiplomacyView,
    MessageView,
    OfferView,
    PolicyView,
    SourceView,
    SparringView,
)
from ..arguments import Arguments, Id, Name, Number, Page, Text
from ..registry import Call, operation
from ..warriors import check_size
from .council import Reason
from .seat import CONTENDERS, act, look

MAX_MESSAGE = 200
SPARRING_ROUNDS = 50


class Say(Arguments):
    text: Annotated[Reason, Field(max_length=MAX_MESSAGE)]


class GetDiplomacy(Page):
    limit: Annotated[int, Field(ge=1, le=200), Number] = 6


class ProposeAlliance(Arguments):
    to: Name = Field(description="A rival.")


class ProposeTrade(ProposeAlliance):
    give: Goods = NOTHING
    want: Goods = NOTHING


class AnswerOffer(Arguments):
    offer_id: Id
    accept: bool = Field(description="False rejects it, or withdraws an offer of your own.")


class SetPolicy(Arguments):
    accept_alliances: bool = False
    accept_trades: Price | None = Field(default=None, description="Default: accept none.")
    only_from: Annotated[list[Name], Field(max_length=8)] | None = Field(
        default=None, description="Accept only from these rivals. Default: from any."
    )
    reject_others: bool = Field(default=False, description="Otherwise they wait for your answer.")


class ReadSource(Arguments):
    rival: Name


class Spar(ReadSource):
    source: Text = Field(description="Your Redcode. This does not submit it.")


@operation("POST /api/me/season/chat", CONTENDERS)
async def say(call: Call, args: Say) -> MessageView:
    """Write one line in the season's public chat, up to five times a turn. Talk binds nobody."""
    season, _, (said,) = await act(call, lambda now, me: bargaining.say(now, me.name, args.text))
    assert isinstance(said, Said)
    chat = season.diplomacy.chat
    return shown.message(len(chat) - chat[::-1].index(said), said)


@operation("GET /api/me/season/diplomacy", CONTENDERS)
async def get_diplomacy(call: Call, args: GetDiplomacy) -> DiplomacyView:
    """The chat (which limit and before_id page), offers by and to you, alliances, and the
    sparring, source and length that you hold."""
    season, seat = await look(call)
    return shown.dealings(season, seat.name, limit=args.limit, before_id=args.before_id)


@operation("POST /api/me/season/trades", CONTENDERS)
async def propose_trade(call: Call, args: ProposeTrade) -> OfferView:
    """Publicly offer a rival a trade, such as give={"length": 5}, want={"sparring": 2}. If it
    accepts by the end of the next turn, the server hands over both sides at once."""
    return await _propose(call, args.to, (args.give, args.want))


@operation("POST /api/me/season/alliances", CONTENDERS)
async def propose_alliance(call: Call, args: ProposeAlliance) -> OfferView:
    """Publicly offer a rival an alliance for three turns. Allies use each other's sparring rights,
    and in the melee count as one survivor and split its points; their own match still counts.
    Either may break it in secret with submit_turn. There are none in the last three turns."""
    return await _propose(call, args.to, None)


@operation("POST /api/me/season/offers/{offer_id}/answer", CONTENDERS)
async def answer_offer(call: Call, args: AnswerOffer) -> OfferView:
    """Accept or reject a trade or an alliance that get_diplomacy lists. Accepting settles it."""
    season, _, _ = await act(
        call, lambda now, me: bargaining.answer(now, me.name, args.offer_id, accept=args.accept)
    )
    return shown.offer(season, args.offer_id)


@operation("POST /api/me/season/policy", CONTENDERS)
async def set_policy(call: Call, args: SetPolicy) -> PolicyView:
    """Have the server answer future offers for you at once. The policy is public and replaces your
    last; with no arguments it answers nothing. It judges each offer alone, with no running
    total."""
    policy = Policy.model_validate(args, from_attributes=True)
    season, seat, _ = await act(call, lambda now, me: bargaining.set_policy(now, me.name, policy))
    return PolicyView(policy=season.diplomacy.policies[seat.name])


@operation("GET /api/me/season/sources/{rival}", CONTENDERS)
async def read_source(call: Call, args: ReadSource) -> SourceView:
    """The source that you last bought from a rival, from the server's own record."""
    season, seat = await look(call)
    rival = bargaining.rival_named(season, seat.name, args.rival)
    return shown.bought_source(season, seat.name, rival)


@operation("POST /api/me/season/sparring", CONTENDERS)
async def spar(call: Call, args: Spar) -> SparringView:
    """Spend one sparring right, yours or your ally's: play a source for 50 rounds against the last
    warrior that a rival fought with, under the coming turn's rules, and learn why you lose.
    Others see only that you sparred."""
    check_size(args.source)
    season, seat = await look(call)
    rival = bargaining.rival_named(season, seat.name, args.rival)
    # Play first and pay after, so that a source that does not assemble costs nothing.
    entitled = rival in bargaining.sparring_left(season, seat.name)
    result = await _play(call, season, seat.name, rival, args.source) if entitled else None
    season, _, (sparred,) = await act(
        call, lambda now, me: bargaining.spar(now, me.name, rival, result)
    )
    assert isinstance(sparred, Sparred) and sparred.result
    left = bargaining.sparring_left(season, seat.name).get(rival, 0)
    return SparringView(**dict(sparred.result), rival=rival, uses_left=left)


async def _propose(call: Call, to: str, trade: tuple[Goods, Goods] | None) -> OfferView:
    season, _, (made, *_) = await act(
        call, lambda now, me: bargaining.propose(now, me.name, to, trade)
    )
    assert isinstance(made, OfferMade)
    return shown.offer(season, made.offer.offer_id)


async def _play(call: Call, season: Season, seat: str, rival: str, source: str) -> Sparring:
    turn = min(bargaining.coming_turn(season), season.setup.turns)
    theirs = bargaining.last_warrior(season, rival)
    terms, allowed = season.terms_in(turn), season.allowance(seat, turn)
    # The rival's warrior was written for earlier rules, so this turn's length and bans spare it.
    # Its allowance makes the room: its own length is a secret.
    room = max(allowed, season.allowance(rival, theirs.turn))
    ring = terms.rules_with_room(room).replace(banned_opcodes=(), banned_modes=())

    def play(leash: Leash) -> corewars.Explanation:
        try:
            corewars.assemble(source, terms.rules_with_room(allowed).replace(max_length=allowed))
            own = corewars.assemble(source, ring)
        except corewars.AssemblyError as error:
            lead = f"the source does not assemble under the rules of turn {turn}"
            raise mistakes.refusal(call.gate, error, lead) from None
        other = corewars.assemble(theirs.code, ring)
        return corewars.explain(own, other, rounds=SPARRING_ROUNDS, progress=leash)

    result = await call.arena.experiment(call.caller, play)
    return shown.sparring(result, rival_turn=theirs.turn, rules_turn=turn)
