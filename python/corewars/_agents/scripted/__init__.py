"""The built-in agent for each role of a season. They use the tools that any agent has."""
