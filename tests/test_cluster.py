"""One real Dask scheduler, with worker processes, under the library, the command and a server."""

import json
import pickle
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import distributed
import pytest
from server.harness import BOMBER, PATIENCE, SITTER, cli, refusal, variant

import corewars
from corewars import ClusterError, SettingsError
from corewars._execution import batches

SEEDS = Path(__file__).parents[1] / "seeds"
TINY = corewars.house("tiny")
# Bombs with a step that it keeps in p-space, and changes in every round.
LEARNER = corewars.assemble(
    "ldp.ab #1, s\nadd #7, s\nstp.b s, #1\ns add #0, b\nmov b, @b\njmp s\nb dat 0, 9", "tiny"
)
COUNTER = corewars.assemble("djn 0, #ROUNDS\ndat 0", "tiny")
STEPPER = "step equ 4\nadd #step, 3\nmov 2, @2\njmp -2\ndat 0"
IMP = corewars.assemble("mov 0, 1")

WORKER = """
import asyncio, sys, distributed

async def work():
    async with distributed.Worker(
        sys.argv[1], name=sys.argv[2], nthreads=1, host="127.0.0.1", dashboard_address=None
    ) as worker:
        await worker.finished()

asyncio.run(work())
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Dask:
    """A scheduler in this process, and workers in their own."""

    def __init__(self):
        self.workers = {}
        self.open(0)
        self.address = self.cluster.scheduler_address

    def open(self, port):
        self.cluster = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            scheduler_port=port,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        )
        self.scheduler = self.cluster.scheduler
        self.client = distributed.Client(self.cluster, set_as_default=False)

    def close(self):
        self.only()
        self.client.close()
        self.cluster.close()

    def launch(self, name, prelude=""):
        command = [sys.executable, "-c", prelude + WORKER, self.address, name]
        self.workers[name] = subprocess.Popen(command, stderr=subprocess.DEVNULL)

    def kill(self, name):
        self.workers[name].kill()
        self.workers.pop(name).wait()

    def only(self, *names):
        for name in self.workers.keys() - names:
            self.kill(name)
        for name in set(names) - self.workers.keys():
            self.launch(name)
        until(lambda: set(self.scheduler.aliases) == set(names))

    def played(self):
        """The batches that each worker has run."""
        counts = self.client.run(lambda dask_worker: dask_worker.state.executed_count)
        return {name: counts[address] for name, address in self.scheduler.aliases.items()}

    def running(self):
        return sum(self.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


@pytest.fixture(scope="module")
def dask():
    dask = Dask()
    yield dask
    dask.close()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("COREWARS_CLUSTER_TIMEOUT", "0.5")


@pytest.fixture
def deaf_address():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def test_results_are_those_of_local_threads(dask, monkeypatch):
    dask.only("a", "b")
    monkeypatch.setattr(batches, "SMALLEST", 1)
    monkeypatch.setattr(batches, "EFFICIENT", 1)
    monkeypatch.setattr(batches, "PER_THREAD", 3)
    lite, nano = corewars.house("cw88lite"), corewars.house("nano")
    placements = [((0, 100 + 9 * n), n % 2) for n in range(23)]
    field = [*TINY, LEARNER, COUNTER, *TINY[:2]]
    calls = [
        (corewars.battle, TINY[:2], {"rounds": 51, "forensics": True}),
        (corewars.battle, TINY, {"rounds": 20, "forensics": True}),
        (corewars.battle, nano[:2], {"rounds": "all"}),
        (corewars.battle, nano[:2], {"rounds": 45_000}),
        (corewars.battle, lite[:2], {"rounds": 7}),
        (corewars.battle, [LEARNER, TINY[0]], {"rounds": 40}),
        (corewars.battle, [COUNTER, TINY[0]], {"rounds": placements}),
        (corewars.round_robin, [field], {"rounds": 9}),
        (corewars.round_robin, [[LEARNER, *TINY[:2]]], {"rounds": 31}),
        (corewars.round_robin, [nano], {"rounds": "all"}),
        (corewars.gauntlet, [field, TINY[:3]], {"rounds": placements}),
        (corewars.gauntlet, [TINY[0], field], {"rounds": 9}),
        (corewars.gauntlet, [TINY[0], TINY[:2]], {"rounds": 30}),
        (corewars.benchmark, [TINY[0], field], {"rounds": 20}),
        (corewars.compare, [TINY[0], TINY[1], [LEARNER, TINY[2]]], {"max_rounds": 200}),
        (corewars.tune, [STEPPER, {"step": (1, 79)}], {"rules": "nano", "budget": 2000}),
    ]
    for call, arguments, options in calls:
        there = call(*arguments, **options, cluster=dask.client)
        here = call(*arguments, **options, seed=there.seed)
        assert there == here == pickle.loads(pickle.dumps(there)), (call, options)
    assert min(dask.played().values()) >= len(calls)


def test_an_address_is_connected_to_for_the_call_alone(dask):
    dask.only("a", "b")
    clients, reports = set(dask.scheduler.clients), []

    def progress(*report):
        reports.append(report)
        with pytest.raises(ValueError, match="No clients"):
            distributed.default_client()

    corewars.round_robin(TINY, rounds=300, cluster=dask.address, progress=progress)
    assert reports == sorted(reports) and reports[-1] == (3000, 3000)
    until(lambda: set(dask.scheduler.clients) == clients and not dask.scheduler.tasks)


def test_the_command_takes_a_cluster(dask):
    dask.only("a", "b")
    before, file = sum(dask.played().values()), SEEDS / "tiny/flint.red"
    shown = cli("benchmark", file, "--seed=1", "--format=json", COREWARS_CLUSTER=dask.address)
    assert shown.stderr == ""
    here = corewars.benchmark(corewars.load(file, "tiny"), seed=1)
    assert json.loads(shown.stdout)["score"] == here.score
    assert sum(dask.played().values()) > before


def test_an_interruption_stops_even_a_running_batch(dask):
    dask.only("a", "b")
    # With p-space its hours of rounds are one batch.
    sitter = corewars.assemble("stp 0, 1\njmp -1")

    def interrupt(*_):
        if dask.running():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corewars.round_robin([sitter] * 5, rounds=10**7, cluster=dask.client, progress=interrupt)
    until(lambda: not dask.scheduler.tasks and not dask.running())


def test_calls_that_share_a_client_survive_each_others_interruptions(dask):
    dask.only("a", "b")

    def impatiently(seed):
        def interrupt(done, _):
            if seed % 2 and done:
                raise InterruptedError

        with suppress(InterruptedError):
            return corewars.round_robin(TINY, seed=seed, cluster=dask.client, progress=interrupt)

    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(impatiently, range(8)))
    assert tables[::2] == [corewars.round_robin(TINY, seed=seed) for seed in range(0, 8, 2)]


def test_a_dead_worker_costs_only_time(dask, monkeypatch):
    dask.only("a", "b")
    monkeypatch.setattr(batches, "LARGEST", 30_000_000)

    def kill(done, total):
        busy = dask.scheduler.workers.get(dask.scheduler.aliases.get("b"))
        if "b" in dask.workers and busy.processing:
            dask.kill("b")

    field = corewars.house("94nop")[:4]
    there = corewars.round_robin(field, rounds=150, cluster=dask.client, progress=kill)
    assert "b" not in dask.workers
    assert there == corewars.round_robin(field, rounds=150, seed=there.seed)


def test_unfit_workers_are_refused_by_name(dask, monkeypatch, caplog):
    dask.only("a")
    monkeypatch.setattr(batches, "LARGEST", 1)
    # They join in mid-call, which cannot end before one is tried: `a` is kept busy till then.
    gate = distributed.Event("unfit", dask.client)
    held = dask.client.submit(distributed.Event.wait, gate, workers=["a"])
    until(dask.running)

    def join(*_):
        if "old" not in dask.workers:
            dask.launch("old", "import corewars as c; c.ENGINE_VERSION = -1; del c._core.play")
            dask.launch("bare", "import sys; sys.modules['corewars'] = None")
        if "Refused: worker" in caplog.text:
            gate.set()

    there = corewars.battle(*TINY[:2], rounds=12_000, cluster=dask.client, progress=join)
    assert held.result()
    held.release()
    assert there == corewars.battle(*TINY[:2], rounds=12_000, seed=there.seed)

    dask.only("old", "bare")
    monkeypatch.setenv("COREWARS_CLUSTER_TIMEOUT", "0.5")
    with pytest.raises(ClusterError, match="no workers with this engine version") as raised:
        corewars.battle(IMP, IMP, cluster=dask.client)
    wanted = f"engine version -1, not {corewars.ENGINE_VERSION}"
    raised.match(rf"worker old \(tcp://127.0.0.1:\d+\) has {wanted}")
    raised.match("worker bare .* cannot import corewars")


def test_losing_every_worker_is_an_error(dask, impatient):
    dask.only(*list(dask.workers)[:1] or ["a"])
    with pytest.raises(ClusterError, match="has no workers"):
        corewars.battle(
            IMP, IMP, rounds=10**5, cluster=dask.client, progress=lambda *_: dask.only()
        )
    until(lambda: not dask.scheduler.tasks)


def test_an_arena_outlives_its_cluster(dask, start_server):
    dask.only()
    server = start_server("--cluster", dask.address, COREWARS_CLUSTER_TIMEOUT="1.5")
    alice = server.player()
    ours, theirs = (alice.submit(variant(code), "tiny") for code in (BOMBER, SITTER))

    def challenge():
        match = alice.challenge(warrior_id=ours, opponent_id=theirs, rounds=50, seed=3)
        alice.wait_for_match(match_id=match["id"], timeout=60)
        return alice.get_match(match_id=match["id"])

    # With no workers, a call says so, and a hill carries on.
    failed = challenge()
    assert failed["status"] == "error" and "has no workers" in failed["error"]
    refused = refusal(alice.benchmark, warrior_id=ours)
    assert (refused.status, refused.code) == (503, "cluster_unavailable")
    assert "127.0.0.1" not in failed["error"] + refused.message
    alice.enter(BOMBER, "tiny")

    dask.close()
    # For half a second the server goes by its last look at the cluster.
    until(lambda: "scheduler" in challenge()["error"])

    dask.open(int(dask.address.rpartition(":")[2]))
    dask.only("a")
    until(lambda: challenge()["status"] == "done")
    pair = [
        corewars.assemble(alice.get_warrior(warrior_id=n)["source"], "tiny") for n in (ours, theirs)
    ]
    assert challenge()["wins"] == list(corewars.battle(*pair, rounds=50, seed=3).wins)

    before = dask.played()["a"]
    assert alice.benchmark(warrior_id=ours, seed=1)["score"] == pytest.approx(
        corewars.benchmark(pair[0], seed=1).score, abs=0.06
    )
    assert dask.played()["a"] > before

    # An entry's matches travel together, and each gets its own result.
    before, bob = dask.played()["a"], server.player()
    source = variant(STEPPER + "\n")
    entry = bob.enter_hill(warrior_id=bob.submit(source, "nano"), hill="nano", timeout=60)
    assert 0 < dask.played()["a"] - before < len(entry["match_ids"])
    house = {one.name: one for one in corewars.house("nano")}
    for id in entry["match_ids"]:
        match = bob.get_match(match_id=id)
        pair = corewars.assemble(source, "nano"), house[match["warriors"][1]["name"]]
        assert match["wins"] == list(corewars.battle(*pair, rounds="all").wins)

    # A worker that has frozen does not hold up a shutdown.
    dask.workers["a"].send_signal(signal.SIGSTOP)
    alice.challenge(warrior_id=ours, opponent_id=theirs, timeout=0)
    until(lambda: dask.scheduler.tasks)
    assert server.stop() == 0


def test_a_scheduler_that_does_not_answer_is_an_error(deaf_address, impatient, tmp_path):
    with pytest.raises(ClusterError, match=f"cannot be reached: at {deaf_address}"):
        corewars.round_robin(TINY, cluster=deaf_address)
    options = "--data", tmp_path / "data", "--port=0", "--cluster", deaf_address
    served = cli("serve", *options, COREWARS_CLUSTER_TIMEOUT="0.1")
    assert served.returncode == 1 and "--cluster: the cluster's scheduler" in served.stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("cluster", "error"), [("", SettingsError), (8786, SettingsError), ("bad://x", ClusterError)]
)
def test_what_is_no_cluster_is_refused(cluster, error):
    with pytest.raises(error, match="cluster"):
        corewars.battle(IMP, IMP, cluster=cluster)


def test_dask_is_needed_only_for_a_cluster():
    script = (
        "import sys; sys.modules['distributed'] = sys.modules['dask'] = None\n"
        "import corewars.cli\n"
        "print(corewars.round_robin(corewars.house('nano')).rules.name)\n"
        "corewars.round_robin(corewars.house('nano'), cluster='127.0.0.1:0')"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "nano\n" and ran.stderr.endswith("pip install '.[cluster]'\n")
