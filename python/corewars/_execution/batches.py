"""How much work goes into one of Dask's tasks, each of which costs about 10 ms."""

from collections.abc import Iterable

from .pieces import Piece

# In steps, were every round to run in full. A core takes a few hundred million a second.
SMALLEST = 8_000_000
"""Less is not worth sending to another core."""
EFFICIENT = 100_000_000
LARGEST = 500_000_000
"""More would make progress jerky, and a dead worker dear."""
PER_THREAD = 8
"""Batches, so that threads end together although some matches are over early."""


def batch_steps(steps: int, threads: int) -> int:
    """For so much work in all: spread over every thread, then more finely if that is cheap."""
    share = -(-steps // max(1, threads))
    return max(SMALLEST, min(share, max(EFFICIENT, share // PER_THREAD), LARGEST))


def batched(pieces: Iterable[Piece], steps: int) -> list[list[Piece]]:
    """The pieces in order, each in the batch that it brings nearest to `steps`."""
    batches: list[list[Piece]] = []
    room = 0
    for piece in pieces:
        if 2 * room < piece.steps:
            batches.append([])
            room = steps
        batches[-1].append(piece)
        room -= piece.steps
    return batches
