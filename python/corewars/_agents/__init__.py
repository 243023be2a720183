"""Agents that play on an arena, which they reach only over MCP."""
