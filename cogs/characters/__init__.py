"""Sheets, and everything that changes one outside a fight."""
