import subprocess
import sys
from pathlib import Path

import corewars

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_the_evolver_beats_every_house_warrior():
    command = [sys.executable, EXAMPLES / "evolve.py", "1"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    champion = corewars.assemble(printed, corewars.declared_ruleset(printed))
    for resident in corewars.house("nano"):
        won, lost = corewars.battle(champion, resident, rounds="all").wins
        assert won > lost
