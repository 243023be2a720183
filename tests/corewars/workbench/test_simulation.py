import json
import weakref

import pytest
from commands import run
from PIL import Image

from corewars import SettingsError, Simulation, assemble, battle, house, plot, trace

SOURCE = """;name Pebble
loop  add #4, bomb
      mov bomb, @bomb
      jmp loop
bomb  dat #0, #0
"""
BOMBER = assemble(SOURCE)
SITTER = assemble("jmp 0")
IMP = assemble("imp mov 0, 1")


@pytest.mark.parametrize("field", [house("94")[:2], house("nano")[:3], house("cw88lite")[3:]])
def test_a_simulation_is_the_matchs_round(field):
    for played in battle(*field, rounds=4, seed=3).rounds:
        mars = Simulation(*field, rounds=4, seed=3, index=played.index)
        assert mars.upcoming[0] == played.first
        for _ in range(7):
            mars.step()
        assert mars.run() is False
        assert (mars.positions, mars.winner, mars.cycle, mars.over, mars.step()) == (
            played.positions,
            played.winner,
            played.cycles,
            True,
            None,
        )


def test_steps_know_their_source():
    mars = Simulation(BOMBER)
    steps = [mars.step() for _ in range(3)]
    assert [(s.cycle, s.line, s.label, s.wrote, s.effect) for s in steps] == [
        (1, 2, "loop", (3,), "next"),
        (2, 3, "loop+1", (7,), "next"),
        (3, 4, "loop+2", (), "jump"),
    ]
    cell = mars.cell(7)
    assert (cell.source_line, cell.written_by, cell.written_at) == ("bomb dat #0, #0", 0, 2)
    assert (str(mars.core[7]), len(mars.core), mars.queues) == ("DAT.F #0, #4", 8000, ((0,),))


def test_breakpoints():
    mars = Simulation(BOMBER, IMP, positions=(0, 4000))
    mars.break_at(4)
    assert [(mars.run(), mars.cycle, mars.upcoming) for _ in range(2)] == [
        (True, 3, (0, 2)),
        (True, 6, (0, 2)),
    ]
    mars.clear_breakpoints()
    mars.watch(43)
    assert (mars.run(), mars.cell(43).written_at) == (True, 29)
    mars.break_at_address(4100)
    assert (mars.run(), mars.cycle) == (True, 101)
    mars.break_at("imp", warrior=1)
    assert (mars.run(), mars.upcoming) == (True, (1, 4101))
    mars.clear_breakpoints()
    mars.restart()
    assert (mars.run(50), mars.cycle, mars.upcoming[0]) == (False, 51, 0)
    with pytest.raises(SettingsError, match="no label 'x'"):
        mars.break_at("x")


def test_what_changed_since_a_cycle():
    mars = Simulation(BOMBER, assemble("spl 0\njmp -1"), positions=(0, 4000))
    assert mars.written_since(0) == [(0, 0), (1, 0), (2, 0), (3, 0), (4000, 1), (4001, 1)]
    mars.run(5)
    assert (mars.written_since(4), mars.written_since(5)) == ([(3, 0), (11, 0)], [(11, 0)])
    assert (mars.process_counts, mars.heads(2)) == ((1, 4), ((2,), mars.queues[1][:2]))


def test_pspace_is_that_of_the_round():
    counter = assemble("ldp #5, 9\nadd #1, 8\nstp.b 7, #5\njmp 0")
    assert Simulation(counter, SITTER, seed=1, index=3).pspace()[:6] == (2, 0, 0, 0, 0, 3)


def test_a_trace_is_centred_on_its_cycle():
    shown = trace(BOMBER, SITTER, seed=1, at=100, steps=8)
    assert [step.cycle for step in shown.steps] == [98, 98, 99, 99, 100, 100, 101, 101]
    own = trace(BOMBER, SITTER, seed=1, at="start", steps=3, own_only=True)
    assert [(step.cycle, step.warrior) for step in own.steps] == [(1, 0), (2, 0), (3, 0)]
    end = trace("djn 0, #50\ndat 0", at="end", steps=5)
    assert [(step.cycle, step.effect) for step in end.steps[::4]] == [(47, "jump"), (51, "die")]


