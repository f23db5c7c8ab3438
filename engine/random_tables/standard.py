"""The deck that every table has."""

from engine.random_tables.rows import FixedTable, Rows

_RANKS = ("Ace", *map(str, range(2, 11)), "Jack", "Queen", "King")
_SUITS = ("Spades", "Hearts", "Diamonds", "Clubs")

PLAYING_CARDS = FixedTable(
    "Playing cards",
    Rows(texts=tuple(f"{rank} of {suit}" for suit in _SUITS for rank in _RANKS)),
    is_deck=True,
    players_may_draw=True,
)
