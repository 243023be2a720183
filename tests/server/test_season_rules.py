"""The pure parts of a season: changes, scoring, telemetry and the forecast."""

from pathlib import Path
from random import Random
from typing import get_args

import pytest
from server.harness import BOMBER, DUD, SITTER

import corewars
from corewars._workbench.style import Style
from corewars_server.errors import Invalid
from corewars_server.seasons import changes, telemetry
from corewars_server.seasons.changes import Change, ChangeKind, Terms, terms_at, terms_with
from corewars_server.seasons.forecast import MAX_STEPS, forecast
from corewars_server.seasons.scoring import Bout, Score, leader_of, lineups, score_turn
from corewars_server.seasons.telemetry import Behaviour, Played, behaviour_of, measure

BASE = Terms()
TEN = Terms(rounds=10)
SMALL = Terms(core_size=800, rounds=10)
IMP = "mov 0, 1\n"
CLEAR = "spl #0\nmov 2, >1\ndat 0, 5\ndat 0\n"
EDGES = {
    "core_size": ([800, 4000, 8000, 8192], [0, 801, 55440]),
    "cycles": ([2, 20], [1, 21, 2.5, 80_000]),
    "processes": ([8, 8000], [7, 8001]),
    "length": ([10, 100], [9, 101]),
    "separation": ([100, 1000], [99, 1001]),
    "read_limit": ([1000, 1600, 2000, 4000, 8000], [800, 1001, 3000, 8192]),
    "write_limit": ([1000, 8000], [500, 7999]),
    "ban_opcode": (["SPL", " djn "], ["DAT", "mov", "JMP", "XYZ", 3]),
    "ban_mode": (list("<>{}"), [*"#$@*", "<>"]),
    "tie_value": ([0, 1.4, "0.5"], [-0.1, 1.41]),
    "melee_weight": ([0, 50.0], [-1, 51, 0.25]),
    "bounty": ([0, "20"], [-1, 21, 0.1]),
}


def change(kind, value, turns=1):
    return Change(kind=kind, value=value, turns=turns)


def refused(call, *args, **kwargs):
    with pytest.raises(Invalid) as caught:
        call(*args, **kwargs)
    return caught.value


def schedule(scheduled, after_turn, *proposed, base=BASE):
    new = change(*proposed)
    return changes.schedule(base, scheduled, new, after_turn=after_turn, turns=20, players=8)


def bout(seats, **rounds):
    """`bout("ab", a=6, ab=3, b=1)`: the rounds that each set of seats survived."""
    masks = {sum(1 << seats.index(seat) for seat in alive): n for alive, n in rounds.items()}
    return Bout(seats, [mask for mask, n in masks.items() for _ in range(n)])


def points(scores):
    return {seat: score.points for seat, score in scores.items()}


# The example in the manual.
THREE = [
    bout("ab", a=6, ab=3, b=1),
    bout("ca", a=2, ac=8),
    bout("bc", c=10),
    bout("bca", a=4, ab=2, c=1, bc=3),
]


def test_a_season_starts_from_94nop():
    assert BASE.rules == corewars.PRESETS["94nop"]


@pytest.mark.parametrize("kind", get_args(ChangeKind))
def test_each_kind_has_hard_bounds(kind):
    allowed, outside = EDGES[kind]
    for value in allowed:
        terms_with(BASE, [change(kind, value)], 8).rules.check_fit(8)
    for value in [*outside, "", "nan", float("inf"), 10**400, "x" * 10_000]:
        message = refused(terms_with, BASE, [change(kind, value)], 8).message
        assert kind in message and len(message) < 200
    manual = Path(__file__).parents[2] / "docs" / "season-rules.md"
    assert f"| `{kind}` |" in manual.read_text()


def test_what_depends_on_the_core_follows_it_or_is_refused():
    small = change("core_size", 800)
    assert terms_with(BASE, [small], 8).rules.max_cycles == 8000
    assert terms_with(BASE, [change("cycles", 3), small], 8).rules.max_cycles == 2400
    assert terms_with(BASE, [change("read_limit", 200), small], 8).rules.read_limit == 200
    assert "(100)" in refused(terms_with, BASE, [change("separation", 101), small], 8).message
    odd = [change("write_limit", 4000), change("core_size", 8192)]
    assert "takes 1024, 2048, 4096, 8192" in refused(terms_with, BASE, odd, 8).message


