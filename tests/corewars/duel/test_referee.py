import json
import random

import pytest

import corewars
from corewars import _core
from corewars._duel.orders import Orders
from corewars._duel.referee import Referee
from corewars._duel.rules import DuelRules
from corewars._duel.vision import ranges_around

SITTER = "jmp 0\ndat #1, #1\njmp 0\njmp 0"
IMP = "mov 0, 1"
DWARF = "add #4, 3\nmov 2, @2\njmp -2\ndat #0, #0"
STONE = "spl 0\nmov 3, @3\nadd #37, 2\njmp -2\ndat <5, #11"
PAPER = "spl 1\nspl 1\np spl @0, 2341\nmov }p, >p\nmov 1, >123\ndat <26, <53"
WARRIORS = [SITTER, IMP, DWARF, STONE, PAPER]
CODE = ["dat 0, 0", "jmp 0", "spl 0", "mov 0, 1", "jmp -1, <7", "div #0, 1", "nop >3"]
SMALL = DuelRules(core_size=800, ticks=12, tick_cycles=60, radius=4, eyes=3, max_processes=12)


def write(address, instruction="dat 7, 7"):
    return {"op": "write", "address": address, "instruction": instruction}


def spawn(address):
    return {"op": "spawn", "address": address}


def redirect(process, address):
    return {"op": "redirect", "process": process, "address": address}


def end(process):
    return {"op": "end", "process": process}


def act(referee, actions):
    return json.dumps({"v": 1, "type": "act", "tick": referee.tick, "actions": actions})


def order(referee, *actions):
    """Seat 0 gives orders. Returns its next observation."""
    referee.resolve([act(referee, actions), "missing"])
    return json.loads(referee.observe(0, full=True))


def reasons(obs):
    return {refusal["index"]: refusal["reason"] for refusal in obs["refused"]}


def visible(obs):
    return {address for span in obs["visible"] for address in range(*span)}


def wild_actions(dice, referee, seat):
    obs = referee.observation(seat, full=True)
    places = [row[0] for row in obs["cells"]] + [dice.randrange(-900, 900) for _ in range(9)]
    ids = [id_ for id_, _ in obs["processes"]] + [dice.randrange(40)]
    actions = []
    for _ in range(dice.randrange(40)):
        at, id_ = dice.choice(places), dice.choice(ids)
        choices = [write(at, dice.choice(CODE)), spawn(at), redirect(id_, at), end(id_)]
        actions += dice.choices(choices, [1, 2, 1, 0.3])
    return actions


def wild_game(seed, ticks):
    """The same game for the same seed, after some ticks of random orders."""
    dice = random.Random(seed)
    referee = Referee(dice.choices(WARRIORS, k=2), SMALL, seed, seed % 2)
    while referee.tick < ticks and not referee.over:
        referee.play([wild_actions(dice, referee, seat) for seat in (0, 1)])
    return referee


def running_games():
    games = [(seed, 1 + seed % 10) for seed in range(200)]
    running = [game for game in games if not wild_game(*game).over]
    assert len(running) > 60
    return running


def truth(referee):
    """Each cell's owner and text, by its address from the core's start."""
    duel, size = referee.duel, referee.rules.core_size
    duel.look(0, [(0, size)])
    texts = {(at + duel.positions[0]) % size: text for at, _, text in duel.seen(0)}
    return [(owner, texts.get(at)) for at, owner in enumerate(duel.owners())]


def test_nothing_outside_the_vision_changes_an_observation_or_a_refusal():
    for seed, ticks in running_games():
        dice, seat = random.Random(seed), seed // 2 % 2
        plain, altered = wild_game(seed, ticks), wild_game(seed, ticks)
        duel, size = altered.duel, SMALL.core_size
        seen = {(at + duel.positions[seat]) % size for at in visible(plain.observation(seat))}
        fog = [at for at in range(size) if at not in seen]
        for at in fog:
            code = _core.assemble(dice.choice(CODE), SMALL.engine.native, 1, 2)
            duel.write(dice.randrange(2), at, code)
        # The rival's unseen processes are replaced, and the rest get other ids and turns.
        queue = [pc for _, pc in duel.processes(1 - seat) if pc in seen]
        queue += dice.choices(fog, k=dice.randint(1, 12))[: SMALL.max_processes - len(queue)]
        duel.requeue(1 - seat, [], dice.sample(queue, len(queue)))
        assert duel.owners() != plain.duel.owners()

        actions = wild_actions(dice, plain, seat)
        for referee in plain, altered:
            referee._look()
        for full in False, True:
            assert altered.observe(seat, full) == plain.observe(seat, full)
        for referee in plain, altered:
            referee.play([actions if number == seat else "missing" for number in (0, 1)])
        assert altered.refused[seat] == plain.refused[seat]


