"""The one place that decides what a caller may see of a warrior.

Operations hand rows and engine results to a gate and return what it gives back. Nothing else
puts source, a hash, a seed, an address, forensics or an assembler's message into a reply.

    stored      Gate: each warrior's level, and the views of warriors and matches
    trial       Trial: who fights in a workbench call, under which rules and on which seed
    replays     handles that name a round and keep its seed secret
    reports     the views of the workbench's results
    steps       the view of a trace
    streams     a replay, frame by frame; film, a reel at a time
    export      a match as it is downloaded
    live        the live feed's events, as a spectator may see them
    duels       a duel, while it runs and afterwards
    bots        a hosted bot's source and output
    seasons     a season without what is sealed; diplomacy, what a contender has bought
    mistakes    the assembler's errors, where the rules cannot be chosen
"""

from .stored import Gate

__all__ = ["Gate"]
