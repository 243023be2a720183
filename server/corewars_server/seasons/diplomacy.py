"""What contenders say, offer and owe each other: the events, and the state that they fold into.

All is public but the result of sparring: a sale of source names the turn, and holds no text.
Seats go by name. `bargaining` decides which events a command may append.
"""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, ConfigDict, Field

from .events import Event, Fact, Phase, Submitted, TurnOpened

if TYPE_CHECKING:
    from .state import Season

ALLIANCE_TURNS = 3
# The season's last turns, in which everyone stands alone.
LONE_TURNS = 3
MAX_SPARS_IN_TRADE = 5
# How far trades may move a seat's length allowance, either way.
MAX_LINES_MOVED = 20

Pair = tuple[str, str]
Status = Literal["open", "accepted", "rejected", "withdrawn", "expired"]


class Data(Fact):
    model_config = ConfigDict(extra="forbid")


class Goods(Data):
    """What one side of a trade hands over. Points cannot be traded."""

    sparring: int = Field(
        default=0,
        ge=0,
        le=MAX_SPARS_IN_TRADE,
        description="Calls of spar against the giver's last warrior.",
    )
    source: bool = Field(default=False, description="That of the giver's last warrior.")
    length: int = Field(
        default=0,
        ge=0,
        le=MAX_LINES_MOVED,
        description="Instructions of the giver's length allowance, for the next turn.",
    )

    def covers(self, other: "Goods") -> bool:
        return (
            self.sparring >= other.sparring
            and self.source >= other.source
            and self.length >= other.length
        )


NOTHING = Goods()


class Offer(Data):
    offer_id: int
    kind: Literal["trade", "alliance"]
    by: str
    to: str
    give: Goods = Field(default=NOTHING, description="From `by` to `to`.")
    want: Goods = Field(default=NOTHING, description="From `to` to `by`.")
    last_turn: int = Field(description="It expires when this turn ends.")


class Price(Data):
    give_at_most: Goods = NOTHING
    get_at_least: Goods = NOTHING


class Policy(Data):
    accept_alliances: bool = False
    accept_trades: Price | None = None
    only_from: tuple[str, ...] | None = None
    reject_others: bool = False

    def answer(self, offer: Offer) -> bool | None:
        """None leaves the offer to the player."""
        if offer.kind == "alliance":
            wanted = self.accept_alliances
        else:
            price = self.accept_trades
            wanted = (
                price is not None
                and price.give_at_most.covers(offer.want)
                and offer.give.covers(price.get_at_least)
            )
        if wanted and (self.only_from is None or offer.by in self.only_from):
            return True
        return False if self.reject_others else None


class Alliance(Data):
    members: Pair
    first_turn: int
    last_turn: int = Field(description="As agreed; see broken_in.")
    broken_in: int | None = Field(default=None, description="It does not count from this turn on.")
    broken_by: tuple[str, ...] = ()

    def counts_in(self, turn: int) -> bool:
        last = self.last_turn if self.broken_in is None else self.broken_in - 1
        return self.first_turn <= turn <= last


class Happening(Event):
    turn: int


class Said(Happening):
    type: Literal["said"] = "said"
    seat: str
    text: str


class OfferMade(Happening):
    type: Literal["offer_made"] = "offer_made"
    offer: Offer


class TradeSettled(Happening):
    """Both sides change hands in this one event."""

    type: Literal["trade_settled"] = "trade_settled"
    offer: Offer
    by_policy: bool
    # For each seat that gives source, the turn in which that warrior fought.
    source_turns: dict[str, int]


class AllianceFormed(Happening):
    type: Literal["alliance_formed"] = "alliance_formed"
    offer: Offer
    by_policy: bool
    alliance: Alliance


class OfferRejected(Happening):
    type: Literal["offer_rejected"] = "offer_rejected"
    offer: Offer
    by_policy: bool


class OfferWithdrawn(Happening):
    type: Literal["offer_withdrawn"] = "offer_withdrawn"
    offer: Offer


class OfferExpired(Happening):
    type: Literal["offer_expired"] = "offer_expired"
    offer: Offer


class AllianceBroken(Happening):
    type: Literal["alliance_broken"] = "alliance_broken"
    members: Pair
    by: tuple[str, ...]


class PolicySet(Happening):
    type: Literal["policy_set"] = "policy_set"
    seat: str
    policy: Policy


class Sparring(Fact):
    wins: int
    losses: int
    ties: int
    causes: tuple[str, ...] = Field(description="Of losses and ties, the commonest first.")
    rival_turn: int = Field(description="In which the rival's warrior fought.")
    rules_turn: int = Field(description="Whose rules applied.")


class Sparred(Happening):
    # The result describes a warrior that may yet be submitted. It is kept for a retry.
    sealed = frozenset({"result"})

    type: Literal["sparred"] = "sparred"
    seat: str
    rival: str
    # Whose right was used: the seat's own, or its ally's.
    holder: str
    result: Sparring | None = None


OfferClosed = TradeSettled | AllianceFormed | OfferRejected | OfferWithdrawn | OfferExpired


