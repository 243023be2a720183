"""Conformance with pMARS on public warriors."""

import json
import re
from functools import cache

import corewars

load = cache(corewars.load)


def rows(corpus, name):
    found = [json.loads(line) for line in (corpus / name).read_text("utf-8").splitlines()]
    assert found
    return found


def pair(corpus, row):
    return [load(corpus / row[side], row["ruleset"]) for side in "ab"]


def test_presets_have_the_hills_settings(corpus):
    for name, settings in json.loads((corpus / "rulesets.json").read_text()).items():
        del settings["pmars_flags"]
        assert settings.items() <= corewars.PRESETS[name].to_dict().items()


def test_listings(corpus):
    for row in rows(corpus, "listings.jsonl"):
        warrior = load(corpus / row["path"], row["ruleset"])
        listing = [str(instruction) for instruction in warrior.instructions]
        if re.search(r"^\s*dat#9$", warrior.source, re.MULTILINE):
            # With no blank after an opcode pMARS picks up a stray digit, which we do not copy.
            row["listing"][row["listing"].index("DAT.F #0, #90")] = "DAT.F #0, #9"
        assert (listing, warrior.start, warrior.pin) == (row["listing"], row["start"], row["pin"])
        for ours, theirs in ((warrior.name, row["name"]), (warrior.author, row["author"])):
            # A byte that is not UTF-8 reads as U+FFFD.
            assert re.fullmatch(re.escape(ours).replace("\ufffd", "[\x80-\xff]"), theirs)
        again = corewars.assemble(warrior.listing, warrior.rules)
        assert (again.instructions, again.start, again.pin) == (
            warrior.instructions,
            warrior.start,
            warrior.pin,
        )


def test_battles(corpus):
    for number, row in enumerate(rows(corpus, "battles.jsonl")):
        # Every fourth round is watched, which runs it on other handlers.
        played = corewars.run_round(
            *pair(corpus, row), positions=(0, row["position"]), forensics=number % 4 == 0
        )
        assert played.winner == {"a": 0, "b": 1, "tie": None}[row["result"]], row
        assert played.cycles == row.get("cycles", played.cycles), row


def test_matches(corpus):
    for row in rows(corpus, "matches.jsonl"):
        placements = [
            ((0, position), "ab".index(starter))
            for position, starter in zip(row["positions"], row["starters"], strict=True)
        ]
        match = corewars.battle(*pair(corpus, row), rounds=placements)
        outcomes = "".join("t" if r.winner is None else "ab"[r.winner] for r in match.rounds)
        assert outcomes == row["outcomes"], row
        assert (*match.wins, match.ties) == (row["a_wins"], row["b_wins"], row["ties"])
