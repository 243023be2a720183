import pickle

import pytest

from corewars import SettingsError, assemble, battle, check, explain, house, trace
from corewars._workbench.seeds import opponent_seed

# Waits in a loop that uses a pointer, and has a line that it never needs.
VICTIM = assemble("""
spare nop 0
ptr   dat 0, 1
wait  nop 0
      jmp @ptr
      end wait
""")


def carpet(bomb, rest="jmp -1"):
    """Lays `bomb` over the core from behind, so that it reaches the victim's last line first."""
    return assemble(f"""
    ptr  dat 0, -1
    loop mov bomb, <ptr
         djn loop, #7985
         {rest}
    bomb {bomb}
         end loop
    """)


THEN_DAT = "mov #-1, ptr\nagain mov ptr-1, <ptr\njmp again"
VAMPIRE = assemble("""
loop mov fang, @fang
     sub.f step, fang
     djn loop, #7970
     mov step, pit
     mov step, pit+1
     jmp 0
step dat -1, 1
pit  spl 0
     jmp pit
fang jmp pit+20, -20
""")


@pytest.mark.parametrize(
    ("opponent", "fate", "line", "words"),
    [
        (carpet("dat 0", "jmp 0"), "killed", 5, "overwrote line 5"),
        (carpet("spl 0", THEN_DAT), "stunned", 5, "overwrote line 5"),
        (VAMPIRE, "captured", 5, "overwrote line 5"),
    ],
)
def test_fates(opponent, fate, line, words):
    result = explain(VICTIM, opponent, rounds=10, seed=1)
    group = result.loss_groups[0]
    assert (group.fate, group.by, group.line, group.source_line) == (
        fate,
        "opponent",
        line,
        "jmp @ptr",
    )
    assert words in group.message
    assert group.rounds > 5


def test_damage_that_never_mattered_is_not_blamed():
    # The B-fields of the JMP and the NOP are changed first, but only the pointer's is used.
    victim = assemble("ptr dat 0, 1\nwait nop 0\njmp @ptr\nend wait")
    far = assemble("ptr dat 0, -1\nloop add #50, <ptr\ndjn loop, #7990\njmp 0\nend loop")
    (group,) = explain(victim, far, rounds=10, seed=1).loss_groups
    assert (group.line, group.rounds) == (1, 10)
    assert "changed a field of line 1" in group.message


def test_killing_itself():
    (group,) = explain("add #1, 3\nmov 2, @2\njmp -2\ndat #0, #-6", VICTIM, rounds=4).loss_groups
    assert (group.fate, group.by, group.line, group.cycle) == ("killed_itself", "self", 1, 8)


@pytest.mark.parametrize(
    ("ours", "theirs", "reason"),
    [
        (VICTIM, VICTIM, "never_hit"),
        (VICTIM, carpet("spl 0", "jmp 0"), "stunned"),
        (carpet("spl 0", "jmp 0"), VICTIM, "opponent_stunned"),
        (VICTIM, assemble("mov 0, 1"), "overrun_by_imp"),
        (assemble("mov 0, 1"), VICTIM, "only_imps_left"),
        (assemble("mov 0, 1"), assemble("mov 0, 1"), "imp_survives"),
    ],
)
def test_why_ties_tie(ours, theirs, reason):
    assert explain(ours, theirs, rounds=6, seed=1).tie_groups[0].reason == reason


def test_a_vampire_is_known_by_its_fangs():
    assert check(VAMPIRE).style == "vampire"


@pytest.mark.parametrize("preset", ["94", "cw88lite", "nano"])
def test_every_round_is_accounted_for_and_every_example_replays(preset):
    field = house(preset)
    result = explain(field[0], rounds=12, seed=4)
    matches = [
        battle(field[0], w, rounds=12, seed=opponent_seed(4, n)) for n, w in enumerate(field)
    ]
    assert result.wins == sum(match.wins[0] for match in matches)
    assert result.ties == sum(match.ties for match in matches)
    assert sum(group.rounds for group in result.loss_groups) == result.losses > 0
    assert sum(group.rounds for group in result.tie_groups) == result.ties
    assert pickle.loads(pickle.dumps(result)) == explain(field[0], rounds=12, seed=4, threads=1)
    for group in result.loss_groups:
        ref = group.example
        pair, match = (field[0], field[ref.opponent]), {"seed": ref.seed, "rounds": ref.rounds}
        assert battle(*pair, **match).rounds[ref.index].winner == 1
        shown = trace(*pair, **match, index=ref.index)
        assert shown.winner == 1
        if group.cycle:
            assert shown.cycle == group.cycle
            assert any(step.cycle == group.cycle and step.wrote for step in shown.steps)


def test_opponents_come_from_files_and_folders(tmp_path):
    (tmp_path / "a.red").write_text(";name A\ndat 0")
    (tmp_path / "b.RED").write_text(";name B\ndat 0")
    (tmp_path / "notes.txt").write_text("not a warrior")
    assert explain(VICTIM, [tmp_path, tmp_path / "a.red"], rounds=1).opponents == (
        "#1 A",
        "B",
        "#3 A",
    )
    with pytest.raises(SettingsError, match=r"cannot read .*gone\.red"):
        explain(VICTIM, tmp_path / "gone.red")
    with pytest.raises(SettingsError, match="no opponents"):
        explain(VICTIM, [])
