"""Dice as players type them."""

from engine.notation.reading import Request, looks_like_dice, read, read_back
from engine.notation.rolling import roll, working

__all__ = ["Request", "looks_like_dice", "read", "read_back", "roll", "working"]
