"""Fitting any number of files into the requests that an arena accepts."""

import json
from collections.abc import Iterator, Mapping

from .._core import MAX_SOURCE_BYTES
from ..replies import Refusal

MAX_FILES = 100
# An arena takes a body of 2 MiB. As JSON, the largest source may need 1.5.
MAX_BATCH_BYTES = 2_000_000
File = dict[str, str]


def too_large(source: str) -> Refusal | None:
    """Refused here, because it might not fit in a request even by itself."""
    if len(source.encode()) <= MAX_SOURCE_BYTES:
        return None
    message = f"the source is over the limit of {MAX_SOURCE_BYTES} bytes"
    return Refusal(code="source_too_large", message=message, details={"limit": MAX_SOURCE_BYTES})


def batches(sources: Mapping[str, str]) -> Iterator[list[File]]:
    batch: list[File] = []
    size = 0
    for name, source in sources.items():
        # A file's name need not be Unicode.
        file = {"name": name[-255:].encode(errors="replace").decode(), "source": source}
        needed = len(json.dumps(file))
        if len(batch) == MAX_FILES or size + needed > MAX_BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += needed
    if batch:
        yield batch
