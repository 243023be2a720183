"""Custom rulesets and hills, and removing residents."""

import pytest
from server.harness import BOMBER, DUD, SITTER, refusal, variant

from corewars_server.store import entries
from corewars_server.store.database import Database
from corewars_server.store.lookup import by_id, by_name
from corewars_server.store.tables import Hill, Warrior


@pytest.fixture(scope="module")
def server(start_module_server):
    return start_module_server()


def test_a_custom_ruleset_is_played_everywhere(server, alice, bob):
    overrides = {"core_size": 400, "max_cycles": 900}
    server.admin.create_ruleset(name="club", preset="tiny", overrides=overrides, rounds=6)
    server.admin.create_hill(name="club", ruleset="club", rounds=4, size=2)
    rules = alice.get_rules(ruleset="club")
    assert overrides.items() <= rules["settings"].items()
    assert "400 cells" in rules["primer"]
    bomber = alice.submit_warrior(source=rules["examples"][0])
    assert bomber["ruleset"] == "club"
    assert refusal(alice.benchmark, warrior_id=bomber["id"]).code == "no_opponents"
    dud = bob.enter(DUD, "club")["warrior_id"]
    assert alice.challenge(warrior_id=bomber["id"], opponent_id=dud)["wins"] == [6, 0]
    assert alice.check(source=";assert CORESIZE == 400\n" + BOMBER, ruleset="club")["ok"]
    assert alice.benchmark(warrior_id=bomber["id"], hill="club")["score"] == 300
    assert bob.explain(warrior_id=dud, opponent_ids=[bomber["id"]], rounds=4)["losses"] == 4
    assert bob.trace(warrior_id=dud, opponent_id=bomber["id"])["result"] == "loss"
    assert alice.enter_hill(warrior_id=bomber["id"], hill="club", timeout=60)["rank"] == 1

    assert server.admin.remove_resident(hill="club", warrior_id=dud)["residents"] == 1
    (row,) = alice.get_hill_standings(hill="club", detail=True)["standings"]
    assert (row["warrior_id"], row["wins"]) == (bomber["id"], 0)
    assert refusal(server.admin.remove_resident, hill="club", warrior_id=dud).status == 404


def test_examples_that_the_rules_forbid_are_left_out(server):
    server.admin.create_ruleset(name="noadd", preset="94", overrides={"banned_opcodes": ["ADD"]})
    (example,) = server.spectator.get_rules(ruleset="noadd")["examples"]
    assert ";name Imp" in example


def test_a_primer_gives_its_rulesets_bans_and_limits(server, alice):
    overrides = {"banned_opcodes": ["spl", "mul"], "banned_modes": ["}"], "write_limit": 500}
    server.admin.create_ruleset(name="strict", preset="94", overrides=overrides)
    primer = alice.get_rules(ruleset="strict")["primer"]
    for words in ("opcodes: MUL SPL\n", "modes: }\n", "write only from -249 to 250 cells"):
        assert words in primer
    assert "This ruleset bans" not in alice.get_rules(ruleset="94nop")["primer"]


@pytest.mark.parametrize(
    "overrides",
    [
        {"core_size": 10},
        {"core_size": 80_000},
        {"core_size": "big"},
        {"colour": 1},
        {"name": "other"},
        {"self": 1},
        {"dialect": []},
        {"dialect": "\ud800"},
        {"banned_opcodes": 5},
        {"banned_opcodes": ["XYZ"]},
    ],
)
def test_bad_settings_are_refused(server, overrides):
    assert refusal(server.admin.create_ruleset, name="x", overrides=overrides).status == 400


def test_names_work_and_roles_are_checked(server, alice):
    for name, base in (("create_ruleset", {"preset": "94x"}), ("create_hill", {"ruleset": "94x"})):
        create = getattr(server.admin, name)
        assert refusal(create, name="94", **base).code == "name_taken"
        assert refusal(create, name="a/B", **base).code == "invalid_arguments"
        assert refusal(create, name="long", rounds=401, **base).code == "too_many_rounds"
        assert refusal(getattr(alice, name), name="mine", **base).status == 403
    assert refusal(alice.remove_resident, hill="94", warrior_id=1).status == 403


def test_nobody_is_removed_during_an_entry(server, alice):
    resident = alice.residents("nano")[0]
    warrior = alice.submit(variant(SITTER), "nano")
    database = Database(server.database)
    # The server does not know of matches that are queued behind its back, so this never ends.
    with database.write() as session:
        entries.add(
            session, by_name(session, Hill, "nano"), by_id(session, Warrior, warrior), "unplayed"
        )
    database.close()
    refused = refusal(server.admin.remove_resident, hill="nano", warrior_id=resident)
    assert refused.code == "hill_busy"
    assert resident in alice.residents("nano")