@pytest.mark.parametrize("banned", ["CMP", "SEQ"])
def test_a_ban_covers_both_spellings(banned):
    rules = terms_with(BASE, [change("ban_opcode", banned)], 4).rules
    assert rules.banned_opcodes == {"CMP", "SEQ", "LDP", "STP"}


def test_a_change_gives_notice_and_lapses():
    one = schedule([], 3, "processes", "64", 2)
    assert one.change.value == 64
    in_turn = [terms_at(BASE, [one], turn, 4).processes for turn in range(4, 8)]
    assert in_turn == [8000, 64, 64, 8000]
    assert (changes.announced([one], 4), changes.announced([one], 5)) == ([one], [])
    assert schedule([], 18, "bounty", 5, 4).last_turn == 20


def test_the_schedule_says_why_it_refuses():
    short = schedule([], 1, "length", 20, 3)
    two = [short, schedule([short], 2, "bounty", 10, 4)]
    assert schedule(two, 4, "cycles", 5).first_turn == 6
    assert schedule([short], 2, "separation", 20, 2).last_turn == 5
    outlasting = refused(schedule, [short], 2, "separation", 20, 3)
    assert outlasting.message.startswith("in turn 6, separation 20")
    for code, proposal in [
        ("too_many_changes", (two, 3, "cycles", 5)),
        ("unplayable_change", ([short], 2, "length", 30)),
        ("change_too_late", ([], 19, "cycles", 5)),
        ("change_without_effect", ([], 1, "cycles", 10)),
        ("change_without_effect", ([], 1, "read_limit", 8000)),
        *(("change_out_of_bounds", ([], 1, "cycles", 5, turns)) for turns in (0, 5, None)),
    ]:
        assert refused(schedule, *proposal).code == code


def test_a_permanent_change_must_change_something():
    limited = changes.inherit(BASE, change("read_limit", 4000, None), 4)
    assert refused(changes.inherit, limited, change("read_limit", 4000, None), 4)
    assert changes.inherit(limited, change("read_limit", 8000, None), 4) == BASE


def test_whatever_is_scheduled_can_be_played():
    random, accepted = Random(8), 0
    options = [(kind, value) for kind, (allowed, _) in EDGES.items() for value in allowed]
    options += [("separation", 10), ("read_limit", 100), ("write_limit", 1024)]
    for _ in range(20):
        scheduled = []
        for turn in range(1, 21):
            try:
                proposal = *random.choice(options), random.randint(1, 4)
                scheduled.append(schedule(scheduled, turn, *proposal))
            except Invalid:
                continue
        accepted += len(scheduled)
        for turn in range(1, 21):
            assert len(changes.in_force(scheduled, turn)) <= 2
            terms, players = terms_at(BASE, scheduled, turn, 8), random.randint(2, 8)
            assert terms == terms_at(BASE, scheduled[::-1], turn, 8)
            assert terms == Terms.model_validate_json(terms.model_dump_json())
            longest = terms.allowance(random.randint(-200, 200), players)
            rules = terms.rules_with_room(longest)
            rules.check_fit(players)
            assert 1 <= longest <= rules.max_length
    assert accepted > 100


def test_a_turn_is_three_quarters_pairs_and_a_quarter_melee():
    scores = score_turn(TEN, "abc", "abc", THREE)
    assert (scores["a"].pairs, scores["a"].melee) == (43.75, 12.5)
    # b: 75 * 6/60 + 25 * 20/80. c: 75 * 38/60 + 25 * 20/80.
    assert points(scores) == {"a": 56.25, "b": 13.75, "c": 53.75}
    record = scores["b"].against["a"]
    assert (record.wins, record.ties, record.losses) == (1, 3, 6)