def test_a_trace_shows_the_damage_and_when_it_mattered():
    shown = trace("mov 5, 2\ndjn 0, #100\njmp 0", steps=4)
    assert [(step.cycle, step.effect) for step in shown.steps] == [
        (1, "next"),
        (2, "jump"),
        (101, "next"),
        (102, "die"),
    ]
    assert "line 3 is damaged by itself" in shown.event


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"at": "middle"}, "start"),
        ({"at": 80001}, "80,000"),
        ({"rounds": 2, "index": 2}, "round 2"),
    ],
)
def test_impossible_traces_are_named(options, cause):
    with pytest.raises(SettingsError, match=cause):
        trace(SITTER, SITTER, **options)


def test_a_picture_shows_an_imp_crossing_the_core():
    short = IMP.rules.replace(max_cycles=3000)
    picture = plot(IMP, SITTER, rules=short, positions=(0, 4000), width=400, height=300)
    orange = [
        (x, y)
        for x in range(picture.width)
        for y in range(50, picture.height)
        if picture.getpixel((x, y)) == (230, 159, 0)
    ]
    (left, top), (right, bottom) = min(orange), max(orange)
    assert (right - left) / (bottom - top) == pytest.approx((3000 / 8000 * 400) / 300, abs=0.02)


@pytest.fixture
def files(tmp_path, monkeypatch):
    (tmp_path / "w.red").write_text(SOURCE)
    (tmp_path / "odd.red").write_text(";name \x1b[2Jodd\nmov 0, 1 ; \x07")
    monkeypatch.chdir(tmp_path)


def test_the_debugger(files):
    script = "b 4\nc\n\nlist bomb 1\nbreak B:nothing\nfly\ngoto 2\ns\nqueues\n"
    lines = run("debug", "w.red", "odd.red", "--seed", 1, input=script).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[4:-1]] == [
        "cycle 3, A at 2 JMP.B $-2, $0 A:4 jmp loop",
        "cycle 6, A at 2 JMP.B $-2, $0 A:4 jmp loop",
        "3 DAT.F #0, #8 A:5 bomb dat #0, #0 (written by A at 4)",
        "error: \\x1b[2Jodd has no label 'nothing'",
        "error: 'fly' is not one command; type help",
        "cycle 2, A at 1 MOV.I $2, @2 A:3 mov bomb, @bomb",
        "2 A 1 MOV.I $2, @2 line 3 (loop+1); writes 7",
        "A has 1: 2",
    ]


def test_the_commands(files):
    def shown(*arguments):
        return json.loads(run(*arguments, "--format", "json").stdout)

    assert shown("check", "w.red")["style"] == "bomber"
    assert shown("explain", "w.red", "odd.red", "--rounds", 8)["rounds"] == 8
    assert len(shown("trace", "w.red", "flint.com", "--at", 5, "--steps", 3)["steps"]) == 3
    assert "\x1b" not in run("explain", "w.red", "odd.red").stdout
    assert "no such file" in run("trace", "w.red", "gone.red").stderr


def test_plotting_from_the_command(files):
    assert run("battle", "w.red", "odd.red", "--plot", "round.png").returncode == 0
    with Image.open("round.png") as picture:
        assert picture.format == "PNG"
    assert "round.png" in run("battle", "w.red", "odd.red", "--plot", "round.xyz").stderr


def test_earlier_rounds_are_played_at_the_first_step():
    counter = assemble("ldp #1, 3\nadd #1, 2\nstp.b 1, #1\njmp 0", "94")
    simulation = Simulation(counter, counter, seed=1, rounds=5, index=4)
    assert simulation.behind and simulation.process_counts == (1, 1)
    simulation.step()
    assert not simulation.behind and simulation.pspace()[1] == 4


def test_a_simulation_is_freed_without_the_garbage_collector():
    simulation = Simulation(assemble("mov 0, 1"))
    assert str(simulation.core[0]) == "MOV.I $0, $1"
    alive = weakref.ref(simulation)
    del simulation
    assert alive() is None
