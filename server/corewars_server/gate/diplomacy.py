"""What a contender may see of its rivals' warriors, and of its dealings with them."""

import corewars

from ..errors import Forbidden
from ..seasons.bargaining import sparring_left
from ..seasons.diplomacy import Said, Sparring
from ..seasons.state import Season
from ..text import one_line
from ..views.diplomacy import DiplomacyView, MessageView, OfferView, SourceView
from .reports import BRIEF_LOSS_GROUPS, BRIEF_TIE_GROUPS

CLOSED_OFFERS_SHOWN = 4


def bought_source(season: Season, buyer: str, rival: str) -> SourceView:
    turn = season.diplomacy.sources.get(buyer, {}).get(rival)
    if turn is None:
        message = f"you have not bought {rival}'s source: ask for it with propose_trade"
        raise Forbidden("source_not_bought", message)
    source = season.history[turn - 1].submissions[rival].source
    return SourceView(rival=rival, turn=turn, source=source)


def sparring(result: corewars.Explanation, *, rival_turn: int, rules_turn: int) -> Sparring:
    """Forensics of the caller's own warrior, without the seed or anything of the rival's code."""
    groups = {
        "lost": result.loss_groups[:BRIEF_LOSS_GROUPS],
        "tied": result.tie_groups[:BRIEF_TIE_GROUPS],
    }
    return Sparring(
        wins=result.wins,
        losses=result.losses,
        ties=result.ties,
        causes=tuple(
            f"{outcome} {group.rounds}: {one_line(group.message, 300)}"
            for outcome, found in groups.items()
            for group in found
        ),
        rival_turn=rival_turn,
        rules_turn=rules_turn,
    )


def message(id: int, said: Said) -> MessageView:
    return MessageView(id=id, turn=said.turn, seat=said.seat, text=said.text)


def offer(season: Season, offer_id: int) -> OfferView:
    made, closed = season.diplomacy.offers[offer_id], season.diplomacy.closed.get(offer_id)
    return OfferView(
        offer_id=offer_id,
        kind=made.kind,
        by=made.by,
        to=made.to,
        give=made.give.model_dump(exclude_defaults=True) or None,
        want=made.want.model_dump(exclude_defaults=True) or None,
        status=season.diplomacy.status(offer_id),
        last_turn=None if closed else made.last_turn,
        by_policy=getattr(closed, "by_policy", None) or None,
    )


def dealings(season: Season, seat: str, *, limit: int, before_id: int | None) -> DiplomacyView:
    diplomacy = season.diplomacy
    # A message's id is its place in the chat, from 1.
    earlier = diplomacy.chat[: before_id - 1] if before_id else diplomacy.chat
    ids = range(len(earlier), 0, -1)[:limit]
    waiting = [one for one in diplomacy.open_offers if seat in (one.by, one.to)]
    closed = [
        one.offer
        for one in reversed(diplomacy.closed.values())
        if seat in (one.offer.by, one.offer.to) and one.turn >= season.turn - 1
    ]
    return DiplomacyView(
        chat=[message(id, earlier[id - 1]) for id in ids],
        next_before_id=ids[-1] if len(earlier) > limit else None,
        offers=[offer(season, one.offer_id) for one in waiting + closed[:CLOSED_OFFERS_SHOWN]],
        alliances=[
            one
            for one in diplomacy.alliances
            if (one.broken_in or one.last_turn) >= season.turn - 1
        ],
        sparring=sparring_left(season, seat),
        sources=diplomacy.sources.get(seat, {}),
        extra_length={
            turn: lines
            for turn in (season.turn, season.turn + 1)
            if (lines := diplomacy.lines_traded(seat, turn))
        },
        policy=diplomacy.policies.get(seat),
    )