def test_no_action_lands_on_what_the_bot_does_not_own():
    landed = 0
    for seed, ticks in running_games():
        seat, referee = seed // 2 % 2, wild_game(seed, ticks)
        duel, actions = referee.duel, wild_actions(random.Random(seed), referee, seat)
        seen = {(at + duel.positions[seat]) % 800 for at in visible(referee.observation(seat))}
        before, own, rivals = truth(referee), duel.processes(seat), duel.processes(1 - seat)
        # With no cycles run, every change is an order's.
        Orders(actions, SMALL.max_actions, referee.visions[seat], SMALL).carry_out(duel, seat)

        touched = [at for at, cell in enumerate(truth(referee)) if cell != before[at]]
        touched += [pc for id_, pc in duel.processes(seat) if (id_, pc) not in own]
        assert all(at in seen and before[at][0] == str(seat) for at in touched)
        assert duel.processes(1 - seat) == rivals
        landed += len(touched)
    assert landed > 200


def test_the_news_adds_up_to_the_full_view_from_any_reconnection():
    for seed in range(20):
        dice = random.Random(seed)
        referee, told = Referee([PAPER, STONE], SMALL, seed), {}
        while not referee.over:
            obs = referee.observation(0, full=dice.random() < 0.2)
            told = ({} if obs["full"] else told) | {row[0]: row for row in obs["cells"]}
            view = [told[at] for at in sorted(visible(obs)) if at in told]
            assert [row for row in view if row[1:] != (None, "DAT.F $0, $0")] == (
                referee.observation(0, full=True)["cells"]
            )
            referee.play([wild_actions(dice, referee, seat) for seat in (0, 1)])


def test_ranges_are_the_cells_within_the_radius():
    dice = random.Random(1)
    for _ in range(300):
        centres, radius = dice.choices(range(40), k=dice.randrange(4)), dice.randrange(21)
        ranges = ranges_around(centres, radius, 40)
        edges = [edge for span in ranges for edge in span]
        assert edges == sorted(set(edges))
        near = {(centre + step) % 40 for centre in centres for step in range(-radius, radius + 1)}
        assert visible({"visible": ranges}) == near


def test_a_game_without_orders_is_the_engines_round():
    dice, rules = random.Random(2), DuelRules()
    for seed in range(40):
        warriors = [corewars.assemble(text, rules.engine) for text in dice.choices(WARRIORS, k=2)]
        side = seed % 2
        referee = Referee(warriors[:: -1 if side else 1], rules, seed, side)
        while not referee.over:
            referee.resolve([act(referee, []), "late"])
        played, outcome = corewars.run_round(*warriors, seed=seed), referee.outcome
        winner = outcome.winner ^ side if outcome.reason == "elimination" else None
        assert (winner, outcome.cycle) == (played.winner, played.cycles)


def test_the_first_messages_are_the_same_wherever_the_rival_is():
    games = [Referee([SITTER, SITTER], seed=seed, side=seed % 2) for seed in range(6)]
    assert len({game.observe(seat) for game in games for seat in (0, 1)}) == 1
    starts = [json.loads(game.start(seat)) for game in games for seat in (0, 1)]
    assert len({start.pop("seed") for start in starts} - set(range(6))) == 12
    assert all(start == starts[0] for start in starts)
    with pytest.raises(corewars.SettingsError, match="not over"):
        games[0].end(0)


def test_vision_widens_and_follows_the_oldest_processes():
    assert [DuelRules().radius_at(tick) for tick in (1, 2, 3, 6, 31)] == [16, 16, 32, 64, 4000]
    referee = Referee([SITTER, SITTER], DuelRules(eyes=2, radius=3, radius_doubles_every=0), 1)
    assert order(referee, spawn(2), spawn(3))["visible"] == [[0, 6], [7997, 8000]]
    assert order(referee, end(0))["visible"] == [[0, 7], [7999, 8000]]


def test_each_refusal_has_its_reason():
    referee = Referee([SITTER, SITTER], DuelRules(max_processes=2, max_actions=10), 1)
    obs = order(
        referee,
        write(referee.duel.positions[1]),
        write(9),
        write(1, "ldp 0, 1"),
        write(1, "for 9\ndat 0\nrof"),
        end(5),
        write(1, "dat 8, 8"),
        write(-7999, "mov -1, <CORESIZE+2"),
        spawn(2),
        spawn(3),
        write(1, "mvo 0, 1"),
        write(1),
        write(1),
    )
    assert reasons(obs) == {
        0: "not_visible",
        1: "not_owned",
        2: "bad_instruction",
        3: "bad_instruction",
        4: "no_such_process",
        5: "superseded",
        8: "process_limit",
        9: "bad_instruction",
        10: "cut_off",
    }
    assert [1, "me", "MOV.I $7999, <2"] in obs["cells"]
    assert obs["processes"] == [[0, 0], [1, 2]]


