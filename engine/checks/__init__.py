"""From what was typed to a check, in any game."""
