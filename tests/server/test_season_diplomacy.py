"""Chat, trades, alliances and policies: as rules on a season's state, then through a server."""

import json
import random
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from server.harness import BOMBER, DUD, User, refusal, tokens

from corewars_server.errors import ArenaError
from corewars_server.gate import diplomacy as shown
from corewars_server.seasons import bargaining, events
from corewars_server.seasons.changes import Terms
from corewars_server.seasons.diplomacy import Goods, Policy, Price, Sparring
from corewars_server.seasons.scoring import Score
from corewars_server.seasons.state import fold

NAMES = ("ann", "bob", "cat", "dan")
RESULT = Sparring(wins=50, losses=0, ties=0, causes=(), rival_turn=1, rules_turn=2)
MANUAL = Path(__file__).parents[2] / "docs" / "season-diplomacy.md"


class Table:
    """A season whose turns pass without battles."""

    def __init__(self, turns=10, names=NAMES, **terms):
        seats = [events.Seat(name=name, role="contender") for name in names]
        seats.append(events.Seat(name="judge", role="judge"))
        created = events.SeasonCreated(
            season_id=1, name="s", seats=seats, turns=turns, window_seconds=1, base=Terms(**terms)
        )
        self.log, self.season = [created], fold([created])
        self.diplomacy = self.season.diplomacy
        self.open()

    def add(self, happened):
        for event in happened:
            self.log.append(event)
            self.season.apply(event)
        return happened

    def open(self):
        turn, terms = self.season.turn + 1, self.season.setup.base
        self.add([events.TurnOpened(turn=turn, terms=terms, deadline=datetime.now(UTC))])

    def submit(self, seat, source=None, **sealed):
        turn = self.season.turn
        source = source or f"; {seat} {turn}"
        self.add([events.Submitted(turn=turn, seat=seat, source=source, **sealed)])

    def lock(self):
        self.add([events.TurnLocked(turn=self.season.turn, by="deadline", reasons={})])
        return self.add(self.diplomacy.at_lock(self.season))

    def end(self, silent=()):
        season = self.season
        if season.phase == "submitting":
            for seat in sorted({*season.contenders} - {*season.current.submissions, *silent}):
                self.submit(seat)
            self.lock()
        scores = dict.fromkeys(season.contenders, Score(pairs=0, melee=0, against={}))
        self.add([events.TurnScored.model_construct(turn=season.turn, scores=scores)])
        self.add(self.diplomacy.at_turn_end(season))
        self.open()
        return self

    def offer(self, by, to, give=None, want=None):
        trade = None if give is want is None else (Goods(**give or {}), Goods(**want or {}))
        return self.add(bargaining.propose(self.season, by, to, trade))[0].offer.offer_id

    def answer(self, seat, offer_id, accept=True):
        return self.add(bargaining.answer(self.season, seat, offer_id, accept=accept))

    def deal(self, by, to, give=None, want=None):
        return self.answer(to, self.offer(by, to, give, want))

    def spar(self, seat, rival):
        return self.add(bargaining.spar(self.season, seat, rival, RESULT))[0]

    def policy(self, seat, **fields):
        self.add(bargaining.set_policy(self.season, seat, Policy(**fields)))

    def source(self, buyer, rival):
        return shown.bought_source(self.season, buyer, rival).source

    def view(self, seat, limit=10, before_id=None):
        return shown.dealings(self.season, seat, limit=limit, before_id=before_id)


def code(call, *args, **kwargs):
    with pytest.raises(ArenaError) as refused:
        call(*args, **kwargs)
    return refused.value.code


def test_chat_is_rationed_by_seat_and_turn_and_paged():
    table = Table()
    for number in range(5):
        table.add(bargaining.say(table.season, "ann", f"line {number}"))
    assert code(bargaining.say, table.season, "ann", "more") == "turn_limit_reached"
    table.add(bargaining.say(table.season, "bob", "hush"))
    table.end().add(bargaining.say(table.season, "ann", "again"))
    first = table.view("cat", limit=4)
    rest = table.view("cat", limit=3, before_id=first.next_before_id)
    assert [one.id for one in first.chat + rest.chat] == [7, 6, 5, 4, 3, 2, 1]
    assert (first.chat[0].text, rest.next_before_id) == ("again", None)


