"""The dice language, the record of a roll, and whether the dice have been fair."""

from engine.dice.reading import Request, looks_like_dice, read, read_back
from engine.dice.rolling import roll, working

__all__ = ["Request", "looks_like_dice", "read", "read_back", "roll", "working"]
