"""Skill and its uncertainty, by OpenSkill. `import corewars` does not load this module."""

from typing import NamedTuple

from openskill.models import BradleyTerryFull

_MODEL = BradleyTerryFull()


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> float:
        """A cautious estimate, so that a few lucky games do not top a ladder."""
        return self.mu - 3 * self.sigma

    def after(self, opponent: "Skill", lead: int) -> "Skill":
        """After one game: a win if `lead` is above 0, a draw at 0. The margin does not matter."""
        teams = [[_MODEL.rating(*skill)] for skill in (self, opponent)]
        (new,), _ = _MODEL.rate(teams, ranks=[float(lead < 0), float(lead > 0)])
        return Skill(new.mu, new.sigma)
