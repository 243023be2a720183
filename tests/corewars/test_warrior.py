import pickle
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corewars
from corewars import AssemblyError, Instruction, SettingsError, Warrior, assemble, load

IMP = Instruction("MOV", "I", "$", 0, "$", 1)
SOURCE = """;name Pebble
;author Zoë
;strategy Throws a bomb,
;strategy then waits.
        org go
bomb    dat 0
go      mov bomb, -20
        jmp 0
"""


def test_a_warrior_knows_its_source():
    warrior = assemble(SOURCE)
    assert (warrior.name, warrior.author) == ("Pebble", "Zoë")
    assert warrior.strategy == "Throws a bomb,\nthen waits."
    assert (warrior.start, warrior.pin, len(warrior), warrior.warnings) == (1, None, 3, ())
    assert (warrior.lines, dict(warrior.labels)) == ((6, 7, 8), {"bomb": 0, "go": 1})
    assert warrior.instructions[1] == Instruction("MOV", "I", "$", 7999, "$", 7980)
    assert str(warrior.instructions[1]) == "MOV.I $7999, $7980"
    assert repr(warrior) == "<Warrior 'Pebble' by 'Zoë', 3 instructions, 94>"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "w.red").write_text(SOURCE, encoding, newline=newline)
    saved, clean = load(tmp_path / "w.red"), assemble(SOURCE)
    assert (saved.hash, saved.author, saved.lines) == (clean.hash, clean.author, clean.lines)


def test_the_hash_covers_what_decides_a_match():
    sources = ["jmp 0\njmp 1", "jmp 0\njmp 1\nend 1", "jmp 0\njmp 1\npin 0", "jmp 0\njmp ROUNDS"]
    assert len({assemble(source).hash for source in sources}) == 4
    assert assemble(";name Other\nhere JMP here\njmp.b $1").hash == assemble(sources[0]).hash


def test_an_error_carries_every_mistake(tmp_path):
    (tmp_path / "w.red").write_text("ptr dat 0\n    mov ptr2, 1\n    mov 1\n")
    with pytest.raises(AssemblyError) as caught:
        load(tmp_path / "w.red")
    first, second = caught.value.errors
    assert (first.line, first.column, first.source_line) == (2, 9, "    mov ptr2, 1")
    assert first.message == 'unknown label "ptr2" (did you mean "ptr"?)'
    assert second.line == 3
    assert "w.red: line 2, column 9" in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


WORDS = "mov dat for rof equ end org pin x y & # < { , . + * / ( ) 0 99 ; \\ \n \n \n".split(" ")  # noqa: SIM905


@given(
    source=st.binary()
    | st.text(st.characters(codec=None))
    | st.lists(st.sampled_from(WORDS)).map(" ".join),
    rules=st.sampled_from(["94", "88", "cw88lite"]),
)
def test_any_input_is_a_warrior_or_an_error(source, rules):
    try:
        warrior = assemble(source, rules)
    except AssemblyError as error:
        assert error.errors
    else:
        assert assemble(warrior.listing, rules).instructions == warrior.instructions


INSTRUCTIONS = st.builds(
    Instruction,
    st.sampled_from(["DAT", "MOV", "ADD", "JMP", "CMP", "SEQ", "SLT", "LDP"]),
    st.sampled_from(["B", "AB", "F", "I"]),
    st.sampled_from("#$<>"),
    st.integers(-9000, 9000),
    st.sampled_from("#$<"),
    st.integers(-9000, 9000),
)


@settings(max_examples=1500)
@given(instruction=INSTRUCTIONS, rules=st.sampled_from(["94", "94nop", "88", "cw88lite"]))
def test_instructions_are_accepted_just_when_some_text_gives_them(instruction, rules):
    reduced = instruction._replace(a=instruction.a % 8000, b=instruction.b % 8000)
    text = str(instruction)
    if not rules.startswith("94"):
        text = text.replace(f".{instruction.modifier}", "")
    try:
        possible = assemble(text, rules).instructions == (reduced,)
    except AssemblyError:
        possible = False
    if possible:
        assert Warrior([instruction], rules).instructions == (reduced,)
    else:
        with pytest.raises(SettingsError, match="instruction 0: these rules do not allow"):
            Warrior([instruction], rules)


@pytest.mark.parametrize(("rules", "pin"), [("94", None), ("94", -3), ("88", None)])
def test_a_built_warrior_is_one_that_was_assembled_from_its_source(rules, pin):
    code = assemble("dat #1, #2\njmp -1", rules).instructions
    built = Warrior(code, rules, start=1, pin=pin, name="Née 7", author="a; b")
    read = pickle.loads(pickle.dumps(built))
    assert built == read == assemble(built.source, rules)
    for part in ("instructions", "start", "pin", "lines", "name", "author", "hash"):
        assert getattr(built, part) == getattr(read, part)
    with pytest.raises(AttributeError):
        built.source = ""


@pytest.mark.parametrize(
    ("code", "options", "cause"),
    [
        ([], {}, "from 1 to 100"),
        ([IMP] * 101, {}, "from 1 to 100"),
        ([IMP], {"start": 1}, "start"),
        ([IMP], {"name": "a\nb"}, "one trimmed line"),
        ([IMP], {"rules": "88", "pin": 1}, "PIN"),
        ([IMP, IMP._replace(opcode="MVO")], {}, "instruction 1: unknown opcode 'MVO'"),
        ([IMP._replace(a=2**70)], {}, "instruction 0"),
        (["mov 0, 1"], {}, "instruction 0"),
    ],
)
def test_impossible_code_is_named(code, options, cause):
    with pytest.raises(SettingsError, match=cause):
        Warrior(code, **options)


def test_importing_the_library_loads_nothing_heavy():
    script = "import sys, corewars; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "corewars" in loaded
    assert not {"corewars_server", "click", "rich", "pydantic", "httpx"} & set(loaded)


def test_everything_public_is_exported():
    public = {name for name in dir(corewars) if not name.startswith("_")} - {
        "cli",
        "internal",
        "replies",
    }
    assert public == set(corewars.__all__) - {"__version__"}
