"""Drawing from a random table or a deck, and from the tables that its rows name."""

from bisect import bisect_left
from collections.abc import Generator, Sequence
from typing import NamedTuple

from engine import limits
from engine.dice.amounts import stored_amount
from engine.dice.rolling import Roller
from engine.dice.tree import Node
from engine.draws.catalog import Catalog, Listing, name_hash
from engine.draws.decks import EmptyDeck, Pile
from engine.draws.entities import EVERYONE, Deck
from engine.errors import Refusal
from engine.journal.actions import Action, Happened, Kind, Visibility
from engine.journal.events import DrawnRow, Drew
from engine.journal.state import Scene
from engine.random_tables.rows import Formula, Reference, Rows, parts_of
from engine.text.wording import count

_LONGEST_EVENT = 16_000  # a table file takes a line of 20,000


class Contents(NamedTuple):
    """What must be read to draw from one table."""

    rows: Rows
    decks: Sequence[Deck]


def draw(
    scene: Scene, catalog: Catalog, listing: Listing, times: int, secret: bool
) -> Generator[Listing, Contents, Action]:
    """Return the action that draws from a random table. Yield each table as it is needed, to be sent its contents."""
    try:
        catalog.require_drawable(listing)
        return (yield from _Drawing(scene, catalog, secret).action(listing, times))
    except Refusal as refusal:
        if scene.actor.is_gm:
            raise
        # The cause would tell a player of a row, of another table, or of how many cards were drawn in secret.
        if isinstance(refusal, EmptyDeck) and not refusal.is_nested:
            raise Refusal(f"{listing.name} has too few cards left for that. A GM can shuffle it.") from None
        raise Refusal(f"I can't draw from {listing.name} just now. A GM who tries is told why.") from None


class _Drawing:
    """One draw from a random table in progress, with the rows and decks that it has loaded so far."""

    def __init__(self, scene: Scene, catalog: Catalog, secret: bool) -> None:
        self._scene, self._catalog, self._secret = scene, catalog, secret
        self._rows: dict[str, Rows] = {}
        self._piles: dict[str, Pile] = {}
        self._roller = Roller(scene.dice, {})
        self._audience = scene.actor.channel_id if scene.actor.in_private_thread else EVERYONE
        if secret:
            self._audience = -scene.action_id

    def action(self, listing: Listing, times: int) -> Generator[Listing, Contents, Action]:
        """Draw this many times, and return the action that records it. Yield each table that must be loaded."""
        yield from self._load(listing)
        pile = self._piles[name_hash(listing.deck_name)] if listing.is_deck else None
        if pile and len(pile.left) < times:
            raise EmptyDeck(f"{listing.name} has {count(len(pile.left), 'card')} left.", listing)
        results = []
        for _ in range(times):
            rolls: list[tuple[str, int]] = []
            text = yield from self._expanded(listing, rolls)
            results.append(DrawnRow(text=text, rolls=tuple(rolls)))
        left = None
        if pile:
            left = len(pile.left) if self._secret else pile.left_as_seen_in(self._scene.actor.channel_id)
        event = Drew(name=listing.name, rows=tuple(results), left=left, is_for_gms=not listing.players_may_draw)
        if len(event.model_dump_json()) > _LONGEST_EVENT:
            raise Refusal("That is more text than one draw can show. Draw fewer at once.")
        return Action(
            Kind.DRAW,
            Visibility.HIDDEN if self._secret else Visibility.PUBLIC,
            changes=[dealt_from.change() for dealt_from in self._piles.values()],
            events=[Happened(event)],
        )

    def _load(self, listing: Listing) -> Generator[Listing, Contents, None]:
        """Yield a random table to be sent its rows and decks, and keep them, unless it is loaded already."""
        if listing.name in self._rows:
            return
        rows, decks = yield listing
        self._rows[listing.name] = rows
        if listing.is_deck:
            deck_hash = name_hash(listing.deck_name)
            # A first draw changes an empty deck and does not create one, so undoing it leaves later draws alone.
            pile = Pile(rows, decks or [Deck(id=self._scene.new_id(), name_hash=deck_hash)])
            self._piles.setdefault(deck_hash, pile)

    def _expanded(self, listing: Listing, rolls: list[tuple[str, int]]) -> Generator[Listing, Contents, str]:
        """Pick a row, and return it with its brackets filled in. Adds this table's own rolls to `rolls`."""
        yield from self._load(listing)
        text = ""
        for part in parts_of(self._picked(listing, rolls)):
            if isinstance(part, Formula):
                text += str(self._rolled(part.node, rolls))
            elif isinstance(part, Reference):
                target = self._catalog.referred_to(listing, part.name)
                if target is None:
                    raise Refusal(f"There is no random table called {part.name}.")
                text += yield from self._expanded(target, [])
            else:
                text += part
            if len(text) > limits.DRAWN_TEXT:
                raise Refusal(f"A row of {listing.name} came to over {limits.DRAWN_TEXT:,} characters, the limit.")
        return text

    def _picked(self, listing: Listing, rolls: list[tuple[str, int]]) -> str:
        """Deal a card or roll for a row, and return its text. Add any roll to `rolls`."""
        rows, dice = self._rows[listing.name], self._scene.dice
        if listing.is_deck:
            pile = self._piles[name_hash(listing.deck_name)]
            if not pile.left:
                raise EmptyDeck(f"{listing.name} has too few cards left for that.", listing, is_nested=True)
            return pile.deal(dice(len(pile.left)) - 1, self._audience)
        if rows.roll:
            return rows.texts[bisect_left(rows.highs, self._rolled(stored_amount(rows.roll), rolls))]
        face = dice(len(rows.texts))
        rolls.append((f"1d{len(rows.texts)}", face))
        return rows.texts[face - 1]

    def _rolled(self, node: Node, rolls: list[tuple[str, int]]) -> int:
        """Roll dice, add their notation and total to `rolls`, and return the total."""
        roll = self._roller.roll(node)
        rolls.append((roll.what, roll.total or 0))
        return roll.total or 0