class Diplomacy(BaseModel):
    chat: list[Said] = []
    # Every offer, by id; those that are not in `closed` are open.
    offers: dict[int, Offer] = {}
    closed: dict[int, OfferClosed] = {}
    alliances: list[Alliance] = []
    policies: dict[str, Policy] = {}
    # Holder, then rival: the calls of spar that are left.
    sparring: dict[str, dict[str, int]] = {}
    # Buyer, then seller: the turn of the latest warrior bought.
    sources: dict[str, dict[str, int]] = {}
    # Turn, then seat: instructions gained, or lost if negative.
    lines: dict[int, dict[str, int]] = {}
    # Seat, then type of event: how many it has added to the log this turn.
    spent: dict[str, dict[str, int]] = {}
    # Offers whose recipients have submitted since, and so are not woken for them.
    passed_over: set[int] = set()

    def apply(self, season: "Season", event: Event) -> None:
        if isinstance(event, OfferClosed):
            self.closed[event.offer.offer_id] = event
        match event:
            case TurnOpened():
                self.spent = {}
            case Submitted():
                self.passed_over |= {offer.offer_id for offer in self._offers_to(event.seat)}
            case Said():
                self.chat.append(event)
                self._spend(event.seat, event)
            case OfferMade(offer=offer):
                self.offers[offer.offer_id] = offer
                self._spend(offer.by, event)
            case TradeSettled(offer=offer):
                self._hand_over(event, offer.give, offer.by, offer.to)
                self._hand_over(event, offer.want, offer.to, offer.by)
            case AllianceFormed():
                self.alliances.append(event.alliance)
            case AllianceBroken():
                broken = {"broken_in": event.turn, "broken_by": event.by}
                self.alliances = [
                    one.model_copy(update=broken)
                    if one.members == event.members and one.counts_in(event.turn)
                    else one
                    for one in self.alliances
                ]
            case PolicySet():
                self.policies[event.seat] = event.policy
                self._spend(event.seat, event)
            case Sparred():
                self.sparring[event.holder][event.rival] -= 1

    def _spend(self, seat: str, event: Event) -> None:
        spent = self.spent.setdefault(seat, {})
        spent[event.type] = spent.get(event.type, 0) + 1

    def _hand_over(self, trade: TradeSettled, goods: Goods, giver: str, taker: str) -> None:
        if goods.sparring:
            rights = self.sparring.setdefault(taker, {})
            rights[giver] = rights.get(giver, 0) + goods.sparring
        if goods.source:
            self.sources.setdefault(taker, {})[giver] = trade.source_turns[giver]
        if goods.length:
            # Never this turn: whether the giver could spare it would betray a sealed warrior.
            lines = self.lines.setdefault(trade.turn + 1, {})
            lines[giver] = lines.get(giver, 0) - goods.length
            lines[taker] = lines.get(taker, 0) + goods.length

    @property
    def open_offers(self) -> list[Offer]:
        return [offer for id, offer in self.offers.items() if id not in self.closed]

    def status(self, offer_id: int) -> Status:
        match self.closed.get(offer_id):
            case None:
                return "open"
            case OfferRejected():
                return "rejected"
            case OfferWithdrawn():
                return "withdrawn"
            case OfferExpired():
                return "expired"
            case _:
                return "accepted"

    def _offers_to(self, seat: str) -> list[Offer]:
        return [offer for offer in self.open_offers if offer.to == seat]

    def lines_traded(self, seat: str, turn: int) -> int:
        """What trades add to the length that the rules allow a seat. It may be negative."""
        return self.lines.get(turn, {}).get(seat, 0)

    def allies_in(self, turn: int) -> list[Pair]:
        return [one.members for one in self.alliances if one.counts_in(turn)]

    def ally(self, seat: str, turn: int) -> str | None:
        pairs = self.allies_in(turn)
        return next((b if a == seat else a for a, b in pairs if seat in (a, b)), None)

    def wanted(self, season: "Season") -> list[tuple[str, str]]:
        """Contenders who have an offer to answer, and what to do. Nothing waits for them."""
        if season.phase is not Phase.SUBMITTING:
            return []
        return [
            (seat, f"answer_offer {', '.join(map(str, ids))}: see get_diplomacy")
            for seat in season.contenders
            for ids in [sorted({o.offer_id for o in self._offers_to(seat)} - self.passed_over)]
            if ids
        ]

    def at_lock(self, season: "Season") -> list[AllianceBroken]:
        """Unseal the breaking of alliances. Nothing else reads `break_alliance`."""
        leaving = {one.seat for one in season.current.submissions.values() if one.break_alliance}
        return [
            AllianceBroken(turn=season.turn, members=pair, by=by)
            for pair in self.allies_in(season.turn)
            if (by := tuple(seat for seat in pair if seat in leaving))
        ]

    def at_turn_end(self, season: "Season") -> list[OfferExpired]:
        due = (offer for offer in self.open_offers if offer.last_turn <= season.turn)
        return [OfferExpired(turn=season.turn, offer=offer) for offer in due]
