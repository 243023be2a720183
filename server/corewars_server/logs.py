"""The server's log: every library's lines in one format, without secrets, and never waited for.

Modules log through the standard library, and pass fields in `extra`.
"""

import logging
import os
import queue
import re
import threading
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from structlog.dev import ConsoleRenderer
from structlog.processors import JSONRenderer
from structlog.stdlib import ExtraAdder, ProcessorFormatter
from structlog.typing import EventDict, Processor

import corewars

from .text import one_line

log = logging.getLogger(__name__)

OURS = "corewars_server"
STDERR = 2
# For each level above debug, so that a flood of one displaces no other.
MAX_LINES_PER_SECOND = 100
MAX_UNWRITTEN = 10_000
MAX_CHARACTERS = 1000
FLUSH_SECONDS = 1

# Our tokens, any other in a header, and a password in a URL or a connection string.
_SECRET = re.compile(
    r"\bcw[acr]?_[\w.-]{20,}|(?<=Bearer )\S{16,}|(?<=://)[^\s/:]*:\S*(?=@)|(?<=password=)\S+"
)


@contextmanager
def to_stderr(style: str, level: str) -> Iterator[None]:
    """`style` is json, text, or auto for text on a terminal only."""
    terminal = os.isatty(STDERR)
    renderer: Processor = JSONRenderer()
    if style == "text" or (style == "auto" and terminal):
        colors = terminal and not os.environ.get("NO_COLOR")
        renderer = ConsoleRenderer(colors=colors, sort_keys=False, pad_event_to=0)
    handler = _Background()
    handler.setFormatter(ProcessorFormatter(processors=[ExtraAdder(), _entry, renderer]))
    # Below a warning, other libraries quote requests and statements.
    others = max(logging.WARNING, logging.getLevelNamesMapping()[level.upper()])
    handler.addFilter(lambda record: record.levelno >= others or record.name.startswith(OURS))
    logging.basicConfig(handlers=[handler], level=others, force=True)
    logging.getLogger(OURS).setLevel(level.upper())
    logging.captureWarnings(True)
    threading.excepthook = lambda fault: log.error("a thread failed", exc_info=fault.exc_value)
    try:
        yield
    finally:
        handler.finish()


class _Background(logging.Handler):
    """Formats and writes in a thread of its own. Lines that it cannot take are counted instead."""

    def __init__(self) -> None:
        super().__init__()
        self._unwritten: queue.SimpleQueue[logging.LogRecord | None] = queue.SimpleQueue()
        self._second = 0
        self._this_second: Counter[int] = Counter()
        self._dropped = 0
        # A daemon, since it may be stuck on a pipe that nobody reads.
        self._thread = threading.Thread(target=self._write_all, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        if (second := int(record.created)) != self._second:
            self._second = second
            self._this_second.clear()
            self._own_up()
        self._this_second[record.levelno] += record.levelno > logging.DEBUG
        flooding = self._this_second[record.levelno] > MAX_LINES_PER_SECOND
        if flooding or self._unwritten.qsize() >= MAX_UNWRITTEN:
            self._dropped += 1
            return
        if record.exc_info and (error := record.exc_info[1]):
            # Now, so that a waiting line keeps no frames alive.
            record.exception = "".join(_traceback(error, set())).rstrip()
        record.exc_info = None
        self._unwritten.put(record)

    def finish(self) -> None:
        self._own_up()
        self._unwritten.put(None)
        self._thread.join(FLUSH_SECONDS)

    def _own_up(self) -> None:
        if self._dropped and self._unwritten.qsize() < MAX_UNWRITTEN:
            record = log.makeRecord(log.name, logging.WARNING, "", 0, "lines dropped", (), None)
            record.lines, self._dropped = self._dropped, 0
            self._unwritten.put(record)

    def _write_all(self) -> None:
        # Ends a line that a full disk has cut short.
        start = ""
        while record := self._unwritten.get():
            try:
                line = f"{start}{self.format(record)}\n".encode()
                # Not sys.stderr, whose lock a stuck thread would hold against the exit.
                while line:
                    line = line[os.write(STDERR, line) :]
                    start = "\n" if line else ""
            except Exception:
                self._dropped += 1


def _entry(_logger: Any, level: str, fields: EventDict) -> EventDict:
    record = fields.pop("_record")
    del fields["_from_structlog"]
    at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    entry = {"timestamp": at.replace("+00:00", "Z"), "level": level, "event": fields["event"]}
    if not record.name.startswith(OURS):
        # Their extra fields could hold anything.
        entry["logger"] = record.name
        fields = {"exception": fields.get("exception")}
    trace = fields.pop("exception", None)
    entry = {
        name: value if isinstance(value, int | float) else _safe(str(value))
        for name, value in (entry | dict(fields)).items()
        if value is not None
    }
    return entry | {"exception": trace} if trace else entry


def _safe(text: str) -> str:
    """The first line only: pydantic and database drivers go on to quote what they were given."""
    first = text.strip().partition("\n")[0][: 4 * MAX_CHARACTERS]
    return one_line(_SECRET.sub("(hidden)", first), MAX_CHARACTERS)


def _traceback(error: BaseException, seen: set[int]) -> Iterator[str]:
    """As Python prints it, causes first, but with each message made safe."""
    seen.add(id(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for earlier in (cause, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())):
        if earlier is not None and id(earlier) not in seen:
            yield from _traceback(earlier, seen)
            yield "\nThat led to:\n\n"
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    quotes_source = isinstance(error, corewars.AssemblyError | SyntaxError)
    yield f"{type(error).__qualname__}: {'(hidden)' if quotes_source else _safe(str(error))}\n"
