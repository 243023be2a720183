"""What a sandboxed bot may use, and the words for passing each limit."""

from ..bot import MAX_REPLY_BYTES
from ..process import MAX_PRINTED_BYTES as MAX_PRINTED_BYTES

MAX_SOURCE_BYTES = 256 * 1024
MAX_MEMORY_BYTES = 128 * 1024 * 1024
# A unit of fuel is about one WebAssembly instruction.
TICK_FUEL = 2_000_000_000
LOAD_FUEL = 10_000_000_000
# Both are far above what the fuel allows: they are for work that fuel counts too cheaply.
CPU_SECONDS = 10
DEADLINE_MS = 60_000

SOURCE = f"source limit: a bot may have {MAX_SOURCE_BYTES // 1024} KB"
MEMORY = f"memory limit: a bot may use {MAX_MEMORY_BYTES // 1024**2} MB"
REPLY = f"reply limit: a reply may have {MAX_REPLY_BYTES // 1024} KB"
OUTPUT = f"output limit: a bot may print {MAX_PRINTED_BYTES // 1024} KB a game"
FUEL = f"computation limit: a bot has {TICK_FUEL:,} fuel a tick, and {LOAD_FUEL:,} to load"
TIME = (
    f"time limit: a tick may take {CPU_SECONDS} s of processor time, {DEADLINE_MS // 1000} s in all"
)
STACK = "stack limit: the recursion is too deep"
SLEEP = "a bot may not sleep or wait"
NETWORK = "a bot has no network"
