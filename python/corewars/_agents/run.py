"""From a season's settings to its close: create or resume it, fill its seats and wake them."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

from .._arguments import random_seed
from .._client.client import Client
from .._errors import SettingsError
from .command import Command
from .config import OFFICES, Config, Occupant
from .folder import seat_folder
from .link import Address, Json, Link
from .model import Model
from .scripted.agent import Scripted
from .seat import Agent
from .waking import Seat, Waker


def create(config: Config, admin: Client) -> Json:
    """What a later run needs to resume the new season."""
    seed = random_seed() if config.seed is None else config.seed
    settings = {key: value for key, value in _settings(config).items() if key != "name"}
    created = admin.create_season(
        config.name,
        [
            {"name": one.name, "bias": config.bias(one.name), **_label(one)}
            for one in config.players
        ],
        council_scripted=[role for role in OFFICES if config.seats[role].kind == "scripted"],
        **settings | {"seed": seed},
    )
    return {**created, "seed": seed, "occupants": _labels(config), "settings": _settings(config)}


def check_unchanged(config: Config, record: Json) -> None:
    """The arena shows who sat down, so nobody else may take a seat; and its settings are fixed."""
    for what, now, before in (
        ("another occupant of the seat", _labels(config), record["occupants"]),
        ("another value of", _settings(config), record["settings"]),
    ):
        for name in (*now, *before):
            if now.get(name) != before.get(name):
                raise SettingsError(
                    f"season {record['season_id']} began with {what if name in before else 'no'} "
                    f"{name!r:.40}: undo that change, or pass another --folder for a new season"
                )


def _settings(config: Config) -> Json:
    return config.model_dump(exclude={"players", "council"}, exclude_none=True)


def recruit(config: Config, home: Path) -> dict[str, Agent]:
    """The commands and models. A missing program or key is found before a season is created."""
    agents: dict[str, Agent] = {}
    for name, occupant in config.seats.items():
        try:
            if occupant.kind != "scripted":
                agents[name] = Command(occupant, home) if occupant.command else Model(occupant)
        except SettingsError as error:
            raise SettingsError(f"seat {name}: {error}") from None
    return agents


def play(
    config: Config,
    agents: dict[str, Agent],
    record: Json,
    folder: Path,
    address: Address,
    say: Callable[[str], None],
) -> None:
    async def wake_all() -> None:
        # Commands have sessions of their own, so only a cancellation ends them with the run.
        task = asyncio.current_task()
        assert task
        for ending in (signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(ending, task.cancel)
        async with AsyncExitStack() as stack:
            seats = {}
            for number, seat in enumerate(record["seats"], 1):
                name, link = seat["name"], Link(address, seat["token"])
                stack.push_async_callback(link.close)
                seats[name] = Seat(
                    name=name,
                    role=seat["role"],
                    scripted=name not in agents,
                    agent=agents.get(name) or Scripted(record["seed"], config.bias(name)),
                    link=link,
                    folder=seat_folder(folder, number, name),
                    timeout=config.seats[name].timeout_seconds,
                )
            await Waker(seats, say).run()

    try:
        asyncio.run(wake_all())
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _label(occupant: Occupant) -> Json:
    return {"scripted": occupant.kind == "scripted", "model": occupant.model}


def _labels(config: Config) -> Json:
    return {name: _label(occupant) for name, occupant in config.seats.items()}
