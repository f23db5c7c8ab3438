"""The actions that make, replace and remove a table's own random tables. Only GMs can read them."""

from collections.abc import Sequence
from typing import Any

from engine.draws.catalog import Catalog, Listing, require_room
from engine.draws.entities import Deck, RandomTable, StoredRows, Version
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Happened, Kind, Visibility
from engine.journal.events import Preparation, Prepared
from engine.random_tables.rows import Rows
from engine.tables import TableSettings
from engine.text.names import key


def new_version(rows: Rows, is_deck: bool, rows_id: int) -> tuple[StoredRows, Version]:
    """Return rows as they are to be stored, and their summary. This reads every row."""
    references, most_references = rows.references()
    version = Version(
        rows_id=rows_id, size=len(rows.texts), is_deck=is_deck, references=references, most_references=most_references
    )
    return StoredRows(id=rows_id, rows=rows), version


def saving(settings: TableSettings, catalog: Catalog, name: str, version: Version, players: bool | None) -> Action:
    """Return the action that gives a new or existing random table these rows. With no `players`, that setting stays."""
    existing, before = catalog.get(name), catalog.stored.get(key(name))
    if players is None:
        players = bool(existing and existing.players_may_draw)
    after = (before or RandomTable(name=name)).but(version=version, players_may_draw=players)
    all_tables = list((catalog.stored | {key(name): after}).values())
    require_room(all_tables)
    Catalog(settings, all_tables).require_bounded_through(name)
    return _action(after.name, Preparation.REPLACED if existing else Preparation.MADE, [Change(before, after)])


def permitting(catalog: Catalog, listing: Listing, players: bool) -> Action:
    """Return the action that sets whether players may draw from a random table."""
    if listing.players_may_draw == players:
        readers = "Players" if players else "Only GMs"
        raise Refusal(f"{readers} can draw from {listing.name} already, so I changed nothing.")
    before = catalog.stored.get(key(listing.name))
    after = (before or RandomTable(name=listing.name)).but(players_may_draw=players)
    return _action(listing.name, Preparation.OPENED if players else Preparation.CLOSED, [Change(before, after)])


def removing(catalog: Catalog, listing: Listing, decks: Sequence[Deck]) -> Action:
    """Return the action that removes a random table, with the record of which of its cards are out."""
    if not listing.is_own:
        source = f"comes with {listing.game}, so edit that game's file" if listing.game else "is always there"
        raise Refusal(f"{listing.name} {source}. You can keep players from drawing from it.")
    table = catalog.stored[key(listing.name)]
    changes: list[Change[Any]] = [Change(table, table.before_creation())]
    changes += [Change(deck, deck.but(removed=True)) for deck in decks]
    return _action(listing.name, Preparation.REMOVED, changes)


def _action(name: str, what: Preparation, changes: Sequence[Change[Any]]) -> Action:
    """Return the GM-only action that records this edit to the named random table."""
    event = Happened(Prepared(name=name, what=what))
    return Action(Kind.RANDOM_TABLE, Visibility.HIDDEN, changes=changes, events=[event])
