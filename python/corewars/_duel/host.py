"""A bot's own process: `python -m corewars._duel.host`, as `process.py` starts it.

It reads one line, `{"source": ..., "filename": ...}`, and answers with a `join` or an `error`.
Then it answers every line with one line, which is empty if the message needs no reply.
"""

import json
import os
import select
import signal
import sys
import threading
from pathlib import Path

from .bot import MAX_REPLY_BYTES, VERSION, Driver, LoadError, load


def main() -> None:
    # The protocol moves to descriptors of its own, out of the way of print() and input().
    messages, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    die_with_the_table(messages.fileno())

    def answer(text: str) -> None:
        replies.write(text.encode() + b"\n")
        replies.flush()

    script = json.loads(messages.readline())
    sys.argv = [script["filename"]]
    sys.path.insert(0, str(Path(script["filename"]).resolve().parent))
    try:
        driver = Driver(load(script["source"], script["filename"]))
    except LoadError as error:
        answer(load_error(str(error)))
        return
    answer(driver.join())
    for message in messages:
        # A byte over the limit is enough for the referee to refuse it.
        answer((driver.handle(message) or "")[: MAX_REPLY_BYTES + 1])


def load_error(message: str) -> str:
    return json.dumps({"v": VERSION, "type": "error", "code": "load", "message": message})


def die_with_the_table(pipe: int) -> None:
    """A bot in an endless loop must not outlive a table that was killed."""
    threading.Thread(target=_die_at_hangup, args=(pipe,), daemon=True).start()


def _die_at_hangup(pipe: int) -> None:
    poll = select.poll()
    poll.register(pipe, select.POLLHUP)
    poll.poll()
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