def test_a_bot_cannot_end_its_last_process_but_can_replace_it():
    referee = Referee([SITTER, SITTER], seed=1)
    assert reasons(order(referee, end(0))) == {0: "last_process"}
    assert order(referee, end(0), spawn(2))["processes"] == [[1, 2]]
    assert order(referee, end(1), redirect(1, 3))["processes"] == [[1, 3]]


def test_the_budget_counts_the_actions_carried_out():
    referee = Referee([SITTER, SITTER], DuelRules(action_budget=3), 1)
    assert order(referee, write(1), write(9))["orders_left"] == 2
    obs = order(referee, write(1), write(2), write(3))
    assert (obs["orders_left"], reasons(obs)) == (0, {2: "cut_off"})


def test_a_parent_keeps_its_id_and_only_whole_writes_take_a_cell():
    obs = Referee(["spl 3\nmov 2, 9\njmp 0, <9\njmp 0", SITTER], seed=1).observation(0)
    assert obs["processes"] == [(0, 2), (1, 3)]
    assert {at: owner for at, owner, _ in obs["cells"] if at > 3} == {10: "me", 11: None}


@pytest.mark.parametrize(
    ("bomb", "ties", "verdict"),
    [
        ("dat 0", True, (0, "kills", 1)),
        ("dat 0", False, (None, "time", 1)),
        ("div #0, #0", True, (None, "time", 0)),
    ],
)
def test_a_kill_is_an_enemy_process_on_an_own_dat(bomb, ties, verdict):
    rules = DuelRules(core_size=200, ticks=2, kills_break_ties=ties)
    # In this core the rival is always 100 away. It loses a process of its own accord, too.
    referee = Referee([f"mov 2, 103\njmp 0\n{bomb}", "spl 3\nspl 3\njmp 0\njmp 0"], rules, 1)
    order(referee)
    winner, reason, kills = verdict
    assert referee.outcome == (winner, reason, 2, 2000, (kills, 0))
    assert json.loads(referee.end(1))["result"] == ("draw" if winner is None else "loss")


def test_only_so_many_kills_count_in_a_tick():
    def kills(limit):
        rules = DuelRules(core_size=200, ticks=3, max_kills=limit)
        referee = Referee(["mov 2, 102\njmp 0\ndat 0", "spl 2\njmp -1"], rules, 1)
        return [order(referee)["kills"] for _ in range(2)]

    assert kills(4) == [8, 12]
    assert kills(None)[0] > 600


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "null",
        "\ud800",
        b"\xff",
        "[" * 50_000,
        " " * 70_000 + '{"v":1,"type":"act","tick":1,"actions":[]}',
        '{"v":2,"type":"act","tick":1,"actions":[]}',
        '{"v":1,"type":"act","tick":9,"actions":[]}',
        '{"v":1,"type":"act","tick":1,"actions":[{"op":"spawn","address":1.5}]}',
        '{"v":1,"type":"act","tick":1,"actions":[{"op":"win"}]}',
        [write(1, "\0"), write(1, "dat 1/0"), write(1, ""), write(1, "x" * 9000)],
        [write(1, text) for text in ("for 65535", "x equ x", "end", ";assert 0", "dat 0\rdat 0")],
        [end(10**300), redirect(-1, 0), spawn(10**300 + 9)],
        [spawn(9)] * 2000,
    ],
    ids=lambda reply: ascii(reply)[:30],
)
def test_a_hostile_reply_is_no_more_than_a_pass(reply):
    calm, hostile = (Referee([SITTER, STONE], seed=3) for _ in range(2))
    calm.resolve(["missing", act(calm, [spawn(0)])])
    text = act(hostile, reply) if isinstance(reply, list) else reply
    hostile.resolve([text, act(hostile, [spawn(0)])])
    assert hostile.observe(1) == calm.observe(1)
    assert truth(hostile) == truth(calm)
    obs = hostile.observation(0)
    assert obs["refused"] if isinstance(reply, list) else obs["passed"] == "malformed"
    assert len(json.dumps(hostile.record)) < 3000


@pytest.mark.parametrize(
    "setting",
    [
        {"ticks": 0},
        {"eyes": True},
        {"radius": None},
        {"core_size": "8000"},
        {"action_budget": -1},
        {"max_kills": 0},
        {"kills_break_ties": 1},
        {"tick_cycles": 10**7},
        {"fog": 1},
    ],
)
def test_bad_rules_are_named(setting):
    with pytest.raises(corewars.SettingsError, match=next(iter(setting))):
        DuelRules.from_dict(setting)


def test_a_warrior_may_not_use_pspace():
    with pytest.raises(corewars.AssemblyError):
        Referee([corewars.assemble("ldp 0, 1"), IMP])
