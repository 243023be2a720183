"""The browser's model of a round agrees with the engine at any cycle, in any order."""

import random
import subprocess
from pathlib import Path

import pytest

import corewars

BUNDLE = """
import { build } from "vite";
const lib = { entry: "src/battle/model/load.ts", name: "model", formats: ["iife"] };
const define = { "process.env.NODE_ENV": '"production"' };
const options = { configFile: false, logLevel: "error", define, build: { lib, write: false } };
process.stdout.write((await build(options))[0].output[0].code);
"""
LOAD = "async (source) => { window.film = await model.load(source); return film.cycles }"
SEEK = """(cycle) => {
  const core = film.seek(cycle), seats = film.names.map((_, seat) => seat);
  return {
    owner: core.owner.join(), processes: core.processes, territory: core.territory,
    heads: seats.map((seat) => [...core.heads(seat, 100)]), last: core.log(1)[0],
    fresh: [...core.writtenAt.keys()].filter((cell) => core.writtenAt[cell] === cycle),
    running: seats.map((seat) => core.running(seat)),
  };
}"""


@pytest.fixture(scope="module")
def bundle():
    command, ui = ["node", "--input-type=module", "-e", BUNDLE], Path(__file__).parents[2] / "ui"
    return subprocess.run(command, cwd=ui, check=True, capture_output=True, text=True).stdout


def model_page(visit, server, user, bundle):
    page = visit(server, "/llms.txt", user, expected=["404"])
    page.evaluate(f"() => {{ {bundle}; window.model = model }}")
    return page


def assert_agrees(page, source, simulation):
    last = page.evaluate(LOAD, source)
    rng = random.Random(1)
    for cycle in (last, 1, *(rng.randint(1, last) for _ in range(5)), last - 1):
        simulation.restart()
        simulation.run(cycle - 1)
        steps = []
        while not simulation.over and simulation.cycle <= cycle:
            steps.append(simulation.step())
        core, writers = page.evaluate(SEEK, cycle), simulation.writers()
        assert core["owner"] == ",".join(map(str, writers))
        assert core["fresh"] == [address for address, _ in simulation.written_since(cycle)]
        assert core["processes"] == list(simulation.process_counts)
        assert core["territory"] == [writers.count(seat + 1) for seat in range(len(core["heads"]))]
        assert core["heads"] == [list(heads) for heads in simulation.heads(100)]
        for step in steps:
            ran = core["running"][step.warrior]
            line = step.line if step.code_of == step.warrior else None
            assert (ran["pc"], ran["line"], ran["wrote"]) == (step.pc, line, sorted(step.wrote))
        assert not steps or core["last"] == core["running"][steps[-1].warrior]
    simulation.run()
    assert (last, page.evaluate("film.winner")) == (simulation.cycle, simulation.winner)


def test_a_duel_on_the_workbench(visit, server, alice, bundle):
    page, house = model_page(visit, server, alice, bundle), corewars.house("tiny")
    for index, pair in enumerate((house[:2], house[2:4])):
        round = {"seed": 3, "index": index}
        sources = {"source": pair[0].source, "opponent_source": pair[1].source}
        trial = {**sources, "ruleset": "tiny", **round}
        assert_agrees(page, {"trial": trial}, corewars.Simulation(*pair, **round))


def test_a_melee_of_two_reels(visit, server, alice, bundle):
    paper = next(warrior for warrior in corewars.house("94x") if warrior.name == "SPORE.ZIP")
    sources = ["djn 0, #900\n", *(f"dat 0, {copy}\n{paper.source}" for copy in range(3))]
    ids = [alice.submit(source, "94x") for source in sources]
    match = alice.challenge(warrior_id=ids[0], opponent_ids=ids[1:], rounds=1, seed=2)["id"]
    field = [corewars.assemble(source, "94x") for source in sources]
    page = model_page(visit, server, alice, bundle)
    reels = []
    page.on("request", lambda request: "/film" in request.url and reels.append(request.url))
    assert_agrees(page, {"matchId": match, "index": 0}, corewars.Simulation(*field, seed=2))
    assert len(reels) == 2
