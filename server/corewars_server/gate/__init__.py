"""The one place that decides what a caller may see of a warrior.

Operations hand rows and engine results to a gate and return what it gives back. Nothing else
puts source, a hash, a seed, an address, forensics or an assembler's message into a reply.

    stored      Gate: each warrior's level, and the views of warriors and matches
    trial       Trial: who fights in a workbench call, under which rules and on which seed
    replays     handles that name a round and keep its seed secret
    reports     the views of the workbench's results
    steps       the view of a trace
    bots        a hosted bot's source and output
"""

from .stored import Gate

__all__ = ["Gate"]
