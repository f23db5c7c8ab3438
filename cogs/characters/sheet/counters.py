"""The Counters page of a sheet: a row of buttons for each of the character's counters, and for the party's."""

from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui.addresses import Address, short_id
from cogs.ui.cards import Block, Button, Card, Menu, Row
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from engine import limits
from engine.characters import counters
from engine.characters.character import Character
from engine.characters.party import Party
from engine.errors import Refusal
from engine.journal import party_counters
from engine.rules.screens import Form, TextField
from engine.text.names import Named, exact
from engine.text.parsing import read_number
from engine.text.wording import clipped

# The first three take the character, the page's number, whether the counter is the party's, and its short id.
STEP = Address[int, int, int, int, int]("counter.step")
OPEN_CHANGE = Address[int, int, int, int]("counter.form")
FILL_CHANGE = Address[int, int, int, int]("counter.fill")
OPEN_NEW = Address[int, int]("counter.new")
FILL_NEW = Address[int, int]("counter.new.fill")
REMOVE = Address[int, int]("counter.remove")

_COUNTERS_PER_PAGE = 5
_LONGEST_LABEL = 24
_NEW_FORM = Form(
    "counter",
    "",
    "New counter",
    (
        TextField("Name", hint="Such as Arrows or Stress.", longest=limits.SKILL_NAME_LENGTH),
        TextField("Maximum", hint="Leave this empty if it has none."),
        TextField("Starting value", hint="If this is empty, it starts at its maximum, or else at 0."),
    ),
)


async def _counters(ctx: Context, character: Character, shared: bool) -> list[Named]:
    """Return the character's counters or, if `shared`, the counters that their game gives the party."""
    if not shared:
        return [counter for counter in counters.listed(character) if not counters.is_health(character, counter.name)]
    async with ctx.read() as work:
        return list(party_counters.listed(work.state.party, [character.game]))


async def _find_counter(ctx: Context, character: Character, shared: int, counter_id: int) -> Named:
    """Return the character's counter, or if `shared` the party's, with this short id, or refuse if it has gone."""
    return frame.find_by_short_id(counter_id, await _counters(ctx, character, bool(shared)), "counter")


def _counter_buttons(character: Character, page_number: int, counter: Named, shared: bool) -> Row:
    """Return a counter's row of buttons: minus, plus, and one that opens a form for a larger change."""
    arguments = character.id, page_number, int(shared), short_id(counter.name)
    name = clipped(f"Party {counter.name}" if shared else counter.name, _LONGEST_LABEL)
    return [
        Button("−", STEP(*arguments, -1)),
        Button("+", STEP(*arguments, 1)),
        Button(f"{name} {counter.about}", OPEN_CHANGE(*arguments)),
    ]


def _change_form(character: Character, counter: Named, shared: bool) -> Form:
    """Return the form that changes a counter by an amount and, if the character added it, sets its maximum."""
    fields = [TextField("Change by", hint="Such as -3, +5 or -1d6.")]
    if not shared and counter.name in character.own_counters:
        fields.append(TextField("New maximum", hint="Leave this empty to keep it. 0 removes the maximum."))
    return Form("counter", "", f"{counter.name} {counter.about}", tuple(fields))


def _read_optional_number(typed: str, what: str, high: int = limits.LARGEST_NUMBER) -> int | None:
    return read_number(typed, what, high=high) if typed.strip() else None


