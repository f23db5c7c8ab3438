"""What follows from a roll: its consequences, its follow-ups, and the actions that a game gives its characters."""
