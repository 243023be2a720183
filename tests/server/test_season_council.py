import asyncio
import json
import re
from pathlib import Path

import pytest
from server.harness import BOMBER, User, refusal, tokens

import corewars
from corewars_server.operations import REGISTRY
from corewars_server.store.tables import Role

IMP = "mov 0, 1\n"
BIASES = ("aggressive", "diplomatic", "exploratory", "adaptive")
SOUND = {"legal": True, "fair": True, "playable": True}
POWERS = {
    "get_telemetry": {"observer", "difficulty", "provocateur", "judge"},
    "name_patterns": {"observer"},
    "rate_difficulty": {"difficulty"},
    "propose_change": {"provocateur"},
    "propose_nothing": {"provocateur", "evolution"},
    "get_proposal": {"judge"},
    "judge_proposal": {"judge"},
    "get_season_review": {"evolution"},
    "propose_permanent_change": {"evolution"},
}


class Table:
    """A season's seats, as attributes."""

    def __init__(self, server, players=("ada", "bo"), **options):
        self.server, self.players, self.turn = server, players, 0
        seats = [{"name": name, "bias": bias} for name, bias in zip(players, BIASES, strict=False)]
        made = server.admin.create_season(
            name="Council", players=seats, rounds=4, window_seconds=3600, seed=1, **options
        )
        self.id = made["season_id"]
        self.seats = {seat["name"]: User(server, seat["token"]) for seat in made["seats"]}
        vars(self).update(self.seats)

    def play(self, sources=(BOMBER, IMP)):
        """On to the next turn's council."""
        if self.turn:
            self.close()
        else:
            self.director.start_season()
        self.turn += 1
        for name, source in zip(self.players, sources, strict=True):
            self.seats[name].submit_turn(turn=self.turn, source=source, reason="why not")
        self.server.until(lambda: self.public()["phase"] == "council")
        return self

    def close(self, phase="council"):
        self.director.close_phase(turn=self.turn, phase=phase)

    def public(self):
        return self.server.spectator.get_season(season_id=self.id)

    def events(self, *types):
        log = self.server.spectator.get_season_events(season_id=self.id, limit=200)["events"]
        return [event for event in log if event["type"] in types]

    def woken(self):
        return [seat["name"] for seat in self.director.get_wake_list()["seats"]]

    def propose(self, kind, value, turns=1):
        return self.provocateur.propose_change(kind=kind, value=value, turns=turns, reason="stale")

    def approve(self, proposal, approve=True, **findings):
        return self.judge.judge_proposal(
            proposal_id=proposal["proposal_id"],
            approve=approve,
            reason="rule 8",
            **SOUND | findings,
        )


@pytest.fixture(scope="module")
def unstarted(server):
    return Table(server, players=("ada", "bo", "cy", "di"))


def test_each_seat_is_refused_the_powers_of_the_others(unstarted):
    for name, seat in unstarted.seats.items():
        for tool in (tool for tool, holders in POWERS.items() if name not in holders):
            assert refusal(getattr(seat, tool)).code == "forbidden", (name, tool)
    for tool, holders in POWERS.items():
        assert REGISTRY[tool].roles == holders


def test_a_charter_is_short_and_names_only_tools_that_the_seat_has(unstarted):
    for name, seat in unstarted.seats.items():
        reply = seat.get_charter()
        named = set(re.findall(r"[a-z]+_[a-z_]+", reply["charter"])) & set(REGISTRY)
        assert reply["seat"] == name and tokens(json.dumps(reply)) < 1000
        assert all(Role(reply["role"]) in REGISTRY[tool].roles for tool in named)
        assert {tool for tool, holders in POWERS.items() if name in holders} <= named
    for name, bias in zip(unstarted.players, BIASES, strict=True):
        assert f"bias is {bias}" in unstarted.seats[name].get_charter()["charter"]
    assert "melee_weight: a whole percentage" in unstarted.provocateur.get_charter()["charter"]


