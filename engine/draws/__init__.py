"""A table's random tables and decks: keeping them, and drawing from them."""