def test_source_is_of_the_last_warrior_that_fought_and_for_the_buyer_alone():
    table = Table()
    table.submit("bob")
    assert code(table.offer, "ann", "bob", want={"source": True}) == "no_warrior_yet"
    table.end().end(silent=["bob"])
    table.submit("bob", "sealed")
    table.deal("ann", "bob", {"source": True}, {"source": True})
    assert (table.source("ann", "bob"), table.source("bob", "ann")) == ("; bob 1", "; ann 2")
    table.deal("ann", "cat")
    table.end()
    assert table.source("ann", "bob") == "; bob 1"
    assert code(table.source, "cat", "bob") == "source_not_bought"
    assert "; bob" not in json.dumps([event.public() for event in table.log])


def test_length_moves_in_the_next_turn_only():
    table = Table()
    table.deal("ann", "bob", {"length": 15})
    for expected in ([100] * 4, [85, 115, 100, 100], [100] * 4):
        assert list(map(table.season.allowance, NAMES)) == expected
        table.end()


@pytest.mark.parametrize(
    ("season", "expected"),
    [
        ({"length": 10}, "length_out_of_bounds"),
        ({"core_size": 800, "names": (*NAMES, *"efgh")}, "length_out_of_bounds"),
        ({"turns": 1}, "no_next_turn"),
    ],
)
def test_length_that_could_not_be_used_is_not_traded(season, expected):
    assert code(Table(**season).offer, "ann", "bob", {"length": 10}) == expected


def test_a_trade_is_checked_again_and_settles_whole_or_not_at_all():
    table = Table().end()
    second = table.offer("ann", "cat", {"length": 15, "source": True}, {"sparring": 2})
    table.deal("ann", "bob", {"length": 15})
    before = table.diplomacy.model_copy(deep=True)
    assert code(table.answer, "cat", second) == "length_out_of_bounds"
    assert table.diplomacy == before
    table.end().answer("cat", second)
    assert table.view("ann").sparring == {"cat": 2}
    assert (table.view("cat").sources, table.view("cat").extra_length) == ({"ann": 2}, {4: 15})


def test_who_may_answer_an_offer_and_when():
    table = Table()
    assert code(table.offer, "ann", "ann") == code(table.offer, "ann", "judge") == "not_a_rival"
    assert code(table.offer, "ann", "eve") == "seat_not_found"
    assert code(table.offer, "ann", "bob", {}, {}) == "empty_trade"
    ids = [table.offer("ann", "BOB", {"length": lines}) for lines in (1, 2, 3, 4)]
    assert code(table.offer, "ann", "bob", {"length": 1}) == "offer_exists"
    assert code(table.answer, "ann", 1) == code(table.answer, "cat", 1, False) == "not_your_offer"
    assert code(table.answer, "bob", 9) == "offer_not_found"
    for repeat in (False, True):
        answers = table.answer("bob", 1), table.answer("bob", 2, False)
        assert all(bool(one) != repeat for one in (*answers, table.answer("ann", 3, False)))
    assert table.end().diplomacy.status(4) == "open"
    statuses = list(map(table.end().diplomacy.status, ids))
    assert statuses == ["accepted", "rejected", "withdrawn", "expired"]
    assert {code(table.answer, "bob", id) for id in ids[1:]} == {"offer_closed"}


def test_an_offer_wakes_its_recipient_until_it_answers_or_submits():
    table = Table()
    table.offer("ann", "bob")
    assert [seat for seat, _ in table.diplomacy.wanted(table.season)] == ["bob"]
    table.submit("bob")
    assert table.diplomacy.wanted(table.season) == []


