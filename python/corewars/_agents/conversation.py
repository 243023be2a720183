"""What a model remembers. It forgets whole exchanges, so no result outlives its call."""

import json
from collections import deque
from dataclasses import dataclass, field

from .endpoint import Json

_SHORTEST_RESULT = 400


@dataclass
class _Wake:
    prompt: Json
    # Each is a message of the model's, and all that answered it.
    exchanges: deque[list[Json]] = field(default_factory=deque)


class Conversation:
    def __init__(self, system: str, room: int) -> None:
        """`room` is in characters. The system message and the latest prompt are always kept."""
        self._opening = [{"role": "system", "content": system}] if system else []
        self._wakes: deque[_Wake] = deque()
        self._room = room

    def begin(self, prompt: str) -> None:
        self._wakes.append(_Wake({"role": "user", "content": prompt}))

    def add(self, *exchange: Json) -> None:
        self._wakes[-1].exchanges.append(list(exchange))

    def messages(self) -> list[Json]:
        excess = _size(self._kept()) - self._room
        while excess > 0 and (forgotten := self._forget_oldest()):
            excess -= _size(forgotten)
        return self._opening + self._kept()

    def shrink(self) -> bool:
        """After an overflow: makes do with less from now on. False if nothing more can go."""
        before = _size(self._kept())
        if self._forget_oldest():
            self._room = before * 2 // 3
            return True
        for message in self._kept():
            if message["role"] == "tool" and len(message["content"]) > _SHORTEST_RESULT:
                message["content"] = clipped(message["content"], len(message["content"]) // 2)
        return _size(self._kept()) < before

    def _kept(self) -> list[Json]:
        return [
            message
            for wake in self._wakes
            for exchange in ([wake.prompt], *wake.exchanges)
            for message in exchange
        ]

    def _forget_oldest(self) -> list[Json]:
        oldest = self._wakes[0]
        if len(oldest.exchanges) > 1:
            return oldest.exchanges.popleft()
        if len(self._wakes) == 1:
            return []
        self._wakes.popleft()
        return [oldest.prompt, *(message for last in oldest.exchanges for message in last)]


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}... (cut short)"


def _size(messages: list[Json]) -> int:
    return sum(len(json.dumps(message)) for message in messages)
