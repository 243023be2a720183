"""Duels: bots command their warriors through a referee, under fog of war."""
