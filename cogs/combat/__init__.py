"""Fights, attacks, wounds and NPCs."""
