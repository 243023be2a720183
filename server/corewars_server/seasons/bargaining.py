"""A contender's diplomatic commands: each gives the events to append, or refuses.

No decision here reads a sealed submission, so no answer can tell anything about one.
"""

from ..errors import Conflict, Forbidden, Invalid, NotFound
from .diplomacy import (
    ALLIANCE_TURNS,
    LONE_TURNS,
    MAX_LINES_MOVED,
    NOTHING,
    Alliance,
    AllianceFormed,
    Goods,
    Offer,
    OfferMade,
    OfferRejected,
    OfferWithdrawn,
    Policy,
    PolicySet,
    Said,
    Sparred,
    Sparring,
    TradeSettled,
)
from .events import Event, Part, Phase, Submitted
from .state import Season

# For each seat and turn, which bounds the log.
MAX_MESSAGES = 5
MAX_OFFERS = 7
MAX_POLICIES = 3


def say(season: Season, seat: str, text: str) -> list[Event]:
    event = Said(turn=season.turn, seat=seat, text=text)
    _ration(season, seat, event, MAX_MESSAGES, "messages")
    return [event]


def set_policy(season: Season, seat: str, policy: Policy) -> list[Event]:
    if policy.only_from is not None:
        rivals = dict.fromkeys(rival_named(season, seat, name) for name in policy.only_from)
        policy = policy.model_copy(update={"only_from": tuple(rivals)})
    event = PolicySet(turn=season.turn, seat=seat, policy=policy)
    _ration(season, seat, event, MAX_POLICIES, "changes of policy")
    return [event]


def propose(season: Season, seat: str, to: str, trade: tuple[Goods, Goods] | None) -> list[Event]:
    """Offer a trade, as what is given and what is wanted, or else an alliance."""
    _require_play(season)
    if trade == (NOTHING, NOTHING):
        raise Invalid("empty_trade", "a trade must give or want sparring, source or length")
    give, want = trade or (NOTHING, NOTHING)
    offer = Offer(
        offer_id=len(season.diplomacy.offers) + 1,
        kind="trade" if trade else "alliance",
        by=seat,
        to=rival_named(season, seat, to),
        give=give,
        want=want,
        # A rival who is woken earlier in the turn still gets to see it.
        last_turn=min(season.turn + 1, season.setup.turns),
    )
    for other in season.diplomacy.open_offers:
        if offer.model_copy(update={"offer_id": other.offer_id}) == other:
            message = f"you have already made this offer: it is offer {other.offer_id}"
            raise Conflict("offer_exists", message, offer_id=other.offer_id)
    made = OfferMade(turn=season.turn, offer=offer)
    _ration(season, seat, made, MAX_OFFERS, "offers")
    # An offer that could not be settled now is refused now.
    settled = _settlement(season, offer, by_policy=True)
    match season.diplomacy.policies.get(offer.to, Policy()).answer(offer):
        case None:
            return [made]
        case True:
            return [made, settled]
        case False:
            return [made, OfferRejected(turn=season.turn, offer=offer, by_policy=True)]


def answer(season: Season, seat: str, offer_id: int, *, accept: bool) -> list[Event]:
    """Giving the same answer again changes nothing."""
    diplomacy = season.diplomacy
    if (offer := diplomacy.offers.get(offer_id)) is None:
        raise NotFound("offer_not_found", f"there is no offer {offer_id}")
    if seat != offer.to and (accept or seat != offer.by):
        raise Forbidden("not_your_offer", f"offer {offer_id} is for {offer.to} to answer")
    asked = "accepted" if accept else "rejected" if seat == offer.to else "withdrawn"
    if (status := diplomacy.status(offer_id)) == asked:
        return []
    if status != "open":
        raise Conflict("offer_closed", f"offer {offer_id} is closed: {status}", offer_status=status)
    _require_play(season)
    if accept:
        return [_settlement(season, offer, by_policy=False)]
    if seat == offer.by:
        return [OfferWithdrawn(turn=season.turn, offer=offer)]
    return [OfferRejected(turn=season.turn, offer=offer, by_policy=False)]


def spar(season: Season, seat: str, rival: str, result: Sparring | None) -> list[Event]:
    """Pay for a result with the seat's right, or else its ally's. With no right, there is none."""
    _require_play(season)
    for holder in _scouts(season, seat):
        if result and season.diplomacy.sparring.get(holder, {}).get(rival):
            return [Sparred(turn=season.turn, seat=seat, rival=rival, holder=holder, result=result)]
    message = f"you hold no sparring against {rival}: ask for some with propose_trade"
    raise Forbidden("no_sparring_right", message)


