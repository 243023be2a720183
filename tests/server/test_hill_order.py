"""Simultaneous entries, against the same hill worked out with the library alone."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import corewars

pytestmark = pytest.mark.both_backends

SIZE, CAP, ROUNDS = 6, 2, 20


class PaperHill:
    def __init__(self):
        self.residents, self.owners, self.code, self.results = [], {}, {}, {}

    def fight(self, challenger, rivals, seeds):
        assert set(seeds) == set(rivals)
        for rival in rivals:
            pair = self.code[challenger], self.code[rival]
            match = corewars.battle(*pair, rounds=ROUNDS, seed=seeds[rival])
            self.results[challenger, rival] = match.wins[0], match.ties
            self.results[rival, challenger] = match.wins[1], match.ties

    def strangers(self, warrior, field):
        return [other for other in field if self.owners[other] != self.owners[warrior]]

    def table(self, field):
        """`field` is in order of seniority, which a stable sort keeps."""
        rows = []
        for warrior in field:
            records = [self.results[warrior, other] for other in self.strangers(warrior, field)]
            wins, ties = (sum(record[n] for record in records) for n in (0, 1))
            share = Fraction(3 * wins + ties, 3 * ROUNDS * len(records) or 1)
            rows.append((warrior, share, wins, ties))
        return sorted(rows, key=lambda row: (-row[1], -row[2]))

    def enter(self, warrior, qualifying, standing):
        self.fight(warrior, self.residents, qualifying)
        ranked = [row[0] for row in self.table([*self.residents, warrior])]
        own = [one for one in ranked if self.owners[one] == self.owners[warrior]]
        dropped = own[-1] if len(own) > CAP else ranked[-1] if len(ranked) > SIZE else None
        if dropped == warrior:
            return "rejected"
        self.residents = [one for one in self.residents if one != dropped]
        self.fight(warrior, self.strangers(warrior, self.residents), standing)
        self.residents.append(warrior)
        return "admitted"


def test_twenty_simultaneous_entries_give_what_replaying_them_in_order_gives(start_server):
    server = start_server()
    admin, paper = server.admin, PaperHill()
    admin.set_visibility(ruleset="nano", visibility="open")
    admin.create_hill(name="rush", ruleset="nano", rounds=ROUNDS, size=SIZE)
    admin.configure_hill(hill="rush", cooldown_seconds=0, player_cap=CAP)
    for step, owner in enumerate([server.player() for _ in range(5)] * 4, start=3):
        source = f"add #{step}, 3\nmov 2, @2\njmp -2\n"
        id = owner.submit(source, "nano")
        paper.owners[id], paper.code[id] = owner, corewars.assemble(source, rules="nano")

    def enter(id):
        return paper.owners[id].enter_hill(warrior_id=id, hill="rush", timeout=60)

    def seeds(match_ids):
        played = (admin.get_match(match_id=id) for id in match_ids)
        return {match["warriors"][1]["id"]: match["seed"] for match in played}

    with ThreadPoolExecutor(20) as pool:
        entries = sorted(pool.map(enter, paper.code), key=lambda entry: entry["entry_id"])
    assert len(entries) == 20
    for entry in entries:
        sets = seeds(entry["match_ids"]), seeds(entry["standing_match_ids"])
        assert paper.enter(entry["warrior_id"], *sets) == entry["verdict"]
    standings = admin.get_hill_standings(hill="rush", detail=True)["standings"]
    assert [(row["warrior_id"], row["score"], row["wins"], row["ties"]) for row in standings] == [
        (id, round(float(100 * share), 2), wins, ties)
        for id, share, wins, ties in paper.table(paper.residents)
    ]