def test_anyone_reads_the_constitution_and_it_is_no_players_tool(server, alice, unstarted):
    rules = server.spectator.get_constitution()["rules"]
    assert rules == alice.get_constitution()["rules"] == unstarted.judge.get_constitution()["rules"]
    assert [rule["fixed"] for rule in rules] == [True] * 2 + [False] * 8
    assert corewars.Client(server.url).constitution() == rules
    assert "impersonated or substituted" in rules[0]["text"]
    assert "audited and explained in public" in rules[1]["text"]
    manual = " ".join((Path(__file__).parents[2] / "docs/season-rules.md").read_text().split())
    assert all(f"{rule['number']}. {rule['text']}" in manual for rule in rules)

    async def tools():
        async with alice.mcp() as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert asyncio.run(tools()).isdisjoint({*POWERS, "get_charter", "get_constitution"})


def test_the_council_does_not_sit_before_a_turn_is_played(unstarted):
    assert unstarted.observer.get_telemetry()["turns"] == []
    assert refusal(unstarted.observer.name_patterns, patterns=["calm"]).code == "wrong_phase"
    assert refusal(unstarted.propose, "bounty", 5).code == "wrong_phase"
    assert refusal(unstarted.judge.get_proposal).code == "proposal_not_found"


@pytest.mark.parametrize(
    ("seat", "tool", "arguments"),
    [
        ("observer", "name_patterns", {"patterns": []}),
        ("observer", "name_patterns", {"patterns": ["x"] * 6}),
        ("observer", "name_patterns", {"patterns": ["x" * 141]}),
        ("difficulty", "rate_difficulty", {"rating": 10.5, "reason": "hard"}),
        ("difficulty", "rate_difficulty", {"rating": 5, "reason": "x" * 281}),
        ("provocateur", "propose_nothing", {"reason": " \n"}),
        ("provocateur", "propose_nothing", {"reason": "a\0"}),
        ("provocateur", "propose_change", {"kind": "bounty", "value": 5, "reason": "for ever"}),
        ("judge", "judge_proposal", {"proposal_id": 1, "approve": True, **SOUND, "reason": ""}),
        (
            "judge",
            "judge_proposal",
            {"proposal_id": 1, "approve": True, **SOUND, "reason": "milder", "value": 3},
        ),
    ],
)
def test_bad_arguments(unstarted, seat, tool, arguments):
    assert refusal(getattr(unstarted.seats[seat], tool), **arguments).code == "invalid_arguments"


def test_a_sitting_in_order_with_one_act_each(server):
    table = Table(server, turns=3).play()
    assert table.woken()[:3] == ["observer", "difficulty", "provocateur"]
    for _ in range(2):
        assert table.observer.name_patterns(patterns=["imps\r\n<b>tie</b>\x1b"])["turn"] == 1
        table.difficulty.rate_difficulty(rating=2, reason="ties")
        proposal = table.propose("ban_opcode", "add")
    assert table.woken()[0] == "judge"
    assert refusal(table.observer.name_patterns, patterns=["more"]).code == "already_acted"
    assert refusal(table.difficulty.rate_difficulty, rating=3, reason="ties").status == 409
    assert refusal(table.propose, "bounty", 5).code == "already_acted"
    assert refusal(table.provocateur.propose_nothing, reason="no").code == "already_acted"

    seen = table.judge.get_telemetry()
    assert seen["patterns"] == ["imps <b>tie</b>\ufffd"] and seen["turns"][0]["difficulty"] == 2
    assert set(seen["turns"][0]["styles"]) == {"ada", "bo"}
    forecast = table.judge.get_proposal()["forecast"]["seats"]
    assert [forecast[name]["assembles"] for name in table.players] == [False, True]
    assert forecast["bo"]["after"] == 100 > forecast["bo"]["before"]

    for finding in SOUND:
        refused = refusal(table.approve, proposal, **{finding: False})
        assert refused.code == "cannot_approve" and finding in refused.message
    assert table.approve(proposal) == table.approve(proposal)
    assert refusal(table.approve, proposal, approve=False).code == "proposal_closed"
    assert table.woken() == ["director"]

    table.close()
    assert table.propose("ban_opcode", "add")["status"] == "approved"
    acts = ("patterns_named", "difficulty_rated", "change_proposed", "proposal_judged")
    assert sorted(event["type"] for event in table.events(*acts)) == sorted(acts)


