"""Reading pMARS's command line, and the files of arguments that `-@` names."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from corewars import Rules, SettingsError, _core
from corewars._errors import whole_number

from .inputs import Inputs

# Every placement is held in memory. pMARS's own counters stop at 32,767.
MAX_ROUNDS = 1_000_000
MAX_NESTING = 16

_SWITCHES = "bkofP8"
_RANGES = {
    "r": (0, MAX_ROUNDS),
    "s": (1, _core.MAX_CORE_SIZE),
    "c": (1, _core.MAX_CYCLES),
    "p": (1, _core.MAX_PROCESSES),
    "l": (1, _core.MAX_LENGTH),
    "d": (1, _core.MAX_CORE_SIZE),
    "S": (1, _core.MAX_CORE_SIZE),
    "F": (0, 2**30),
    "v": (0, 9999),  # The display's mode, which has no bearing on the output.
}
_WORD = re.compile(rb';[^\r\n]*|"([^"]*)"|(\S+)')
_DASHES = re.compile(r"([1-9][0-9]?)?-")


@dataclass
class Arguments:
    """The flags, by their letters, and the warriors' files."""

    switches: set[str] = field(default_factory=set)
    numbers: dict[str, int] = field(default_factory=dict)
    formula: str | None = None
    files: list[str] = field(default_factory=list)

    @property
    def position(self) -> int | None:
        """`-F 0` is the same as no `-F`."""
        return self.numbers.get("F") or None

    def rules(self) -> Rules:
        """Raises SettingsError if the flags contradict each other."""
        if not self.files:
            raise SettingsError("no warrior file was given")
        number, usual = self.numbers.get, Rules()
        length = number("l", usual.max_length)
        rules = Rules(
            dialect="icws88" if "8" in self.switches else "icws94",
            core_size=number("s", usual.core_size),
            max_cycles=number("c", usual.max_cycles),
            max_processes=number("p", usual.max_processes),
            max_length=length,
            min_separation=number("d", length),
            pspace_size=number("S", 0),
        )
        rules.check_fit(len(self.files))
        if self.position and "f" in self.switches:
            raise SettingsError("give -F or -f, not both")
        if self.position and self.position < rules.min_separation:
            raise SettingsError(f"-F cannot be below the distance ({rules.min_separation})")
        if "P" in self.switches and len(self.files) != 2:
            raise SettingsError(f"-P is for 2 warriors, not {len(self.files)}")
        return rules


def parse(words: Sequence[str], inputs: Inputs) -> Arguments:
    arguments = Arguments()

    def read(words: Iterator[str], depth: int) -> None:
        for word in words:
            if word == "$":
                return
            if dashes := _DASHES.fullmatch(word):
                arguments.files += ["-"] * int(dashes[1] or 1)
            elif word.startswith("-"):
                read_flags(word, words, depth)
            elif word:
                arguments.files.append(word)

    def read_flags(word: str, words: Iterator[str], depth: int) -> None:
        for count, letter in enumerate(word[1:], 2):
            if letter in _SWITCHES:
                arguments.switches.add(letter)
                continue
            if letter in "eVQ":
                raise SettingsError(f"pMARS's -{letter} is not supported")
            if letter not in (*_RANGES, "=", "@"):
                raise SettingsError(f"unknown option {word!r:.40}; see corewars pmars --help")
            value = next(words, None)
            if value is None or count < len(word):
                raise SettingsError(f"-{letter} takes a value, as the next word")
            if letter == "=":
                arguments.formula = value
            elif letter != "@":
                arguments.numbers[letter] = _number(letter, value)
            elif depth < MAX_NESTING:
                read(_words_in(value, inputs), depth + 1)
            else:
                raise SettingsError(f"-@ files are nested more than {MAX_NESTING} deep")

    read(iter(words), 0)
    return arguments


def _number(letter: str, text: str) -> int:
    if not re.fullmatch("[0-9]{1,30}", text):
        raise SettingsError(f"-{letter} takes a whole number, not {text!r:.40}")
    return whole_number(f"-{letter}", int(text), *_RANGES[letter])


def _words_in(file: str, inputs: Inputs) -> Iterator[str]:
    try:
        text = inputs.arguments(file)
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}") from None
    words, end = [], len(text)
    for match in _WORD.finditer(text):
        if match[2] == b"$":
            end = match.end()
            break
        if match.lastindex:
            words.append(os.fsdecode(match[match.lastindex]))
    if file == "-":
        inputs.skip(end)
    return iter(words)
