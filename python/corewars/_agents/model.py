"""A seat that is a model behind a chat endpoint."""

from .chat import ChatAgent, Event
from .config import Occupant
from .seat import Call, SeatError

STEPS = 16
_SYSTEM = "You act through tools alone. Nobody reads along to answer questions."


class Model:
    """Its conversation is its memory, and is written to transcript.log in the seat's folder."""

    def __init__(self, occupant: Occupant) -> None:
        self._chat = ChatAgent(
            occupant.base_url or "",
            occupant.model or "",
            occupant.api_key_env,
            system=_SYSTEM,
            on_event=self._record,
        )

    async def wake(self, call: Call) -> None:
        self._call = call
        async with call.link.client() as client:
            ending = await self._chat.wake(client, call.prompt, done=call.has_acted, steps=STEPS)
        if ending != "done":
            raise SeatError("it stopped" if ending == "stopped" else f"it used its {STEPS} replies")

    def _record(self, event: Event) -> None:
        with (self._call.folder / "transcript.log").open("a", encoding="utf-8") as file:
            file.write(f"turn {self._call.turn} {event.kind}: {event.text!r}\n")
