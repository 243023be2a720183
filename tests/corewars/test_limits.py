"""Each of the assembler's limits, through the command, under a memory cap."""

import pytest
from commands import cap_memory, run

DOUBLING = "".join(f"e{n + 1} equ e{n}+e{n}\n" for n in range(40))
CHAIN = "".join(f"e{n + 1} equ e{n}\n" for n in range(70))
TOO_MUCH = {
    "source": ("; padding\n" * 30_000 + "jmp 0", "256"),
    "line": ("dat " + "1+" * 3000 + "1", "4"),
    "for_depth": ("for 1\n" * 33 + "jmp 0\n" + "rof\n" * 33, "32"),
    "for_steps": ("for 1000\n" * 4 + "rof\n" * 4 + "jmp 0", "100000"),
    "equ_depth": ("e0 equ 1\n" + CHAIN + "dat e70", "64"),
    "equ_doubling": ("e0 equ 1\n" + DOUBLING + "dat e40", "limit"),
    "brackets": ("dat " + "(" * 129 + "1" + ")" * 129, "128"),
    "length": ("for 60000\ndat 0\nrof", "100"),
    "value": ("dat 99999999999*99999999999", "64"),
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_a_limit_is_refused_by_name(tmp_path, limit):
    source, named = TOO_MUCH[limit]
    (tmp_path / "w.red").write_text(source)
    result = run("assemble", "w.red", cwd=tmp_path, preexec_fn=cap_memory)
    assert (result.returncode, result.stdout) == (1, "")
    assert named in result.stderr.splitlines()[0].partition(": error: ")[2]


def test_an_endless_file_is_refused():
    result = run("assemble", "/dev/zero", preexec_fn=cap_memory)
    assert result.returncode == 1
    assert "256" in result.stderr
