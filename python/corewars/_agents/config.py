"""A season's TOML file: its settings, and who sits in each seat."""

import tomllib
from itertools import cycle
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from .._errors import SettingsError

MAX_CONFIG_BYTES = 256 * 1024

Bias = Literal["aggressive", "diplomatic", "exploratory", "adaptive"]
Office = Literal["director", "observer", "difficulty", "provocateur", "judge", "evolution"]
OFFICES: tuple[Office, ...] = get_args(Office)
# Never the value: a key pasted here would otherwise be quoted as a variable that is not set.
Variable = Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]
Argument = Annotated[str, Field(pattern=r"^[^\x00]*$")]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Occupant(_Table):
    """A command, a model, or with neither the scripted agent."""

    command: Annotated[list[Argument], Field(min_length=1)] | None = None
    env: list[Variable] = []
    model: str | None = None
    base_url: str | None = None
    api_key_env: Variable | None = None
    timeout_seconds: float = Field(default=300, gt=0)

    @property
    def kind(self) -> Literal["command", "model", "scripted"]:
        return "command" if self.command else "model" if self.model else "scripted"

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.kind == "model" and not self.base_url:
            raise ValueError("a model needs a base_url")
        if self.kind != "model" and (self.base_url or self.api_key_env):
            raise ValueError("base_url and api_key_env are for a seat with a model and no command")
        if self.kind != "command" and self.env:
            raise ValueError("env is for a seat with a command")
        if any(name.startswith("COREWARS_") for name in self.env):
            raise ValueError("env cannot pass on a COREWARS_ variable: a seat gets its own token")
        return self


class Contender(Occupant):
    name: str = Field(min_length=1)
    bias: Bias | None = None


class Config(_Table):
    """What is left out takes the server's default, and the server checks the ranges."""

    name: str
    players: list[Contender]
    council: dict[Office, Occupant] = {}
    turns: int | None = None
    window_seconds: float | None = None
    council_seconds: float | None = None
    rounds: int | None = None
    seed: int | None = None
    after_season_id: int | None = None

    @property
    def seats(self) -> dict[str, Occupant]:
        """By name, which for the council is the role."""
        council = {str(office): self.council.get(office, Occupant()) for office in OFFICES}
        return {player.name: player for player in self.players} | council

    def bias(self, name: str) -> str:
        """Players who name none get each of the four in turn."""
        for player, default in zip(self.players, cycle(get_args(Bias)), strict=False):
            if player.name == name:
                return player.bias or str(default)
        return ""


def load_config(path: Path) -> Config:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_CONFIG_BYTES + 1)
        if len(data) > MAX_CONFIG_BYTES:
            raise SettingsError(f"{path} is larger than {MAX_CONFIG_BYTES // 1024} KB")
        wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return Config.model_validate(tomllib.loads(data.decode("utf-16" if wide else "utf-8-sig")))
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
    except (UnicodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path} is not TOML: {error}") from None
    except ValidationError as error:
        raise SettingsError(f"{path}: {'; '.join(map(_explain, error.errors()))}") from None


def _explain(error: ErrorDetails) -> str:
    """Without the value, which may be a key."""
    steps = [step for step in error["loc"] if step != "[key]"]
    place = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps)
    reason = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        table: type[_Table] = {1: Config}.get(len(steps), Occupant)
        table = Contender if steps[0] == "players" else table
        reason = f"unknown setting; there are {', '.join(table.model_fields)}"
    elif error["type"] == "string_pattern_mismatch" and "command" not in steps:
        reason = "must be the name of an environment variable, in capitals"
    elif error["type"] == "list_type" and steps[-1] == "command":
        reason = 'must be a list, such as ["agent", "{prompt}"]: no shell reads it'
    return f"{place[1:]}: {reason[0].lower()}{reason[1:]}"