def test_tie_value_and_melee_weight():
    terms = Terms(rounds=10, tie_value=0, melee_weight=50)
    assert points(score_turn(terms, "abc", "abc", THREE)) == {"a": 45, "b": 15, "c": 37.5}


def test_allies_are_one_survivor_and_split_its_points():
    scores = score_turn(TEN, "abc", "abc", THREE, alliances=[("a", "b")])
    # The side has 6 rounds to itself and shares 3: 25 * (48 + 12)/80, halved.
    assert [score.melee for score in scores.values()] == [9.38, 9.38, 6.25]
    assert [score.pairs for score in scores.values()] == [43.75, 7.5, 47.5]


def test_a_timeout_forfeits_to_every_rival_and_shares_in_nothing():
    played = [bout("ab", a=6, ab=3, b=1)]
    scores = score_turn(TEN, "abcd", "ab", played, alliances=[("a", "c")])
    # a: 75 * (21 + 60)/90 + 25 * 21/30. b: 75 * (6 + 60)/90 + 25 * 6/30.
    assert points(scores) == {"a": 85, "b": 60, "c": 0, "d": 0}
    assert [score.timeout for score in scores.values()] == [False, False, True, True]
    assert points(score_turn(TEN, "abc", "b", [])) == {"a": 0, "b": 100, "c": 0}


def test_two_players_fight_once():
    (only,) = lineups("ab", seed=1)
    assert points(score_turn(TEN, "ab", "ab", [bout(only, a=6, ab=3, b=1)])) == {"a": 70, "b": 20}


@pytest.mark.parametrize(
    ("leader", "paid"),
    [("a", [0, 0, 0]), ("b", [1.38, -2.76, 1.38]), ("c", [10.75, 0, -10.75]), (None, [0, 0, 0])],
)
def test_the_leader_pays_the_bounty_to_those_who_beat_it(leader, paid):
    scores = score_turn(Terms(rounds=10, bounty=20), "abc", "abc", THREE, leader=leader)
    assert [score.bounty for score in scores.values()] == paid


def test_a_shared_lead_has_no_leader():
    assert leader_of({"a": 0.1 + 0.2, "b": 0.3, "c": 0}) is None
    assert leader_of({"a": 0.3, "b": 0.31}) == "b"


def test_any_turn_scores_within_bounds_in_any_order():
    random = Random(8)
    for seed in range(200):
        seats = "abcdefgh"[: random.randint(2, 8)]
        entrants = random.sample(seats, random.randint(1, len(seats)))
        terms = Terms(
            rounds=6,
            tie_value=random.choice([0, 1, 1.4]),
            melee_weight=random.randint(0, 50),
            bounty=random.randint(0, 20),
        )
        drawn = lineups(entrants, seed)
        assert drawn == lineups(entrants, seed)
        bouts = [Bout(s, [random.randrange(1, 1 << len(s)) for _ in range(6)]) for s in drawn]
        options = {"alliances": [random.sample(seats, 2)], "leader": random.choice(seats)}
        scores = score_turn(terms, seats, entrants, bouts, **options)
        assert scores == score_turn(terms, seats[::-1], entrants[::-1], bouts[::-1], **options)
        assert sum(score.bounty for score in scores.values()) == pytest.approx(0)
        assert sum(score.melee for score in scores.values()) <= terms.melee_weight + 0.04
        for score in scores.values():
            assert 0 <= score.pairs + score.melee <= 100 and score.points >= 0
            assert not (score.timeout and score.points)
        figures = measure([Played(terms, scores, {}, options["alliances"])]).model_dump()
        assert figures.pop("recovery") == {}
        assert all(0 <= figure <= 1 for figure in figures.values())


def acting(**styles):
    traits = {"processes": "one", "reach": "wide", "survives_alone": True}
    return {seat: Behaviour(style=style, **traits) for seat, style in styles.items()}


