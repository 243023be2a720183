"""A film says what single steps say."""

import struct

import pytest

import corewars
from corewars._workbench.film import Moment

HOUSE = corewars.house("tiny")


def words(packed):
    return [word for (word,) in struct.iter_unpack("<H", packed)]


def filmed(simulation, steps):
    rows, moments, cycle = [], [], 0
    while not simulation.over:
        reel = simulation.film(steps)
        assert reel.marks[0] & 16
        writes, lines = iter(words(reel.writes)), simulation.lines
        columns = reel.seats, words(reel.pcs), words(reel.offsets), reel.marks
        for seat, pc, offset, mark in zip(*columns, strict=True):
            cycle += mark >> 4
            wrote = [next(writes) for _ in range(mark & 3)]
            effect = {0: None, 4: "split", 8: "die"}[mark & 12]
            rows.append((cycle, seat, pc, (None, *lines[seat])[offset], wrote, effect))
        moments += reel.moments
    return rows, moments


def stepped(simulation):
    rows, moments, met = [], [], False
    while simulation.upcoming:
        cell = simulation.cell(simulation.upcoming[1])
        writers = None if met else simulation.writers()
        step = simulation.step()
        cycle, seat, pc = step.cycle, step.warrior, step.pc
        line = step.line if step.code_of == seat else None
        effect = step.effect if step.effect in ("split", "die") else None
        rows.append((cycle, seat, pc, line, sorted(step.wrote), effect))
        for address in (pc, *step.wrote):
            if not met and writers[address] not in (0, seat + 1):
                moments.append(Moment("contact", cycle, seat, address, writers[address] - 1))
                met = True
        if not simulation.process_counts[seat]:
            by = cell.written_by if cell.written_at else None
            if by is not None:
                moments.append(Moment("fatal_write", cell.written_at, seat, pc, by))
            moments.append(Moment("death", cycle, seat, pc, by))
    return rows, moments


@pytest.mark.parametrize("steps", [101, 1 << 20])
@pytest.mark.parametrize(("first", "seats"), [(0, 1), (0, 2), (1, 2), (2, 2), (0, 4), (1, 3)])
def test_a_film_is_the_round_stepped_through(first, seats, steps):
    field = HOUSE[first : first + seats]
    options = {"seed": first, "index": first} if seats > 1 else {}
    rows, moments = filmed(corewars.Simulation(*field, **options), steps)
    true_rows, true_moments = stepped(corewars.Simulation(*field, **options))
    assert rows == true_rows
    assert sorted(moments, key=repr) == sorted(true_moments, key=repr)


def test_the_moments_of_a_kill():
    pair = [corewars.assemble(code, "tiny") for code in ("mov 2, 100\njmp 0\ndat 0, 0", "jmp 0")]
    assert corewars.Simulation(*pair, positions=(0, 100)).film().moments == (
        Moment("contact", 1, 0, 100, 1),
        Moment("fatal_write", 1, 1, 100, 0),
        Moment("death", 1, 1, 100, 0),
    )


def test_a_bomb_is_the_bombers_though_its_victim_changes_a_field_of_it():
    codes = ("mov 2, 101\njmp 0\ndat 0, 0", "nop <1\njmp 0")
    pair = [corewars.assemble(code, "tiny") for code in codes]
    assert corewars.Simulation(*pair, positions=(0, 100)).film().moments[1:] == (
        Moment("fatal_write", 1, 1, 101, 0),
        Moment("death", 2, 1, 101, 0),
    )


@pytest.mark.parametrize("touch", ["mov.i 100, 100", "add.ab #1, 100"])
def test_a_line_that_an_unreadable_warrior_has_touched_is_not_named(touch):
    pair = [corewars.assemble(code, "tiny") for code in (f"jmp 1\n{touch}\njmp 0", "jmp 0")]

    def offsets(readable):
        return words(corewars.Simulation(*pair, positions=(0, 101)).film(4, readable).offsets)

    assert (offsets(None), offsets([1]), offsets([])) == ([1, 1, 2, 1], [0, 1, 0, 0], [0] * 4)
