"""`corewars pmars`. The outputs in RECORDED are those of pMARS 0.9.2, byte for byte."""

import json
import shlex
import subprocess
import sys
from itertools import islice

import pytest
from click.testing import CliRunner
from commands import run

from corewars import Rules
from corewars.cli import app
from corewars.cli.pmars.placement import placements, position_seed

FILES = {
    "imp": ";name Imp\n;author Me\nmov 0, 1\n",
    "dead": ";name Dead\ndat 0\n",
    "bomb": ";name Bomb\ndat #0, #0\ngo add #13, -1\nmov -2, @-2\njmp go\nend go\n",
    "wipe": ";name Wipe\nspl #-3, }9\nmov 2, {-1\ndjn.f -1, <-20\ndat *1, >2\n",
    "fickle": ";name Fickle\nldp.ab #0, #0\njmz 0, -1\nmov 2, <-3\njmp -1\n",
    "spaced": ";name  Two\twords \r\npin 7\r\norg 1\r\ndat 4000, 4001\r\ncmp 1, 2\r\n",
    "settings": ";assert WARRIORS == 3\ndat ROUNDS, MINDISTANCE\ndat PSPACESIZE, MAXPROCESSES\n",
    "typo": "mov 1\n",
    "escape": ";name \x1b[2Jboo\n;author \x07\njmp 0\n",
    "small": "; a small core\n-s 80 -p 80 ; and few processes\n-c 400 -l\n5\n",
    "more": '-@ small -= "W + S" bomb $ dead\n',
    "loop": "-@ loop\n",
    "null": "a\0b\n",
}

