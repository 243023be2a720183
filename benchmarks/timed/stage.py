"""What features are timed on: drawn warriors, and servers that start when first needed."""

import itertools
import random
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from arena import Arena, data_folder, served
from common import load
from history import fill
from playwright.sync_api import Browser, sync_playwright

from corewars import PRESETS, Warrior

from .interfaces import User
from .interfaces import Way as Way

RULES = "94nop"
# Room for a source of ten times the usual limit.
LONG = replace(PRESETS[RULES], max_length=1000, min_separation=1000)
ARCHIVED_MATCHES = 10_000

Ways = dict[str, Way]


@dataclass(frozen=True)
class Feature:
    ways: Callable[["Stage", int], Ways]
    sizes: tuple[int, int]
    unit: str
    most_passes: int | None


FEATURES: dict[str, Feature] = {}


def feature(
    usual: int, unit: str, most_passes: int | None = None
) -> Callable[[Callable[["Stage", int], Ways]], None]:
    def register(ways: Callable[["Stage", int], Ways]) -> None:
        name = ways.__name__.rstrip("_").replace("_", "-")
        FEATURES[name] = Feature(ways, (usual, 10 * usual), unit, most_passes)

    return register


class Stage:
    def __init__(self, stack: ExitStack, folder: Path, seed: int, chromium: str) -> None:
        self.seed, self.serial = seed, itertools.count(1)
        self._stack, self._folder, self._chromium = stack, folder, chromium
        self.portal = stack.enter_context(start_blocking_portal())
        self.scratch = stack.enter_context(data_folder()).resolve()
        self._hills: set[str] = set()

    def drawn(self, rules: str) -> list[Warrior]:
        """The folder's warriors that assemble under the rules, in the seed's order."""
        folders = sorted({path.parent for path in self._folder.rglob("*.red")})
        # A folder named after the rules holds the warriors that were written for them.
        folders = [one for one in folders if one.name == rules] or folders
        found = {w.hash: w for one in folders for w in load(one, PRESETS[rules], None)}
        return random.Random(self.seed).sample(list(found.values()), len(found))

    @cached_property
    def warriors(self) -> list[Warrior]:
        """Each has room for the mark that `renewed` adds."""
        return [one for one in self.drawn(RULES) if len(one.instructions) < one.rules.max_length]

    def opponents(self, count: int) -> list[Warrior]:
        return self.warriors[-count:]

    def long_source(self, lines: int) -> str:
        code = itertools.cycle(line for one in self.warriors for line in one.instructions)
        return "\n".join(map(str, itertools.islice(code, lines - 1)))

    def renewed(self, source: str) -> str:
        """A listing that no cache has seen."""
        lines = [line for line in source.splitlines() if not line.startswith("END")]
        return "\n".join([*lines, f"dat #-1, #{next(self.serial)}"])

    def file(self, source: str, suffix: str = ".red") -> Path:
        path = self.scratch / f"file{next(self.serial)}{suffix}"
        path.write_text(source)
        return path

    def files(self, warriors: Sequence[Warrior]) -> list[Path]:
        return [self.file(warrior.source) for warrior in warriors]

    def submit(self, warriors: Sequence[Warrior], ruleset: str = RULES) -> list[int]:
        return [self.player.client.submit(one.source, ruleset)["id"] for one in warriors]

    def hill(self, residents: int) -> str:
        """Holds `opponents(residents)`, and has room for one more."""
        name, admin = f"of{residents}", self.server.admin
        if name not in self._hills:
            self._hills.add(name)
            admin.create_hill(name, RULES, size=residents + 1)
            admin.configure_hill(name, cooldown_seconds=0)
            sources = {f"{one.hash}.red": one.source for one in self.opponents(residents)}
            admin.entry(admin.import_warriors(name, sources)[-1]["entry_id"], wait=True)
        return name

    def user(self, server: Arena, token: str) -> User:
        return User(self._stack, self.portal, lambda: self._browser, server.url, token)

    def newcomer(self) -> User:
        return self.user(self.server, self.server.invite(f"player{next(self.serial)}"))

    @cached_property
    def player(self) -> User:
        return self.newcomer()

    @cached_property
    def admin(self) -> User:
        return self.user(self.server, (self.server.data / "admin.token").read_text().strip())

    @cached_property
    def server(self) -> Arena:
        server = self._stack.enter_context(served(self.copy_of_new_arena()))
        # Only against an open warrior may a caller choose the seed.
        for ruleset in (RULES, "94"):
            server.admin.set_visibility(ruleset, "open")
        room = {"max_length": LONG.max_length, "min_separation": LONG.min_separation}
        server.admin.create_ruleset("long", RULES, room)
        return server

    @cached_property
    def archivist(self) -> User:
        """A player on a server with a long history."""
        server = self._stack.enter_context(served(self.archive(ARCHIVED_MATCHES)))
        return self.user(server, server.invite("archivist"))

    def archive(self, matches: int) -> Path:
        data = self.scratch / f"archive{matches}"
        if not data.exists():
            self.copy_of_new_arena().rename(data)
            fill(f"sqlite:///{data}/arena.db", matches)
        return data

    def copy_of_new_arena(self) -> Path:
        return shutil.copytree(self._new_arena, self.scratch / f"arena{next(self.serial)}")

    @cached_property
    def _new_arena(self) -> Path:
        with served(data := self.scratch / "new"):
            return data

    @cached_property
    def _browser(self) -> Browser:
        playwright = self._stack.enter_context(sync_playwright())
        return self._stack.enter_context(playwright.chromium.launch(executable_path=self._chromium))
