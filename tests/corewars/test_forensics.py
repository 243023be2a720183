from corewars import assemble, run_round

SITTER = assemble("jmp 0")


def examine(source, rival=SITTER):
    return run_round(assemble(source), rival, positions=(0, 4000), forensics=True).forensics


def story(death):
    return death.cycle, death.pc, str(death.instruction), death.cell_written_by, death.written_at


def test_a_bombed_warrior():
    ours, theirs = examine("\n\njmp 0", assemble("nop 0\nmov 2, 3999\njmp 0\ndat #1, #2"))
    (death,) = ours.deaths
    assert story(death) == (3, 0, "DAT.F #1, #2", "opponent", 2)
    assert (death.line, death.foreign, ours.died, theirs.died) == (3, True, True, False)
    assert (ours.cells_written, ours.cells_lost_to_opponent) == (1, 1)
    assert (theirs.cells_written, theirs.cells_lost_to_opponent, theirs.deaths) == (5, 0, ())


def test_own_and_empty_cells():
    loaded, empty = examine("spl 50\ndat 7")[0].deaths
    assert story(loaded) == (2, 1, "DAT.F #0, $7", "self", 0)
    assert story(empty) == (3, 50, "DAT.F $0, $0", "initial", None)
    assert (loaded.line, empty.line, loaded.foreign, empty.foreign) == (2, None, False, False)


def test_a_decrement_is_a_write():
    ours = examine("jmp 50, <50")[0]
    assert story(ours.deaths[0]) == (2, 50, "DAT.F $0, $7999", "self", 1)
    assert ours.cells_written == 2


def test_copied_text_stays_foreign():
    secret = assemble("jmp 0\ndat #123, #456")
    for thief in ("mov.i 4001, 1", "mov.f 4001, 1", "add.ab 4001, 1", "jmp 4001, <4001"):
        (death,) = examine(thief, secret)[0].deaths
        assert (death.cell_written_by, death.foreign) == ("self", True), thief


def test_many_deaths_are_counted_and_the_ends_kept():
    ours = examine("spl 2\ndjn -1, #1000\ndat 0")[0]
    assert (ours.death_count, ours.processes_spawned, ours.max_processes) == (1001, 1000, 2)
    assert [death.cycle for death in ours.deaths] == [3, 6, 9, 2997, 3000, 3001]


def test_forensics_are_off_by_default():
    assert run_round(SITTER, SITTER).forensics is None


def test_behaviour_axes():
    early, late = assemble("djn 0, #9\ndat 0"), assemble("spl 1\nmov 5, 50\ndjn 0, #50\ndat 0")
    played = run_round(early, late, SITTER, positions=(0, 2000, 4000), forensics=True)
    assert [f.survival_time for f in played.forensics] == [10, played.cycles, played.cycles]
    assert [f.coverage * 8000 for f in played.forensics] == [2, 5, 1]