class CounterPage(commands.Cog):
    @frame.draws_page(frame.COUNTERS)
    async def draw_counters(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the Counters page of a sheet, with a row of buttons for each counter."""
        entries = [(counter, shared) for shared in (False, True) for counter in await _counters(ctx, character, shared)]
        paged = frame.Paged(entries, _COUNTERS_PER_PAGE, page_number)
        rows = [_counter_buttons(character, paged.number, counter, shared) for counter, shared in paged.shown]
        if character.own_counters:
            options = [Named(name) for name in character.own_counters]
            rows.append(Menu("Remove a counter…", REMOVE(character.id, paged.number), options))
        new = Button("New counter", OPEN_NEW(character.id, paged.number))
        rows.append([new, *paged.buttons(character, frame.COUNTERS)])
        if entries:
            hint = "Tap − or + to change a counter by one, or tap its name to change it by more."
        else:
            hint = "A counter tracks a number for you, such as arrows, spell slots or stress."
        return frame.page_card(character, frame.COUNTERS, [Block([hint])], rows)

    @control(STEP)
    async def step(
        self, ctx: Context, character_id: int, page_number: int, shared: int, counter_id: int, amount: int
    ) -> None:
        """Handle a tap on a counter's minus or plus button, which changes it by `amount`."""
        character = await frame.begin_tap(ctx, character_id, frame.COUNTERS, page_number)
        counter = await _find_counter(ctx, character, shared, counter_id)
        owner = Party.reference if shared else character.reference
        await frame.run(ctx, "track", name=counter.name, change=str(amount), character=owner)

    @control(OPEN_CHANGE)
    async def open_change(
        self, ctx: Context, character_id: int, page_number: int, shared: int, counter_id: int
    ) -> None:
        """Open the form that changes a counter's value or maximum."""
        character = await frame.begin_tap(ctx, character_id, frame.COUNTERS, page_number)
        form = _change_form(character, await _find_counter(ctx, character, shared, counter_id), bool(shared))
        await ctx.reply.form(form, FILL_CHANGE(character_id, page_number, shared, counter_id))

    @control(FILL_CHANGE)
    async def fill_change(
        self, ctx: Context, character_id: int, page_number: int, shared: int, counter_id: int
    ) -> None:
        """Handle the form that changes a counter's value or maximum."""
        character = await frame.begin_tap(ctx, character_id, frame.COUNTERS, page_number)
        counter = await _find_counter(ctx, character, shared, counter_id)
        change, *typed_maximum = map(str.strip, entered(ctx.interaction))
        maximum = _read_optional_number("".join(typed_maximum), "A maximum")
        owner = Party.reference if shared else character.reference
        await frame.run(ctx, "track", name=counter.name, change=change, max=maximum, character=owner)

    @control(OPEN_NEW)
    async def open_new(self, ctx: Context, character_id: int, page_number: int) -> None:
        """Open the form that makes a new counter."""
        await ctx.permitted(character_id)
        await ctx.reply.form(_NEW_FORM, FILL_NEW(character_id, page_number))

    @control(FILL_NEW)
    async def fill_new(self, ctx: Context, character_id: int, page_number: int) -> None:
        """Handle the form that makes a new counter, with its name, maximum and starting value."""
        character = await frame.begin_tap(ctx, character_id, frame.COUNTERS, page_number)
        name, typed_maximum, typed_start = map(str.strip, entered(ctx.interaction))
        name = frame.require_filled(name.strip('"“”'), "a name")
        if existing := exact(name, counters.listed(character)):
            raise Refusal(f"{character.name} already has a counter called {existing.name}.")
        maximum = _read_optional_number(typed_maximum, "A maximum") or 0
        start = _read_optional_number(typed_start, "The starting value", maximum or limits.LARGEST_NUMBER)
        change = 0 if start is None else start - maximum  # /track starts a new counter at its maximum
        await frame.run(ctx, "track", name=f'"{name}"', change=str(change), max=maximum, character=character.reference)

    @control(REMOVE)
    async def remove(self, ctx: Context, character_id: int, page_number: int) -> None:
        """Remove the character's counter that was picked from the menu."""
        character = await frame.begin_tap(ctx, character_id, frame.COUNTERS, page_number)
        counter = await _find_counter(ctx, character, False, short_id(entered(ctx.interaction)[0]))
        await frame.run(ctx, "track", name=counter.name, remove=True, character=character.reference)
