"""Marking a card as fit for the whole channel. import-linter lets only this package do that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cogs.ui.cards import Card, PublicCard, Subject


@dataclass(frozen=True)
class _Published(PublicCard):
    """The concrete PublicCard: a wrapper that marks a card as fit for the whole channel."""

    _card: Card

    @property
    def card(self) -> Card:
        return self._card

    def showing(self, subject: Subject) -> PublicCard:
        return _Published(replace(self._card, subject=subject))

    def pinging(self, user_ids: Sequence[int]) -> PublicCard:
        return _Published(replace(self._card, ping=user_ids))


def publish(card: Card) -> PublicCard:
    """Return a card that was drawn from public views alone, as one that may be sent to the channel."""
    return _Published(card)
