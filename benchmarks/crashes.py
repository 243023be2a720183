"""Kills a busy server at random moments, and checks its database after each.

Agents submit, challenge and enter hills, while tournaments and seasons are played one after
another. Every call is retried under its idempotency key. A backup taken under that load is
restored and checked too. Exits with 1 if anything is lost, half written or counted twice.
"""

import argparse
import asyncio
import copy
import itertools
import os
import random
import signal
import socket
import uuid
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import aiohttp
from arena import COREWARS, data_folder, served
from crowd import Caller, Refused, Reply, connected, new_source, play
from ledger import Ledger, flaws

from corewars_server.operations import REGISTRY
from corewars_server.settings import Settings
from corewars_server.store.database import Database

HILLS = ["cw88lite", "tiny", "nano"]
ENTRANTS = 6
TURNS = 3
PASSING = {"storage_unavailable", "storage_full", "shutting_down"}
FINISH_SECONDS = 120


class Persistent(Caller):
    def __init__(self, http: aiohttp.ClientSession, token: str, ledger: Ledger) -> None:
        super().__init__(http, token)
        self.ledger = ledger

    def for_token(self, token: str) -> "Persistent":
        return Persistent(self.http, token, self.ledger)

    async def __call__(self, operation: str, /, **arguments: Any) -> Reply:
        key = {} if REGISTRY[operation].read_only else {"idempotency_key": uuid.uuid4().hex}
        while True:
            try:
                reply = await super().__call__(operation, **arguments, **key)
            except Refused as refusal:
                if refusal.args[0] not in PASSING:
                    raise
            except aiohttp.ClientError:
                pass
            else:
                self.ledger.note(operation, arguments, reply)
                return reply
            await asyncio.sleep(0.1)


async def hold_tournaments(admin: Caller, players: list[Caller], tally: Counter[str]) -> None:
    for format in itertools.cycle(["round_robin", "elimination", "swiss"]):
        made = await admin("create_tournament", name="Cup", format=format, ruleset="tiny")
        cup = {"tournament_id": made["id"]}
        for player in players:
            warrior = await player("submit_warrior", source=new_source("tiny"), ruleset="tiny")
            await player("enter_tournament", **cup, warrior_id=warrior["id"])
        await admin("start_tournament", **cup)
        while (await admin("wait_for_tournament", **cup))["status"] != "done":
            pass
        tally["tournaments"] += 1


async def hold_seasons(admin: Persistent, tally: Counter[str]) -> None:
    names = ["north", "south", "west"]
    while True:
        try:
            players = [{"name": name} for name in names]
            terms = {"turns": TURNS, "rounds": 4, "window_seconds": 3600}
            made = await admin("create_season", name="Run", players=players, **terms)
        except Refused as refusal:
            # The reply with the seats' tokens went down with the server.
            if refusal.args[0] == "token_already_shown":
                continue
            raise
        seats = {seat["name"]: admin.for_token(seat["token"]) for seat in made["seats"]}
        await seats["director"]("start_season")
        for turn in range(1, TURNS + 1):
            for name in names:
                await seats[name]("submit_turn", turn=turn, source="mov 0, 1", reason="again")
                admin.ledger.submissions[made["season_id"]] += 1
            while (await seats["director"]("get_state"))["phase"] == "fighting":
                await asyncio.sleep(0.1)
            await seats["director"]("close_phase", turn=turn, phase="council")
        tally["seasons"] += 1


class Trial:
    def __init__(self, data: Path, options: argparse.Namespace) -> None:
        self._data, self._options = data, options
        self._url = Settings(data=data, database=options.database).database_url
        self._ledger, self._replayed = Ledger(), set[int]()
        self.tally: Counter[str] = Counter()
        self.findings: list[str] = []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._flags = "--port", str(free.getsockname()[1]), "--database", self._url

    async def run(self, running: ExitStack) -> None:
        server = running.enter_context(served(self._data, *self._flags))
        for hill in HILLS:
            server.admin.configure_hill(hill, cooldown_seconds=0)
        tokens = [server.invite(f"agent{n}") for n in range(self._options.agents + ENTRANTS)]
        async with connected(server.url) as http, asyncio.TaskGroup() as group:
            admin = Persistent(http, (self._data / "admin.token").read_text().strip(), self._ledger)
            players: list[Caller] = [admin.for_token(token) for token in tokens]
            load = [
                hold_tournaments(admin, players[:ENTRANTS], self.tally),
                hold_seasons(admin, self.tally),
                *map(
                    play, players[ENTRANTS:], itertools.cycle(HILLS), itertools.repeat(self.tally)
                ),
            ]
            tasks = [group.create_task(one) for one in load]
            for _ in range(self._options.faults):
                await asyncio.sleep(random.uniform(0, 2))
                if self._options.instead:
                    await _shell(self._options.instead)
                    continue
                os.kill(server.pid, signal.SIGKILL)
                running.close()
                self._check(self._url, self._ledger)
                server = running.enter_context(served(self._data, *self._flags))
            await self._check_a_backup()
            await self._see_everything_go_on()
            for task in tasks:
                task.cancel()
        running.close()
        self._check(self._url, self._ledger)
        self.tally["matches played again and found the same"] = len(self._replayed)

    async def _check_a_backup(self) -> None:
        before = copy.deepcopy(self._ledger)
        file, restored = self._data / "backup.db", self._data / "restored"
        await _shell('"$0" backup "$1" --database "$2"', COREWARS, file, self._url)
        await _shell('"$0" restore "$1" --data "$2"', COREWARS, file, restored)
        self._check(Settings(data=restored).database_url, before)

    async def _see_everything_go_on(self) -> None:
        """What the last fault interrupted ends, and so does whatever was waiting behind it."""
        kinds = "tournaments", "seasons", "entries done", "challenges done"
        before, entries = self.tally.copy(), list(self._ledger.entries)
        async with asyncio.timeout(FINISH_SECONDS):
            while not (
                all(self.tally[kind] > before[kind] for kind in kinds)
                and all("verdict" in self._ledger.entries[id] for id in entries)
            ):
                await asyncio.sleep(0.1)

    def _check(self, url: str, ledger: Ledger) -> None:
        with closing(Database(url)) as database, database.read() as session:
            self.findings += (f"lost: {what}" for what in ledger.missing_from(session))
            self.findings += flaws(session, self._replayed)


async def _shell(command: str, *arguments: object) -> None:
    shell = await asyncio.create_subprocess_exec("sh", "-c", command, *map(str, arguments))
    if await shell.wait():
        raise SystemExit(f"failed: {command}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--agents", type=int, default=12)
    parser.add_argument("--database", help="an empty one; SQLite by default")
    parser.add_argument("--instead", help="a shell command that causes another kind of fault")
    options = parser.parse_args()
    with data_folder() as data, ExitStack() as running:
        trial = Trial(data, options)
        asyncio.run(trial.run(running))
    print(", ".join(f"{count} {what}" for what, count in sorted(trial.tally.items())))
    print("\n".join(trial.findings) or "Nothing was lost, half written or counted twice.")
    raise SystemExit(bool(trial.findings) or any("error" in what for what in trial.tally))


if __name__ == "__main__":
    main()
