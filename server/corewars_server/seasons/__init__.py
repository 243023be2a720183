"""The logic of a season, free of database, clock and transport."""
