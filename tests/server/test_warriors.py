import pytest
from server.harness import BOMBER, refusal, tokens, variant

import corewars


def test_the_same_name_and_code_is_the_same_warrior(alice, bob):
    source = ";name One\n" + BOMBER
    first = alice.submit_warrior(source=source)
    again = alice.submit_warrior(source=source + "; a comment\n")
    assert (first["created"], again["created"], again["id"]) == (True, False, first["id"])
    others = [
        alice.submit(";name Two\n" + BOMBER),
        alice.submit(source, "94"),
        alice.submit(source.replace("#4", "#8")),
        bob.submit(source),
    ]
    assert len({first["id"], *others}) == 5
    shown = alice.get_warrior(warrior_id=first["id"], detail=True)
    code = corewars.assemble(source, rules="cw88lite")
    assert (shown["source"], shown["hash"], shown["listing"]) == (source, code.hash, code.listing)


@pytest.mark.parametrize(
    ("line", "argument", "ruleset", "why"),
    [
        ("", None, "cw88lite", "default"),
        (";redcode", None, "cw88lite", "default"),
        (";redcode-94nop", None, "94nop", ";redcode"),
        (";redcode-94x verbose", None, "94x", ";redcode"),
        (";REDCODE-NANO", None, "nano", ";redcode"),
        (";redcode-94", "tiny", "tiny", "argument"),
        (";redcode-b", "94", "94", "argument"),
    ],
)
def test_which_ruleset_and_why(alice, line, argument, ruleset, why):
    reply = alice.submit_warrior(source=f"{line}\n{BOMBER}", ruleset=argument)
    assert reply["ruleset"] == ruleset
    assert why in reply["ruleset_reason"]


def test_an_unknown_ruleset_is_refused_with_the_known_ones(alice):
    refused = refusal(alice.submit_warrior, source=";redcode-b\n" + BOMBER)
    assert (refused.status, refused.code) == (400, "unknown_ruleset")
    assert set(refused.details["known"]) == set(corewars.PRESETS)


def test_a_lone_dat_operand_needs_a_named_ruleset(alice):
    assert refusal(alice.submit_warrior, source="dat #7").code == "ambiguous_ruleset"
    assert alice.submit_warrior(source="dat #0")["warnings"] == []
    for named in (
        {"source": "dat #7", "ruleset": "cw88lite"},
        {"source": ";redcode-cw88lite\ndat #7"},
    ):
        assert [w["code"] for w in alice.submit_warrior(**named)["warnings"]] == [
            "lone_dat_operand"
        ]


def test_every_mistake_is_reported(alice):
    refused = refusal(alice.submit_warrior, source="jmp nowhere\nmov 0, 1\njmp elsewhere\n")
    assert [error["line"] for error in refused.details["errors"]] == [1, 3]


def test_a_warrior_in_the_wrong_dialect_gets_a_short_error_that_names_every_line(alice):
    reply = alice.request("submit_warrior", source="mov.i >1, >2\n" * 15 + "jmp nowhere\n")
    modifier, mode, label = reply.json()["error"]["details"]["errors"]
    assert modifier["also_on_lines"] == mode["also_on_lines"] == list(range(2, 16))
    assert (label["line"], "also_on_lines" in label) == (16, False)
    assert tokens(reply.text) < 1000


def test_a_name_of_digits_may_come_as_a_number(alice):
    assert alice.submit_warrior(source=BOMBER, ruleset=94)["ruleset"] == "94"
    assert alice.tool("get_hill_standings", hill=88).structured_content["name"] == "88"
    assert refusal(alice.submit_warrior, source=BOMBER, ruleset=True).status == 400


def test_names_are_one_short_line_of_plain_text(alice):
    name = alice.submit_warrior(source=variant(BOMBER, "a\x1b[31m\u202eb" + "c" * 500))["name"]
    assert name.isprintable()
    assert len(name) == 64


def test_lists_are_paged_newest_first(alice):
    ids = [alice.submit(variant(BOMBER)) for _ in range(4)]
    first = alice.list_my_warriors(limit=2)
    second = alice.list_my_warriors(limit=2, before_id=first["next_before_id"])
    assert [row["id"] for row in first["warriors"] + second["warriors"]] == ids[::-1]
    assert second["next_before_id"] is None


def test_public_warriors_are_accepted(alice, corpus):
    for folder in (corpus / "warriors").iterdir():
        for path in sorted(folder.iterdir())[:5]:
            warrior = alice.submit(path.read_bytes().decode(errors="replace"), folder.name)
            expected = corewars.load(path, rules=folder.name)
            assert alice.get_warrior(warrior_id=warrior, detail=True)["listing"] == expected.listing
