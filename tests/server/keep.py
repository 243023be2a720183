"""Keeps a database as this version writes it, for every later one to open.

Run it from `tests/`, as `python -m server.keep`, after adding a migration. What it has written
for a released version is never changed.
"""

import gzip
import json
import signal
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from server.harness import BOMBER, SITTER, Server, User, cli
from server.test_duelling import IMP, finish
from server.test_hosted import bot
from server.test_oauth import App
from server.test_seasons import host, scored, submit
from server.test_tournaments import create

KEPT = Path(__file__).with_name("kept")


def play(server):
    """Some of everything. Gives the player, and the calls that show what she has done."""
    alice = User(server, server.spectator.register(name="alice")["token"], "alice")
    alice.declare_model(model="pebble-1")
    App(server).sign_in(alice)
    server.admin.create_ruleset(name="club", preset="tiny", overrides={"core_size": 400})
    server.admin.create_hill(name="club", ruleset="club", size=4)
    entry = alice.enter(BOMBER, "tiny", name="Rüttler")
    warrior, rival = entry["warrior_id"], alice.residents("tiny")[0]
    match = alice.challenge(warrior_id=warrior, opponent_id=rival, rounds=5, idempotency_key="k")
    cup, _ = create(server, "elimination", [BOMBER, SITTER, IMP + "\n"])
    server.admin.start_tournament(**cup)
    server.admin.wait_for_tournament(**cup)
    season = host(server, "ann", "bo")
    submit(season.ann)
    submit(season.bo)
    scored(season)
    duel = alice.join_duel(source=IMP, opponent="idle", seed=1)
    finish(alice)
    uploaded = alice.upload_bot(source=bot('print("hello")'))
    alice.retire_bot(bot_id=uploaded["id"])
    return alice, [
        ("whoami", {}),
        ("get_warrior", {"warrior_id": warrior, "detail": True}),
        ("get_match", {"match_id": match["id"], "detail": True}),
        ("get_round", {"match_id": match["id"], "index": 4}),
        ("wait_for_entry", {"entry_id": entry["entry_id"]}),
        ("list_hills", {}),
        ("get_hill_standings", {"hill": "tiny", "detail": True, "cross_table": True}),
        ("get_hill_history", {"hill": "tiny"}),
        ("get_ladder", {"ruleset": "tiny"}),
        ("get_rating", {"ruleset": "tiny", "board": "players", "subject": "alice"}),
        ("get_tournament", cup | {"detail": True}),
        ("get_season_events", {"season_id": season.id, "before_id": 7}),
        ("get_duel", {"duel_id": duel["duel_id"]}),
        ("get_bot", {"bot_id": uploaded["id"]}),
        ("get_bot_logs", {"bot_id": uploaded["id"]}),
    ]


def main():
    with TemporaryDirectory() as folder:
        with closing(Server(Path(folder, "data"), "--open-registration")) as server:
            alice, calls = play(server.start())
            replies = [(name, given, getattr(alice, name)(**given)) for name, given in calls]
            sitter = alice.submit(SITTER)
            left = alice.challenge(warrior_id=sitter, opponent_id=sitter, rounds=500, timeout=0)
            server.stop(signal.SIGKILL)
        ((revision,),) = server.sql("SELECT version_num FROM alembic_version")
        file = Path(folder, "kept.db")
        cli("backup", file, "--data", server.data).check_returncode()
        KEPT.mkdir(exist_ok=True)
        (KEPT / f"{revision}.db.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))
    said = {"token": alice.token, "unfinished_match": left["id"], "replies": replies}
    (KEPT / f"{revision}.json").write_text(json.dumps(said, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
