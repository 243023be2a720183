"""What the seats of a season, its host and its spectators can do."""
