"""Handles that let a player replay a round against a hidden warrior, with nothing stored.

A handle carries its seed encrypted, and a keyed hash of the round and of the player's exact code.
Other code is refused, or one placement could be probed again and again.
"""

import base64
import hmac
import re
from dataclasses import dataclass
from typing import Literal

from ..errors import Invalid

_SEED_BYTES = 7
_TAG_BYTES = 8
_HANDLE = re.compile(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})\.(\d{1,9})\.([\w-]{20})", re.ASCII)


@dataclass(frozen=True)
class Replay:
    """What a handle says in the clear."""

    ruleset_id: int
    # 0 is an opponent that was sent as source.
    opponent_id: int
    rounds: int | Literal["all"]
    index: int

    @classmethod
    def read(cls, handle: str) -> "Replay":
        parts = _HANDLE.fullmatch(handle)
        if parts is None:
            raise Invalid("invalid_replay", "replay must be passed as explain or trace gave it")
        ruleset_id, opponent_id, rounds, index = map(int, parts.groups()[:4])
        return cls(ruleset_id, opponent_id, rounds or "all", index)

    def __str__(self) -> str:
        rounds = 0 if self.rounds == "all" else self.rounds
        return f"{self.ruleset_id}.{self.opponent_id}.{rounds}.{self.index}"


class Sealer:
    def __init__(self, key: str) -> None:
        self._key = key.encode()

    def seal(self, replay: Replay, seed: int, bound_to: str) -> str:
        facts = f"tag {replay} {seed} {bound_to}"
        tag = self._digest(facts.encode())[:_TAG_BYTES]
        sealed = tag + (seed ^ self._mask(tag)).to_bytes(_SEED_BYTES)
        return f"{replay}.{base64.urlsafe_b64encode(sealed).decode()}"

    def seed(self, handle: str, bound_to: str) -> int:
        replay = Replay.read(handle)
        sealed = base64.urlsafe_b64decode(handle.rpartition(".")[2])
        seed = int.from_bytes(sealed[_TAG_BYTES:]) ^ self._mask(sealed[:_TAG_BYTES])
        if not hmac.compare_digest(handle, self.seal(replay, seed, bound_to)):
            message = "this replay belongs to other code or another arena: call explain again"
            raise Invalid("invalid_replay", message)
        return seed

    def _mask(self, tag: bytes) -> int:
        return int.from_bytes(self._digest(b"mask" + tag)[:_SEED_BYTES])

    def _digest(self, message: bytes) -> bytes:
        return hmac.digest(self._key, message, "sha256")
