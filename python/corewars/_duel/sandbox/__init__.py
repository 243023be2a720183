"""Bots that nobody trusts, run in WebAssembly. Only a worker process imports wasmtime."""

from .limits import MAX_SOURCE_BYTES
from .pool import CLOCK, SandboxSeat, Workers, require

__all__ = ["CLOCK", "MAX_SOURCE_BYTES", "SandboxSeat", "Workers", "require"]
