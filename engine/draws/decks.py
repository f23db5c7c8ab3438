"""Dealing from a deck, shuffling it, and counting what is left."""

import hashlib
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from engine.actors import Actor
from engine.draws.catalog import Listing
from engine.draws.entities import EVERYONE, Deck
from engine.errors import Refusal
from engine.journal.actions import Action, Change, ChangeMode, Happened, Kind, Visibility
from engine.journal.events import Shuffled
from engine.random_tables.rows import Rows

_HASH_LENGTH = 8


class EmptyDeck(Refusal):
    """A deck has too few cards for a draw."""

    def __init__(self, message: str, listing: Listing, is_nested: bool = False) -> None:
        super().__init__(message)
        self.listing = listing
        self.is_nested = is_nested  # a row led to it


def _card_hash(text: str) -> str:
    return urlsafe_b64encode(hashlib.blake2b(text.encode(), digest_size=6).digest()).decode()


class Pile:
    """A deck in the course of one draw. An import can leave it more than one `Deck`, whose cards are all out."""

    def __init__(self, rows: Rows, decks: Sequence[Deck]) -> None:
        self._cards = [(_card_hash(text), text) for text in rows.texts]
        self._deck = decks[0]
        self._out = {card_key: audience for deck in decks for card_key, audience in deck.out.items()}
        self._dealt: dict[str, int] = {}
        self.left = self._without(self._out)

    def _without(self, card_keys: Iterable[str]) -> list[tuple[str, str]]:
        """Return the hash and the text of each card in the deck, less one copy for each of these keys."""
        copies_out = Counter(card_key[:_HASH_LENGTH] for card_key in card_keys)
        left = []
        for card_hash, text in self._cards:
            if copies_out.get(card_hash):
                copies_out[card_hash] -= 1
            else:
                left.append((card_hash, text))
        return left

    def deal(self, index: int, audience: int) -> str:
        """Take out the card at this index of those that are left, and return its text."""
        card_hash, text = self.left.pop(index)
        copy_keys = (f"{card_hash}{copy or ''}" for copy in count())
        card_key = next(copy_key for copy_key in copy_keys if copy_key not in self._out)
        self._out[card_key] = self._dealt[card_key] = audience
        return text

    def left_as_seen_in(self, channel_id: int) -> int:
        """Return the count that ignores secret draws, and draws in other private threads."""
        seen = (card_key for card_key, audience in self._out.items() if audience in (EVERYONE, channel_id))
        return len(self._without(seen))

    def change(self) -> Change[Any]:
        """Return the change that records the cards dealt so far as out of the deck."""
        return Change(self._deck, self._deck.but(out=self._deck.out | self._dealt))


def shuffling(actor: Actor, listing: Listing, decks: Sequence[Deck], secret: bool) -> Action:
    """Return the action that puts every card back. It is public, even if `secret`, when players can see the count."""
    was_seen = any(audience in (EVERYONE, actor.channel_id) for deck in decks for audience in deck.out.values())
    return Action(
        Kind.SHUFFLE,
        Visibility.HIDDEN if secret and not (was_seen and listing.players_may_draw) else Visibility.PUBLIC,
        changes=[Change(deck, deck.but(out={})) for deck in decks],
        events=[Happened(Shuffled(name=listing.name))],
    )


def revealing(actor: Actor, decks: Sequence[Deck], draw_id: int) -> list[Change[Any]]:
    """Return the changes that make players' counts include a secret draw's cards, if those are still out."""
    if actor.in_private_thread:
        return []
    changes = []
    for deck in decks:
        shown = {card_key: EVERYONE for card_key, audience in deck.out.items() if audience == -draw_id}
        changes.append(Change(deck, deck.but(out=deck.out | shown), ChangeMode.AUTOMATIC))
    return changes
