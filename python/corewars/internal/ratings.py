"""Skill ratings, for the server's ladders."""

from .._ratings import Skill

__all__ = ["Skill"]