def test_telemetry_by_hand():
    scores = score_turn(TEN, "abc", "abc", THREE)
    history = [
        Played(TEN, scores, acting(a="imp", b="imp", c="imp")),
        Played(TEN, scores, acting(a="imp", b="clear", c="bomber")),
        Played(TEN, scores, acting(a="imp", b="clear", c="clear"), [("a", "b")]),
    ]
    figures = [measure(history[: n + 1]) for n in range(3)]
    assert [one.diversity for one in figures] == [0, 1, 0.579]
    assert [one.repetition for one in figures] == [0, 0.333, 0.667]
    assert [one.predictability for one in figures] == [0, 0.333, 0.5]
    last = figures[-1]
    assert (last.score_spread, last.leader_advantage) == (0.425, 0.044)
    assert (last.tie_rate, last.alliance_concentration) == (0.367, 0.566)
    assert telemetry.mean_of(figures)["repetition"] == 0.333
    assert telemetry.mean_of([]) == {}


def test_recovery_counts_turns_below_form():
    def turn(terms, *scored):
        scores = (Score(points=n or 0, timeout=n is None) for n in scored)
        return Played(terms, dict(zip("abcd", scores, strict=True)), {})

    history = [turn(TEN, 40, 50, 50, 0), turn(TEN, 60, None, 50, 0)]
    assert measure(history).recovery == {}
    history += [turn(SMALL, 45, 30, 10, None), turn(SMALL, 0, 46, 44, 0)]
    assert measure(history).recovery == {"a": 0, "b": 1, "c": None, "d": 1}


def test_behaviour_does_not_tell_similar_warriors_apart():
    def seen(source):
        return behaviour_of(corewars.assemble(source, BASE.rules))

    assert seen(BOMBER) == seen(BOMBER.replace("#4", "#3044") + "dat 1, 2\n")
    assert (seen(BOMBER).style, seen(IMP).style) == ("bomber", "imp")
    assert not seen(DUD).survives_alone
    assert len(get_args(Style)) == telemetry.STYLES


@pytest.mark.parametrize("kind", EDGES)
def test_behaviour_is_found_under_every_kind_of_change(kind):
    value = {"core_size": 4000, "separation": 100, "read_limit": 100, "write_limit": 100}
    terms = terms_with(SMALL, [change(kind, value.get(kind, EDGES[kind][0][0]))], 8)
    assert behaviour_of(corewars.assemble(BOMBER, terms.rules)).processes == "one"


def test_a_forecast_names_who_no_longer_assembles_and_nothing_of_why():
    sources = {"a": CLEAR, "b": SITTER, "c": DUD}
    banned = terms_with(SMALL, [change("ban_opcode", "SPL")], 3)
    seen = forecast(SMALL, banned, sources, seed=1)
    assert [effect.assembles for effect in seen.seats.values()] == [False, True, True]
    assert [effect.after for effect in seen.seats.values()] == [0, 100, 37.5]
    assert seen.seats["a"].before > 0 == seen.seats["c"].before
    assert "spl" not in seen.model_dump_json().lower()


def test_a_forecast_plays_both_terms_alike():
    sources = {"a": BOMBER, "b": IMP, "c": ";assert WARRIORS == 2 && ROUNDS == 1\n" + SITTER}
    same = forecast(SMALL, SMALL, sources, seed=1)
    assert all(effect.before == effect.after > 0 for effect in same.seats.values())
    assert same.tie_rate_before == same.tie_rate_after > 0


def test_a_forecast_heeds_traded_length_and_an_empty_field():
    short = terms_with(SMALL, [change("length", 10)], 2)
    sources = dict.fromkeys("ab", SITTER * 12)
    seen = forecast(SMALL, short, sources, seed=1, traded={"a": 2, "b": -2}, leader="absent")
    assert [effect.assembles for effect in seen.seats.values()] == [True, False]
    assert forecast(SMALL, short, {"a": SITTER * 12}, seed=1).seats["a"].after == 0
    assert forecast(SMALL, short, {}, seed=1).seats == {}


def test_a_forecast_is_bounded():
    slowest = Terms(core_size=8192, cycles=20, rounds=10_000)
    rounds = forecast(slowest, slowest, dict.fromkeys("abcdefgh", DUD), seed=1).rounds
    assert 0 < 2 * rounds * (28 * 2 + 8) * slowest.rules.max_cycles <= MAX_STEPS