def test_an_alliance_lasts_three_turns_and_none_reaches_the_last_three():
    table = Table(turns=8)
    waiting = table.offer("cat", "bob")
    table.deal("ann", "bob")
    assert code(table.answer, "bob", waiting) == code(table.offer, "dan", "ann") == "already_allied"
    table.end().end().lock()
    table.deal("bob", "ann")
    standing = [len(table.diplomacy.allies_in(turn)) for turn in range(1, 9)]
    assert standing == [1, 1, 1, 1, 1, 0, 0, 0]
    late = table.end().end().offer("cat", "dan")
    assert code(table.end().answer, "dan", late) == "too_late_for_alliance"


def test_allies_spend_their_own_sparring_and_then_each_others():
    table = Table().end()
    for seat in ("ann", "bob"):
        table.deal("cat", seat, {"sparring": 1})
    table.deal("dan", "bob", {"sparring": 1})
    assert code(table.spar, "ann", "dan") == "no_sparring_right"
    table.deal("ann", "bob")
    assert table.view("ann").sparring == {"cat": 2, "dan": 1}
    assert [table.spar("ann", "cat").holder for _ in range(2)] == ["ann", "bob"]
    assert code(table.spar, "bob", "cat") == "no_sparring_right"
    table.submit("bob", break_alliance=True)
    assert table.view("ann").sparring == {"dan": 1}
    (broken,) = table.lock()
    assert (broken.by, table.diplomacy.allies_in(2), table.view("ann").sparring) == (
        ("bob",),
        [],
        {},
    )