def test_a_retry_with_a_key_is_not_taken_for_the_next_turns_act(server):
    table = Table(server, turns=4)
    change = {"kind": "bounty", "value": 5, "turns": 1, "reason": "stale"}

    def sit():
        table.play()
        return [
            table.observer.name_patterns(patterns=["imps"], idempotency_key="k"),
            table.difficulty.rate_difficulty(rating=1, reason="imps", idempotency_key="k"),
            table.provocateur.propose_change(**change, idempotency_key="k") | {"status": None},
        ]

    assert sit() == sit()
    assert len(table.events("patterns_named", "difficulty_rated", "change_proposed")) == 3


def test_a_lone_warrior_gives_no_forecast(server):
    table = Table(server, turns=3)
    table.director.start_season()
    table.ada.submit_turn(turn=1, source=IMP, reason="alone")
    table.director.close_phase(turn=1, phase="submitting")
    server.until(lambda: table.public()["phase"] == "council")
    table.propose("bounty", 5)
    assert table.judge.get_proposal()["forecast"] is None


def test_only_an_approved_change_holds_and_only_after_its_notice(server):
    table = Table(server, turns=5).play()
    for kind, value, code in [
        ("ban_opcode", "MOV", "change_out_of_bounds"),
        ("separation", 20, "unplayable_change"),
        ("melee_weight", 25, "change_without_effect"),
    ]:
        assert refusal(table.propose, kind, value).code == code
    assert refusal(table.judge.get_proposal).code == "proposal_not_found"

    # Neither the Observer nor Difficulty has spoken, which holds nobody up.
    assert table.approve(table.propose("processes", 8))["first_turn"] == 3
    rules = [table.play().judge.get_telemetry()["rules"]]
    assert table.approve(table.propose("bounty", 9), approve=False)["status"] == "rejected"
    rules.append(table.play((IMP, IMP)).judge.get_telemetry()["rules"])
    unjudged = table.propose("bounty", 9)
    rules.append(table.play().judge.get_telemetry()["rules"])
    assert "lapsed" in refusal(table.approve, unjudged).message
    assert refusal(table.propose, "bounty", 7).code == "change_too_late"
    assert "in time" in table.director.get_wake_list()["seats"][2]["why"]
    seen = table.play().judge.get_telemetry()
    held = [(terms["processes"], terms["bounty"]) for terms in [*rules, seen["rules"]]]
    assert held == [(8000, 0), (8, 0), (8000, 0), (8000, 0)]
    assert tokens(json.dumps(seen, separators=(",", ":"))) < 1000

    table.close()
    table.director.open_evolution()
    newer = table.evolution.get_season_review(limit=2)
    assert [one["status"] for one in newer["proposals"]] == ["lapsed", "rejected"]
    assert not any("shifts" in one for one in newer["proposals"])
    (approved,) = table.evolution.get_season_review(before_id=newer["next_before_id"])["proposals"]
    assert approved["shifts"]["diversity"] == -1


def test_evolution_learns_nothing_of_a_live_season(server):
    table = Table(server, turns=1)

    def everything():
        offered = {"season_id": table.id, "ruleset": "94nop", "timeout": 0}
        offered |= {"kind": "bounty", "value": 1, "reason": "early"}
        return {
            name: table.evolution.request(
                name, **{k: v for k, v in offered.items() if k in one.arguments.model_fields}
            ).text
            for name, one in REGISTRY.items()
            if Role.EVOLUTION in one.roles
        }

    before = everything()
    assert {"get_state", "wait_for_turn", "get_season_review"} <= set(before)
    table.play()
    assert everything() == before
    table.close()
    assert everything() == before


@pytest.mark.parametrize(("verdict", "bounty"), [(True, 10), (False, 0), (None, 0)])
def test_the_next_generation_inherits_only_what_the_judge_approved(server, verdict, bounty):
    table = Table(server, turns=1).play()
    table.provocateur.propose_nothing(reason="too late")
    table.close()
    table.director.open_evolution()
    assert table.woken()[0] == "evolution"
    propose = table.evolution.propose_permanent_change
    assert refusal(propose, kind="separation", value=20, reason="x").code == "unplayable_change"
    proposal = propose(kind="bounty", value="10", reason="runaway leaders")
    assert table.woken()[0] == "judge" and table.judge.get_proposal()["forecast"]
    if verdict is not None:
        table.approve(proposal, verdict)
    assert refusal(propose, kind="bounty", value=5, reason="less").code == "already_acted"
    table.close("evolution")
    heir = Table(server, after_season_id=table.id)
    assert heir.judge.get_telemetry()["rules"]["bounty"] == bounty