RECORDED = {
    "-r 0 spaced": (
        'Program "Two\twords " (length 2) by "Anonymous"\n'
        "\n"
        "       ORG      START\n"
        "       DAT.F  $  4000, $ -3999     \n"
        "START  CMP.I  $     1, $     2     \n"
        "\n"
    ),
    "-8 -r 0 bomb": (
        'Program "Bomb" (length 4) by "Anonymous"\n'
        "\n"
        "       DAT    #     0, #     0     \n"
        "START  ADD    #    13, $    -1     \n"
        "       MOV    $    -2, @    -2     \n"
        "       JMP    $    -2, $     0     \n"
        "       END      START\n"
        "\n"
    ),
    "-s 81 -l 4 -r 0 wipe": (
        'Program "Wipe" (length 4) by "Anonymous"\n'
        "\n"
        "       ORG      START\n"
        "START  SPL.B  #    -3, }     9     \n"
        "       MOV.I  $     2, {    -1     \n"
        "       DJN.F  $    -1, <   -20     \n"
        "       DAT.F  *     1, >     2     \n"
        "\n"
    ),
    "-k -r 7 -c 1 -l 20 -S 9 -p 3 -F 99 settings dead dead": (
        'Program "Unknown" (length 2) by "Anonymous"\n'
        "\n"
        "       ORG      START\n"
        "START  DAT.F  $     7, $    20     \n"
        "       DAT.F  $     9, $     3     \n"
        "\n"
        'Program "Dead" (length 1) by "Anonymous"\n'
        "\n"
        "       ORG      START\n"
        "START  DAT.F  #     0, $     0     \n"
        "\n"
        'Program "Dead" (length 1) by "Anonymous"\n'
        "\n"
        "       ORG      START\n"
        "START  DAT.F  #     0, $     0     \n"
        "\n"
        "16 2 0 0 5\n"
        "16 2 0 0 5\n"
        "24 3 0 0 4\n"
    ),
    "-r 0 -b imp imp": "",
    "-b imp": "Imp by Me scores 0\n",
    "-bk -r 3 -= 7 dead": "21 3 0\n",
    "-bo -r 2 dead imp": "Imp by Me scores 6\nDead by Anonymous scores 0\nResults: 2 0 0\n",
    "-bko -r 2 dead imp": "0 0\n2 0\n",
    "-b -F 0 dead imp $ -z": "Dead by Anonymous scores 0\nImp by Me scores 3\nResults: 0 1 0\n",
    "-@ small -b -r 99 -F 20 bomb wipe": (
        "Bomb by Anonymous scores 30\nWipe by Anonymous scores 267\nResults: 10 89 0\n"
    ),
    "-@ small -bkr 99 -F 2000 fickle bomb": "29 0\n70 0\n",
    "-@ small -bk -P -F 30 bomb wipe": "22 0\n120 0\n",
    "-@ small -bk -P -F 30 -r 200 fickle wipe": "5 0\n195 0\n",
    "-@ small -bkf -r 99 bomb wipe": "15 0\n84 0\n",
    "-@ small -bkf -r 99 fickle imp": "73 26\n0 26\n",
    "-@ small -bkfP -r 50 bomb wipe": "5 0\n45 0\n",
    "-@ small -bkf -r 99 bomb wipe fickle": "80 10 0 0 89\n608 75 2 0 22\n104 12 2 0 85\n",
    "-@ small -bo -r 99 -F 20 fickle bomb wipe": (
        "Wipe by Anonymous scores 640\n"
        "  Results: 78 4 0 17\n"
        "Fickle by Anonymous scores 96\n"
        "  Results: 10 4 0 85\n"
        "Bomb by Anonymous scores 56\n"
        "  Results: 7 0 0 92\n"
    ),
    "-@ small -bk -r 99 -F 20 -d 19 bomb wipe fickle imp": (
        "271 12 3 8 10 66\n837 46 6 15 10 22\n212 9 1 8 10 71\n128 0 4 14 10 71\n"
    ),
    "-@ small -bk -r 99 -F 20 -d 12 bomb wipe fickle imp bomb wipe": (
        "163 1 1 6 3 3 0 85\n"
        "1454 38 2 4 4 2 0 49\n"
        "417 9 2 2 4 2 0 80\n"
        "176 0 4 5 4 3 0 83\n"
        "244 3 2 4 5 3 0 82\n"
        "968 23 3 6 4 2 0 61\n"
    ),
    "-@ small -bk -r 20 -F 9 -= (x=W-S+1)*(x+1)/2 bomb wipe imp": (
        "53 7 3 2 8\n53 7 3 2 8\n8 0 2 2 16\n"
    ),
    "-bo -= 10-2*3-S*9 dead imp": (
        "Imp by Me scores 13\nDead by Anonymous scores 0\nResults: 1 0 0\n"
    ),
    "-b -r 20 -F 9 -@ more wipe": (
        "Bomb by Anonymous scores 9\nWipe by Anonymous scores 51\nResults: 3 17 0\n"
    ),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    for name, source in FILES.items():
        (tmp_path / name).write_bytes(source.encode())
    monkeypatch.chdir(tmp_path)


def pmars(line, *files):
    words = ["pmars", *shlex.split(line), *map(str, files)]
    return CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.mark.parametrize("line", RECORDED)
def test_output_is_that_of_pmars(line):
    result = pmars(line)
    assert (result.exit_code, result.stdout) == (0, RECORDED[line])


def test_corpus_matches(corpus):
    rulesets = json.loads((corpus / "rulesets.json").read_text())
    matches = [json.loads(line) for line in (corpus / "matches.jsonl").read_text().splitlines()]
    assert len(matches) == 60
    for row in matches:
        flags = rulesets[row["ruleset"]]["pmars_flags"] + " -P" * row["permute"]
        line = f"{flags} -b -r {row['rounds']} -F {row['position']}"
        last = pmars(line, corpus / row["a"], corpus / row["b"]).stdout.splitlines()[-1]
        assert last == f"Results: {row['a_wins']} {row['b_wins']} {row['ties']}", row


@pytest.mark.parametrize(
    ("permute", "expected"),
    [
        (False, [(4000, 0), (3398, 1), (1376, 0), (5987, 1), (5790, 0)]),
        (True, [(4000, 0), (7599, 0), (1312, 1), (2379, 0), (6289, 1)]),
    ],
)
def test_the_series_of_positions(permute, expected):
    series = placements(Rules(), 2, position_seed(4000, Rules(), permute), permute)
    assert [(positions[1], first) for positions, first in islice(series, 5)] == expected


def test_positions_are_random_without_a_flag():
    line = "-@ small -bk -r 300 bomb wipe fickle"
    assert len({pmars(line).stdout for _ in range(4)}) > 1


def test_a_melee_ends_at_the_limit_though_its_last_step_is_a_death():
    assert pmars("-bk -c 1 imp imp dead").stdout == "4 0 1 0 0\n4 0 1 0 0\n0 0 0 0 1\n"


def test_counters_and_scores_do_not_overflow():
    shown = pmars("-@ small -b -r 40000 -= 100000 imp dead").stdout
    assert shown.splitlines()[::2] == ["Imp by Me scores 4000000000", "Results: 40000 0 0"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-b", "no warrior file"),
        ("-z imp", "unknown option '-z'"),
        ("-- imp", "unknown option '--'"),
        ("-e imp", "-e is not supported"),
        ("-r2 imp", "-r takes a value"),
        ("-sb 800 imp", "-s takes a value"),
        ("imp -s", "-s takes a value"),
        ("-r -1 imp", "-r takes a whole number"),
        ("-r 1000001 imp", "-r must be from 0 to 1,000,000"),
        ("-S 0 imp", "-S must be from 1"),
        ("-S 9000 imp", "pspace_size"),
        ("-d 50 imp", "below max_length"),
        ("-s 250 imp imp imp", "do not fit"),
        ("-l 5 37-", "at most 36"),
        ("-F 99 imp imp", "-F cannot be below"),
        ("-F 100 -f imp imp", "not both"),
        ("-P imp imp imp", "-P is for 2 warriors"),
        ("-= '' imp", "bad score formula"),
        ("-= ' ' imp", "bad score formula"),
        ("-= '1 2' imp", "bad score formula"),
        ("-= 'S;1' imp", "bad score formula"),
        ("-= CORESIZE imp", "bad score formula"),
        ("-= 1/(S-2) imp imp", "with W=2 and S=2"),
        ("-@ absent imp", "cannot read absent"),
        ("-@ loop imp", "nested"),
        ("-@ /dev/zero imp", "it is over"),
    ],
)
def test_bad_options(line, message):
    result = pmars(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("typo", "typo:1:"),
        ("absent", "cannot read absent"),
        (".", "cannot read ."),
        ("-@ null", "null byte"),
        ("settings imp", "settings:1:"),
    ],
)
def test_a_bad_warrior_ends_the_run_after_the_listings_before_it(rest, message):
    result = pmars(f"bomb {rest} imp")
    assert (result.exit_code, result.stdout) == (3, pmars("-r 0 bomb").stdout)
    assert message in result.stderr


