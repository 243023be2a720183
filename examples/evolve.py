"""Evolve a nano warrior from random code until it beats every house warrior.

    python examples/evolve.py [SEED] > evolved.red

Nano has only 142 placements, so every fitness is exact and no warrior survives by luck.
"""

import random
import sys
from itertools import count

import corewars
from corewars import Instruction, Warrior

RULES = corewars.PRESETS["nano"]
HOUSE = corewars.house("nano")
POPULATION = 60
PATIENCE = 40  # generations without progress before starting afresh
GENES = {
    "opcode": ["MOV", "MOV", "MOV", "SPL", "SPL", "DJN", "JMP", "ADD", "DAT"],
    "modifier": ["I", "I", "I", "I", "F", "X", "A", "B", "AB", "BA"],
    "a_mode": "#$@<>*{}",
    "a": range(RULES.core_size),
    "b_mode": "#$@<>*{}",
    "b": range(RULES.core_size),
}


def warrior(code: list[Instruction]) -> Warrior:
    return Warrior(code, RULES, name="Evolved", author="evolve.py")


def random_instruction() -> Instruction:
    return Instruction._make(random.choice(values) for values in GENES.values())


def random_warrior() -> Warrior:
    return warrior([random_instruction() for _ in range(RULES.max_length)])


def child(mother: Warrior, father: Warrior) -> Warrior:
    code = list(mother.instructions)
    for _ in range(random.randint(1, 3)):
        line, chance = random.randrange(len(code)), random.random()
        if chance < 0.1:
            code[line] = random.choice(father.instructions)
        elif chance < 0.2:
            code[line] = random_instruction()
        else:
            gene = random.choice(list(GENES))
            code[line] = code[line]._replace(**{gene: getattr(random_instruction(), gene)})
    return warrior(code)


def margins(warriors: list[Warrior]) -> dict[Warrior, list[int]]:
    """Each warrior's wins less its losses against each house warrior."""
    table = corewars.gauntlet(warriors, HOUSE, rounds="all")
    return {
        one: [won - lost for won, lost in zip(wins, losses, strict=True)]
        for one, wins, losses in zip(warriors, table.wins, table.losses, strict=True)
    }


def fitness(margin: list[int]) -> int:
    """The worst matchup counts extra, since the aim is to win them all."""
    return sum(margin) + 2 * min(margin)


def evolve() -> Warrior | None:
    """A warrior that beats the whole house, or None if the population stops improving."""
    pool = margins([random_warrior() for _ in range(5 * POPULATION)])
    record, improved = -sys.maxsize, 0
    for generation in count():
        ranked = sorted(pool, key=lambda one: -fitness(pool[one]))[: POPULATION // 4]
        best = pool[ranked[0]]
        if fitness(best) > record:
            record, improved = fitness(best), generation
            print(f"generation {generation}: margins {best}", file=sys.stderr)
        if min(best) > 0:
            return ranked[0]
        if generation - improved > PATIENCE:
            break
        children = [child(*random.sample(ranked, 2)) for _ in range(POPULATION)]
        pool = {one: pool[one] for one in ranked} | margins(children)
    return None


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else corewars.random_seed()
    print(f"seed {seed}", file=sys.stderr)
    random.seed(seed)
    while (champion := evolve()) is None:
        print("stuck; starting afresh", file=sys.stderr)
    print(f";redcode-nano\n{champion.source}", end="")
