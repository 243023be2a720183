"""The words that replies of several kinds share."""

from typing import Literal

Status = Literal["queued", "running", "done", "error"]
SeatRole = Literal[
    "contender", "director", "observer", "difficulty", "provocateur", "judge", "evolution"
]
Role = Literal["spectator", "player", "admin", "house", "imported", SeatRole]
Hidden = Literal["(hidden)"]
Withheld = Literal["(hidden)", "(with detail)"]
Visibility = Literal["open", "forensics", "closed"]
Rounds = int | Literal["all"]
