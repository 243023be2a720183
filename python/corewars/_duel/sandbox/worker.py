"""A worker process: `python -m corewars._duel.sandbox.worker`, as `pool.py` starts it.

It speaks the line protocol of `host.py`, with two additions. A new script may come at any time,
and replaces the bot. And a line that is a mark and a JSON string is no answer, but a note.
"""

import json
import signal
import sys
from functools import partial

from ..bot import MAX_REPLY_BYTES
from ..host import die_with_the_table, load_error
from . import limits
from .instance import Sandbox, Stopped, explained
from .notes import FAULT, PRINTED


class Worker:
    def __init__(self) -> None:
        self._sandbox = Sandbox(partial(_note, PRINTED), partial(_note, FAULT))
        self._script: dict[str, str] = {}
        self._fresh = self._running = False

    def answer(self, line: str) -> str:
        message = json.loads(line)
        if "source" in message:
            self._script = message
            return self._load()
        if message["type"] == "start":
            if not self._fresh:
                greeting = self._load()
                if not self._running:
                    _note(FAULT, json.loads(greeting)["message"])
            self._fresh = False
            self._sandbox.seed(message["seed"])
        if self._running:
            try:
                reply = self._sandbox.handle(line)
            except Stopped as reason:
                self._running = False
                when = f"in tick {message['tick']}" if message["type"] == "obs" else None
                _note(FAULT, f"stopped {when or 'at the ' + message['type']}: {reason}")
            else:
                if message["type"] == "obs":
                    return _act(reply, message["tick"])
        return _passing(message["tick"]) if message["type"] == "obs" else ""

    def _load(self) -> str:
        name = self._script["filename"]
        self._fresh = self._running = False
        try:
            greeting = self._sandbox.load(self._script["source"], name)
        except Stopped as reason:
            return load_error(f"{name} does not load: {reason}")
        match _parse(greeting, limits.MAX_SOURCE_BYTES * 6):
            case {"type": "join"}:
                self._fresh = self._running = True
                return greeting
            case {"message": str(text)}:
                text = text[: limits.MAX_PRINTED_BYTES].encode(errors="replace").decode()
                return load_error(explained(text))
        return load_error(f"{name} does not load: its name and warrior are too long")


def _act(reply: str, tick: int) -> str:
    """The bot's reply if it answers this tick. Anything else would leave the table waiting."""
    if len(reply.encode()) > MAX_REPLY_BYTES:
        _note(FAULT, f"passed tick {tick}: {limits.REPLY}")
    match _parse(reply, MAX_REPLY_BYTES):
        case {"tick": int(answered)} if answered == tick:
            # Encoded anew, so that a key given twice cannot read differently at the table.
            reply = json.dumps(json.loads(reply), separators=(",", ":"))
            if len(reply) <= MAX_REPLY_BYTES:
                return reply
    return "malformed"


def _parse(text: str, limit: int) -> object:
    """What a bot sent, if it is one line of JSON within the limit."""
    try:
        return (
            json.loads(text)
            if len(text) <= limit and text[:1] == "{" and "\n" not in text
            else None
        )
    except (ValueError, RecursionError):
        return None


def _passing(tick: int) -> str:
    return json.dumps({"type": "error", "tick": tick})


def _note(mark: bytes, text: str) -> None:
    _write(mark + json.dumps(text).encode())


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    die_with_the_table(sys.stdin.fileno())
    worker = Worker()
    for line in sys.stdin:
        # Nothing handles SIGPROF, so it ends the process wherever it is.
        signal.setitimer(signal.ITIMER_PROF, limits.CPU_SECONDS)
        _write(worker.answer(line).encode())


if __name__ == "__main__":
    main()