def test_88_refuses_94_code():
    assert (pmars("-r 0 wipe").exit_code, pmars("-8 -r 0 wipe").exit_code) == (0, 3)


@pytest.mark.parametrize(
    ("words", "before"),
    [("-b -r 2 - -", ""), ("-b -r 2 2-", "From: me\n"), ("-@ -", "; flags\n-r 2 -b 2- $\n")],
)
def test_standard_input_holds_warriors_and_arguments(words, before):
    text = f"{before};redcode\n{FILES['dead']}end\n;REDCODE-94\n{FILES['imp']}"
    result = run("pmars", *words.split(), input=text)
    expected = "Dead by Anonymous scores 0\nImp by Me scores 6\nResults: 0 2 0\n"
    assert (result.returncode, result.stdout) == (0, expected)


def test_exit_codes_reach_the_shell():
    assert [run("pmars", word).returncode for word in ("imp", "-z", "typo")] == [0, 2, 3]


def test_names_stay_text():
    shown = pmars("escape").stdout
    assert shown.replace("\n", "").isprintable()
    assert shown.endswith("\\x1b[2Jboo by \\x07 scores 0\n")


def test_help():
    result = pmars("-b --help")
    assert result.exit_code == 0
    assert "KotH" in result.stdout


def test_other_commands_do_not_pay_for_the_import():
    code = (
        "import sys, corewars.cli; corewars.cli.app.get_command(None, 'battle');"
        "print([m for m in sys.modules if 'pmars' in m or '_workbench' in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
