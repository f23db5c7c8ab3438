"""Slash commands, mapped to the engine. Each module is one family of commands, with its cards and buttons."""