def test_a_policy_answers_only_what_it_covers_and_is_named_as_the_answerer():
    table = Table().end()
    (example,) = re.findall(r"```json\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    table.policy("bob", **json.loads(example))
    table.policy("cat", accept_alliances=True, accept_trades=Price(), only_from=["ANN"])
    for by, to, give, want, status in [
        ("ann", "bob", {"length": 5}, {"sparring": 2}, "accepted"),
        ("ann", "bob", {"length": 4}, {"sparring": 1}, "rejected"),
        ("ann", "bob", {"length": 9}, {"source": True}, "rejected"),
        ("ann", "bob", None, None, "rejected"),
        ("dan", "cat", None, None, "open"),
        ("ann", "cat", {"length": 1}, {"sparring": 1}, "open"),
        ("ann", "cat", {"length": 1}, None, "accepted"),
        ("ann", "cat", None, None, "accepted"),
    ]:
        offer = shown.offer(table.season, table.offer(by, to, give, want))
        assert (offer.status, bool(offer.by_policy)) == (status, status != "open")
    assert not table.answer("cat", 6)[0].by_policy


def _random_play(seed, secrets):
    """All that is said to the seats while the last turn is open, whatever `secrets` seals in it."""
    table, dice, heard = Table(), random.Random(seed), []
    for turn in (1, 2, 3):
        for seat in dice.sample(NAMES, 3):
            sealed = secrets if turn == 3 else dice
            table.submit(
                seat, "nop\n" * sealed.randint(1, 80), break_alliance=sealed.random() < 0.4
            )
        for _ in range(30):
            seat, rival = dice.sample(NAMES, 2)
            give = {"length": dice.randint(0, 20), "sparring": dice.randint(0, 1)}
            command, *args = dice.choice(
                [
                    (table.offer, seat, rival, give, {"source": dice.random() < 0.5}),
                    (table.offer, seat, rival),
                    (table.spar, seat, rival),
                    (table.source, seat, rival),
                    *((table.answer, one.to, one.offer_id) for one in table.diplomacy.open_offers),
                ][:7]
            )
            try:
                heard += [command(*args), table.view(seat).model_dump()]
            except ArenaError as error:
                heard.append(error.message)
        if turn < 3:
            table.end()
    return table, heard


@pytest.mark.parametrize("seed", range(8))
def test_random_play_conserves_length_and_is_blind_to_what_is_sealed(seed):
    table, heard = _random_play(seed, random.Random(1))
    assert heard == _random_play(seed, random.Random(2))[1]
    assert table.diplomacy.lines
    for turn, lines in table.diplomacy.lines.items():
        assert sum(lines.values()) == 0
        assert max(map(abs, lines.values())) <= 20
        allied = [seat for pair in table.diplomacy.allies_in(turn) for seat in pair]
        assert len(allied) == len(set(allied))


def test_dealings_through_a_server(server):
    names = ["ann", "bob", "cat"]
    made = server.admin.create_season(
        name="dealings", players=[{"name": n} for n in names], turns=6, rounds=2, window_seconds=600
    )
    seats = {one["name"]: User(server, one["token"]) for one in made["seats"]}
    ann, bob, cat, director = (seats[name] for name in (*names, "director"))
    season = {"season_id": made["season_id"]}

    def log():
        return server.spectator.get_season_events(**season, limit=200)

    def twice(call, **arguments):
        key = json.dumps(arguments)
        first, second = (call(**arguments, idempotency_key=key) for _ in range(2))
        assert first == second
        return first

    def play(turn, *playing):
        for seat in playing:
            seat.submit_turn(turn=turn, source=f"; private {turn}\n{BOMBER}", reason="bombs")
        server.until(lambda: server.spectator.get_season(**season)["phase"] == "council")
        director.close_phase(turn=turn, phase="council")

    assert twice(ann.say, text="good\nluck\x1b")["text"] == "good luck\ufffd"
    assert refusal(ann.say, text=" ").code == refusal(ann.say, text="a" * 201).code
    director.start_season()
    play(1, ann, bob, cat)

    assert refusal(ann.propose_trade, to="bob", give={"points": 5}).code == "invalid_arguments"
    assert refusal(ann.spar, rival="bob", source=BOMBER).code == "no_sparring_right"
    bob.submit_turn(turn=2, source=f"; sealed\n{DUD}", reason="a dud")
    offer = twice(
        ann.propose_trade, to="bob", give={"length": 5}, want={"sparring": 2, "source": True}
    )
    assert bob.get_diplomacy()["offers"] == [offer]
    assert twice(bob.answer_offer, offer_id=offer["offer_id"], accept=True)["status"] == "accepted"
    assert ann.read_source(rival="bob")["source"] == f"; private 1\n{BOMBER}"
    twice(cat.set_policy, accept_alliances=True)
    assert twice(ann.propose_alliance, to="cat")["by_policy"] is True
    assert refusal(cat.read_source, rival="bob").code == "source_not_bought"

    assert refusal(ann.spar, rival="bob", source="nonsense").code == "assembly_failed"
    # The sealed dud would lose every round, and last turn's bomber loses none to a sitter.
    sparred = cat.spar(rival="bob", source="jmp 0\n")
    assert (sparred["wins"], sparred["rival_turn"], sparred["uses_left"]) == (0, 1, 1)
    sparred = twice(ann.spar, rival="bob", source=DUD)
    assert (sparred["losses"], sparred["uses_left"], len(sparred["causes"])) == (50, 0, 1)
    assert refusal(ann.spar, rival="bob", source=DUD).code == "no_sparring_right"

    before = ann.get_diplomacy()
    cat.submit_turn(turn=2, source=BOMBER, reason="alone", break_alliance=True)
    assert ann.get_diplomacy() == before
    assert "alliance_broken" not in json.dumps(log())
    play(2, ann)
    assert ann.get_diplomacy()["alliances"][0]["broken_by"] == ["cat"]
    public = json.dumps(log())
    assert "alliance_broken" in public and "sparred" in public
    assert "private" not in public and "causes" not in public

    assert refusal(ann.submit_turn, turn=3, source="jmp 0\n" * 96, reason="long").status == 400
    for seat in (ann, bob, cat) * 3:
        seat.say(text="a" * 200)
    bob.submit_turn(turn=3, source="jmp 0\n" * 105, reason="long")
    play(3, ann, cat)
    assert server.spectator.get_season(**season)["history"][2]["failed"] == []
    assert tokens(ann.tool("get_diplomacy").content[0].text) < 1000
