"""Every random table that a table can draw from: its GMs' own, its games' and the playing cards."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import limits
from engine.actors import Actor
from engine.draws.entities import RandomTable
from engine.errors import Refusal
from engine.random_tables.references import require_bounded
from engine.random_tables.rows import FixedTable, Rows
from engine.random_tables.standard import PLAYING_CARDS
from engine.tables import TableSettings
from engine.text.names import Named, key
from engine.text.wording import count


def name_hash(name: str) -> str:
    """Return a short token for a name, which fits in a button."""
    return hashlib.blake2b(key(name).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Listing(Named):
    """One random table, less any rows that are still to be read from storage."""

    is_deck: bool
    players_may_draw: bool
    references: tuple[str, ...]
    most_references: int
    rows: Rows | int  # or their id
    deck_name: str  # its name less any game's, which a change of the table's game could add
    game: str = ""  # the name of the game that it comes with

    @property
    def is_own(self) -> bool:
        """Whether a GM made it at this table."""
        return isinstance(self.rows, int)


class Catalog:
    """Every random table that a group can draw from, by name. A GM's own replaces a game's of the same name."""

    def __init__(self, settings: TableSettings, stored: Sequence[RandomTable]) -> None:
        self.stored = {key(table.name): table for table in stored}
        listings: dict[str, Listing] = {}
        for game in sorted(settings.from_files, key=lambda game: (game.id != settings.game, game.id)):
            for fixed in game.random_tables:
                name = f"{fixed.name} ({game.name})" if key(fixed.name) in listings else fixed.name
                listings[key(name)] = _fixed_listing(fixed, name, game.name)
        listings.setdefault(key(PLAYING_CARDS.name), _fixed_listing(PLAYING_CARDS, PLAYING_CARDS.name, ""))
        for name_key, table in self.stored.items():
            if version := table.version:
                listings[name_key] = Listing(
                    table.name,
                    _describe_size(version.size, version.is_deck),
                    is_deck=version.is_deck,
                    players_may_draw=table.players_may_draw,
                    references=version.references,
                    most_references=version.most_references,
                    rows=version.rows_id,
                    deck_name=table.name,
                )
            elif name_key in listings:
                listings[name_key] = replace(listings[name_key], players_may_draw=table.players_may_draw)
        self._listings = listings

    def get(self, name: str) -> Listing | None:
        return self._listings.get(key(name))

    def open_to(self, actor: Actor) -> list[Listing]:
        """Return the tables that this person may draw from, by name. A player is told of no others."""
        allowed = (listing for listing in self._listings.values() if actor.is_gm or listing.players_may_draw)
        return sorted(allowed, key=lambda listing: key(listing.name))

    def referred_to(self, listing: Listing, reference: str) -> Listing | None:
        """Return the table that one of this table's rows names. A game's rows mean that game's tables."""
        return (listing.game and self.get(f"{reference} ({listing.game})")) or self.get(reference)

    def missing_from(self, listing: Listing) -> list[str]:
        """Return the names in this table's rows that no table has."""
        return [reference for reference in listing.references if not self.referred_to(listing, reference)]

    def _links(self, name: str) -> tuple[list[str], int]:
        """Return the random tables that the named one's rows draw from, and the most such draws in one row."""
        listing = self._listings[key(name)]
        targets = (self.referred_to(listing, reference) for reference in listing.references)
        return [target.name for target in targets if target], listing.most_references

    def require_drawable(self, listing: Listing) -> None:
        """Refuse if any row could lead to a missing table, a cycle or too many draws, whatever the dice say."""

        def links(name: str) -> tuple[list[str], int]:
            if missing := self.missing_from(self._listings[key(name)]):
                raise Refusal(f"A row of {name} draws from {missing[0]}, and there is no such table. Make it first.")
            return self._links(name)

        require_bounded([listing.name], links)

    def require_bounded_through(self, name: str) -> None:
        """Refuse if this table, or any that leads to it, could lead to a cycle or too many draws."""
        users: defaultdict[str, list[str]] = defaultdict(list)
        for listing in self._listings.values():
            for target in self._links(listing.name)[0]:
                users[target].append(listing.name)
        affected = [self._listings[key(name)].name]
        for target in affected:  # it grows as it is read
            affected += dict.fromkeys(user for user in users[target] if user not in affected)
        require_bounded(affected, self._links)


def require_room(stored: Sequence[RandomTable]) -> None:
    """Refuse a table's own random tables if two have one name, or if there are too many."""
    names: set[str] = set()
    for table in stored:
        if key(table.name) in names:
            raise Refusal(f"This table has a random table called {table.name} already. Remove that first.")
        names.add(key(table.name))
    if sum(table.version is not None for table in stored) > limits.RANDOM_TABLES:
        raise Refusal(f"A table has room for {limits.RANDOM_TABLES} random tables. Remove one first.")


def _describe_size(size: int, is_deck: bool) -> str:
    return f"a deck of {count(size, 'card')}" if is_deck else count(size, "row")


def _fixed_listing(fixed: FixedTable, name: str, game: str) -> Listing:
    """Return the catalog's entry for a random table that comes with a game or with the bot."""
    return Listing(
        name,
        _describe_size(len(fixed.rows.texts), fixed.is_deck),
        is_deck=fixed.is_deck,
        players_may_draw=fixed.players_may_draw,
        references=fixed.references,
        most_references=fixed.most_references,
        rows=fixed.rows,
        deck_name=fixed.name,
        game=game,
    )
