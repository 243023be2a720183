"""Writing to a terminal. Rich is imported only when it is needed, since it is slow to load."""

import json
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

from corewars import Diagnostic


def printable(text: str) -> str:
    """The text with control and direction characters spelled out, so that it stays text."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def fail(message: str) -> NoReturn:
    print(f"error: {printable(message)}", file=sys.stderr)
    raise SystemExit(1)


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, with numbers to the right."""
    values = list(rows)
    numeric = [isinstance(value, int | float) for value in values[0]]
    table = [[printable(str(value)) for value in row] for row in (header, *values)]
    widths = [max(map(text_width, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = []
        for text, width, right in zip(row, widths, numeric, strict=True):
            padding = " " * (width - text_width(text))
            cells.append(padding + text if right else text + padding)
        print("  ".join(cells).rstrip())


def text_width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def show_diagnostics(origin: str | None, level: str, diagnostics: Iterable[Diagnostic]) -> None:
    """As a compiler does: the place, the message, the line with a caret, and the fix."""
    for item in diagnostics:
        lines = [f"{origin}:{item.line}:{item.column}: {level}: {item.message}"]
        if item.source_line:
            lines.append(f"    {printable(item.source_line)}")
            if item.column <= len(item.source_line) + 1:
                before = printable(item.source_line[: item.column - 1])
                lines.append(f"    {' ' * text_width(before)}^")
        if item.fix:
            lines.append(f"    fix: {item.fix}")
        print(*map(printable, lines), sep="\n", file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A `progress` callback that shows a bar once the work has proved to be long."""
    started = time.monotonic()
    bar = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if time.monotonic() - started < 0.3 or not sys.stderr.isatty():
                return
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            bar.add_task(label)
        bar.update(bar.task_ids[0], completed=done, total=total)

    with ExitStack() as stack:
        yield update


def show_bot_line(line: str) -> None:
    print(printable(line.expandtabs()), file=sys.stderr)


def fail_bot(error: Exception) -> NoReturn:
    """As `fail`, but a traceback keeps its lines."""
    for line in f"error: {error}".splitlines():
        show_bot_line(line)
    raise SystemExit(1)