def sparring_left(season: Season, seat: str) -> dict[str, int]:
    held = [season.diplomacy.sparring.get(holder, {}) for holder in _scouts(season, seat)]
    left = {rival: sum(one.get(rival, 0) for one in held) for rival in season.contenders}
    return {rival: uses for rival, uses in left.items() if uses and rival != seat}


def rival_named(season: Season, seat: str, name: str) -> str:
    rival = season.seat(name)
    if rival.role is not Part.CONTENDER or rival.name == seat:
        rivals = ", ".join(one for one in season.contenders if one != seat)
        raise Invalid("not_a_rival", f"{rival.name} is not one of your rivals: {rivals}")
    return rival.name


def last_warrior(season: Season, seat: str) -> Submitted:
    if (warrior := season.last_fought(seat)) is None:
        message = f"no warrior of {seat} has fought yet, so it has no sparring or source to give"
        raise Conflict("no_warrior_yet", message)
    return warrior


def coming_turn(season: Season) -> int:
    """The first that is not locked."""
    return season.turn + (season.phase is not Phase.SUBMITTING)


def _scouts(season: Season, seat: str) -> list[str]:
    ally = season.diplomacy.ally(seat, coming_turn(season))
    return [seat] if ally is None else [seat, ally]


def _require_play(season: Season) -> None:
    season.require(Phase.SUBMITTING, Phase.FIGHTING, Phase.COUNCIL)


def _ration(season: Season, seat: str, event: Event, limit: int, things: str) -> None:
    if season.diplomacy.spent.get(seat, {}).get(event.type, 0) >= limit:
        message = f"a turn allows you {limit} {things}; wait for the next"
        raise Conflict("turn_limit_reached", message, limit=limit)
    if season.phase is not Phase.CREATED:
        _require_play(season)


def _settlement(season: Season, offer: Offer, *, by_policy: bool) -> Event:
    """What accepting the offer would do as things stand."""
    if offer.kind == "alliance":
        alliance = _alliance(season, offer)
        return AllianceFormed(turn=season.turn, offer=offer, by_policy=by_policy, alliance=alliance)
    source_turns = {}
    for giver, given, taken in (
        (offer.by, offer.give, offer.want),
        (offer.to, offer.want, offer.give),
    ):
        if given.sparring or given.source:
            turn = last_warrior(season, giver).turn
            if given.source:
                source_turns[giver] = turn
        if given.length or taken.length:
            _check_length(season, giver, taken.length - given.length)
    return TradeSettled(
        turn=season.turn, offer=offer, by_policy=by_policy, source_turns=source_turns
    )


def _check_length(season: Season, seat: str, gain: int) -> None:
    turn = season.turn + 1
    if turn > season.setup.turns:
        raise Conflict("no_next_turn", "length is traded for the next turn, and this is the last")
    traded = season.diplomacy.lines_traded(seat, turn) + gain
    if abs(traded) > MAX_LINES_MOVED:
        message = (
            f"trades may move a length allowance by {MAX_LINES_MOVED} at most, "
            f"and this would move {seat}'s for turn {turn} by {traded:+}"
        )
        raise Conflict("length_out_of_bounds", message)
    terms = season.terms_in(turn)
    wanted, possible = terms.length + traded, terms.allowance(traded, len(season.contenders))
    if wanted != possible:
        message = (
            f"this would make {seat}'s length allowance {wanted} in turn {turn}, "
            f"when it can be no {'less' if wanted < possible else 'more'} than {possible}"
        )
        raise Conflict("length_out_of_bounds", message)


def _alliance(season: Season, offer: Offer) -> Alliance:
    first, latest = coming_turn(season), season.setup.turns - LONE_TURNS
    if first > latest:
        message = f"there are no alliances in the last {LONE_TURNS} turns"
        raise Conflict("too_late_for_alliance", message)
    for seat in (offer.by, offer.to):
        if ally := season.diplomacy.ally(seat, first):
            raise Conflict("already_allied", f"{seat} is allied with {ally} in turn {first}")
    last = min(first + ALLIANCE_TURNS - 1, latest)
    return Alliance(members=(offer.by, offer.to), first_turn=first, last_turn=last)
