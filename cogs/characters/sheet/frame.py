"""What every page of a sheet shares: its tabs, paging, and running a command from one of its controls."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Any, Generic, TypeVar

from cogs.ui.addresses import Address, short_id
from cogs.ui.app import serves
from cogs.ui.cards import MOST_OPTIONS, Block, Button, Card, Menu, Row, Style
from cogs.ui.context import Context
from cogs.ui.questions import find_command, run_command
from engine.characters.character import Character
from engine.errors import Refusal
from engine.text.names import Named
from storage.errors import Unavailable

T = TypeVar("T")
N = TypeVar("N", bound=Named)

TURN_TO = Address[int, str, int]("sheet.page")

OVERVIEW, SKILLS, BAG, STORY = TABS = ("Overview", "Skills", "Bag", "Story")
ACTIONS, SAVED_ROLLS, COUNTERS, POINTS = "Actions", "Saved rolls", "Counters", "Spend points"
EQUIPMENT, PARTY_BAG, MORE, SWITCH = "Equipment", "Party bag", "More", "Switch"

_MENUS_PER_PAGE = 3


def draws_page(name: str) -> Callable[[Callable[[Any, Context, Character, int], Awaitable[Card]]], Any]:
    """Mark the Cog method that draws the named page. It is given the page's number, for a list that needs several."""
    return serves(("sheet page", name))


async def draw(ctx: Context, character: Character, page: str, number: int = 1) -> Card:
    """Return the named page of a character's sheet."""
    draw_page = ctx.app.handlers.get(("sheet page", page))
    if draw_page is None:
        raise Refusal("That button is out of date. Open /sheet again.")
    card: Card = await draw_page(ctx, character, number)
    return card


def page_card(character: Character, page: str, blocks: Sequence[Block], rows: Sequence[Row], footer: str = "") -> Card:
    """Return the card for one page of a character's sheet, with the sheet's tabs under the page's own controls."""
    tabs = [
        Button(tab, TURN_TO(character.id, tab, 0), Style.primary if tab == page else Style.secondary) for tab in TABS
    ]
    title = character.name if page in TABS else f"{character.name} · {page}"
    return Card(title, rows=[*rows, tabs], footer=footer, blocks=blocks)


def link(character: Character, page: str, style: Style = Style.secondary) -> Button:
    """Return a button that opens the named page of a character's sheet."""
    return Button(page, TURN_TO(character.id, page, 1), style)


@dataclass(frozen=True)
class Paged(Generic[T]):
    """One page of a list. A number past either end means the nearest page."""

    entries: Sequence[T]
    size: int
    wanted: int

    @property
    def last(self) -> int:
        """The number of the last page, counting from 1."""
        return max(1, ceil(len(self.entries) / self.size))

    @property
    def number(self) -> int:
        """The number of the page to show: the one that was wanted, or the nearest that exists."""
        return max(1, min(self.wanted, self.last))

    @property
    def shown(self) -> Sequence[T]:
        """The entries on this page."""
        return self.entries[(self.number - 1) * self.size : self.number * self.size]

    def buttons(self, character: Character, page: str) -> list[Button]:
        """Return Previous and Next, where there is such a page."""
        targets = {"Previous": self.number - 1, "Next": self.number + 1}
        return [
            Button(label, TURN_TO(character.id, page, target))
            for label, target in targets.items()
            if 1 <= target <= self.last
        ]


def menus_for(verb: str, address: Callable[[int], str], options: Sequence[Named]) -> list[Menu]:
    """Return a menu of the options or, if one can't hold them, several in alphabetical order.

    `address` is given each menu's index, since no two controls in a message may share an address.
    """
    if len(options) <= MOST_OPTIONS:
        return [Menu(f"{verb}…", address(0), options)] if options else []
    options = sorted(options, key=lambda option: option.name.casefold())
    size = ceil(len(options) / ceil(len(options) / MOST_OPTIONS))
    menus = []
    for index, start in enumerate(range(0, len(options), size)):
        group = options[start : start + size]
        menus.append(Menu(f"{verb} {group[0].name[:30]} to {group[-1].name[:30]}…", address(index), group))
    return menus


def menu_rows(
    character: Character, page: str, number: int, verb: str, address: Callable[[int], str], options: Sequence[Named]
) -> list[Row]:
    """Return one page of the menus for any number of options, with buttons for the other pages."""
    paged = Paged(menus_for(verb, address, options), _MENUS_PER_PAGE, number)
    return [*paged.shown, paged.buttons(character, page)]


def find_by_short_id(wanted: int, options: Iterable[N], what: str) -> N:
    """Return the option whose name has this `short_id`, or refuse if it has gone."""
    for option in options:
        if short_id(option.name) == wanted:
            return option
    raise Refusal(f"That {what} is no longer on the sheet.")


def require_filled(typed: str, what: str) -> str:
    """Return what was typed into a form's field, or refuse if it is empty."""
    if not typed.strip():
        raise Refusal(f"The form needs {what}. Nothing was changed.")
    return typed


async def begin_tap(ctx: Context, character_id: int, page: str, number: int = 1) -> Character:
    """Check that the tapper may act for a character, and have this page redrawn ahead of the tap's answer."""
    character = await ctx.permitted(character_id)
    ctx.reply.redraw_tapped = partial(redraw, ctx, character_id, page, number)
    return character


async def redraw(ctx: Context, character_id: int, page: str, number: int = 1) -> Card | None:
    """Return a sheet's page as it now stands, or None if it can't be read, so that the tap is still answered."""
    with suppress(Refusal, Unavailable):
        return await draw(ctx, await ctx.permitted(character_id), page, number)
    return None


async def run(ctx: Context, command: str, /, **options: str | int | bool | None) -> None:
    """Run a slash command, exactly as if it had been typed with these options."""
    await run_command(ctx.interaction, find_command(ctx.interaction, command), options)
