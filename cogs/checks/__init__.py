"""Checks and dice, open and secret."""
