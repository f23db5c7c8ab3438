"""The pages of a sheet for the character's bag, the party's bag and equipment."""

from collections.abc import Sequence
from functools import partial

from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui.addresses import Address
from cogs.ui.cards import MOST_OPTIONS, Block, Button, Card, Row
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.text import bold, joined
from engine import limits
from engine.characters import bag, equipping
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.party import Party
from engine.errors import Refusal
from engine.rules.screens import Form, SelectField, TextField
from engine.text.items import Item
from engine.text.names import Named, key
from engine.text.parsing import read_number

# Both take the character, the page's number, and the verb on the button.
OPEN_FORM = Address[int, int, str]("bag.form")
FILL_FORM = Address[int, int, str]("bag.fill")
EQUIP = Address[int, int, int]("bag.equip")

ADD, DROP, GIVE, TAKE = "Add", "Drop", "Give", "Take"
_ITEMS_PER_PAGE = 20
_ADD_FORM = Form(
    "bag", "", "Add to the bag", (TextField("Items", hint="Such as 200 gold, rope, 2d6 gems.", multiline=True),)
)


def _page_of_item_names(contents: Bag, page_number: int) -> frame.Paged[str]:
    return frame.Paged(list(contents), _ITEMS_PER_PAGE, page_number)


def _item_lines(contents: Bag, paged: frame.Paged[str]) -> list[str]:
    """Return a line of text for each item on one page of a bag."""
    return bag.in_words({name: contents[name] for name in paged.shown})


def _form_buttons(character: Character, paged: frame.Paged[str], *verbs: str) -> list[Button]:
    """Return a button for each verb, such as Add or Drop, that opens the form for doing that to a bag's items."""
    return [Button(verb, OPEN_FORM(character.id, paged.number, verb)) for verb in verbs]


def _has_gear(character: Character) -> bool:
    """Return whether the character can equip things: they have a sheet, and their game has equipment."""
    return character.game.gear is not None and not character.parts.is_stand_in


def _in_use_line(character: Character) -> str:
    """Return the line that lists what the character has equipped, or "" if there is nothing."""
    in_use = character.game.require_gear().in_use(character.sheet, damaged_too=True) if _has_gear(character) else ()
    return joined([bold("In use"), ", ".join(in_use)], ": ") if in_use else ""


async def _party_bag(ctx: Context) -> Bag:
    async with ctx.read() as work:
        return work.state.party.bag


async def _recipients(ctx: Context, giver: Character) -> list[Named]:
    """Return the other members of the party, and then the party's bag."""
    async with ctx.read() as work:
        others = [member for member in await work.characters.party() if member.id != giver.id]
    return [*listing(others, for_gm=False), _PartyBag("Party bag")]


class _PartyBag(Named):
    """The menu entry that stands for the party's shared bag."""

    @property
    def value(self) -> str:
        return Party.reference


def _item_form(verb: str, contents: Bag, page_number: int, recipients: Sequence[Named]) -> Form:
    """Return the form that asks for an item on one page of a bag, an amount and perhaps a recipient."""
    items = tuple(Named(name, f"×{contents[name]:,}") for name in _page_of_item_names(contents, page_number).shown)
    if not items:
        raise Refusal("That bag is empty now.")
    menus = [SelectField("item", "Item", items)]
    fields = [TextField("How many", "1", "A number, or all.")]
    if len(recipients) > MOST_OPTIONS:
        fields.insert(0, TextField("To", hint="A character's name, or Party."))
    elif recipients:
        menus.append(SelectField("to", "To", tuple(recipients)))
    return Form("bag", "", f"{verb} an item", tuple(fields), tuple(menus))


def _item_text(name: str, amount: str) -> str:
    """Return an item and its amount as the commands for bags read them."""
    if key(amount) == "all":
        return str(Item(name, is_all=True))
    return str(Item(name, read_number(amount.replace(",", ""), "The amount", 1, limits.LARGEST_COUNT)))


def _page_of(verb: str) -> str:
    """Return the name of the sheet page that has this verb's button: the party's bag for Take, or else the Bag page."""
    return frame.PARTY_BAG if verb == TAKE else frame.BAG


class BagPages(commands.Cog):
    @frame.draws_page(frame.BAG)
    async def draw_bag(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the Bag page of a character's sheet."""
        paged = _page_of_item_names(character.bag, page_number)
        lines = [_in_use_line(character), *(_item_lines(character.bag, paged) or ["The bag is empty."])]
        rows: list[Row] = [paged.buttons(character, frame.BAG)]
        if not character.is_template:
            rows.append(_form_buttons(character, paged, ADD, *((DROP, GIVE) if character.bag else ())))
            pages = (frame.EQUIPMENT, frame.PARTY_BAG) if _has_gear(character) else (frame.PARTY_BAG,)
            rows.append([frame.link(character, page) for page in pages])
        return frame.page_card(character, frame.BAG, [Block(lines)], rows)

    @frame.draws_page(frame.PARTY_BAG)
    async def draw_party_bag(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the page of a character's sheet that lists the party's shared bag."""
        contents = await _party_bag(ctx)
        paged = _page_of_item_names(contents, page_number)
        lines = _item_lines(contents, paged) or ["It is empty. To put something in, tap Bag and then Give."]
        buttons = _form_buttons(character, paged, TAKE) if contents else []
        buttons += paged.buttons(character, frame.PARTY_BAG)
        return frame.page_card(character, frame.PARTY_BAG, [Block(lines)], [buttons])

    @frame.draws_page(frame.EQUIPMENT)
    async def draw_equipment(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the page of a character's sheet with the menus of what they can equip."""
        items = character.game.require_gear().items(character.sheet)
        usable = [item for item in items if ctx.may_enter or equipping.may_use(character, item.name)]
        address = partial(EQUIP, character.id, page_number)
        menus = frame.menu_rows(character, frame.EQUIPMENT, page_number, "Equip", address, usable)
        lines = [_in_use_line(character), "Pick something to equip. What it replaces goes into the bag."]
        return frame.page_card(character, frame.EQUIPMENT, [Block(lines)], menus)

    @control(OPEN_FORM)
    async def open_form(self, ctx: Context, character_id: int, page_number: int, verb: str) -> None:
        """Open the form that adds, drops, gives or takes an item, as `verb` says."""
        character = await frame.begin_tap(ctx, character_id, _page_of(verb), page_number)
        if verb == ADD:
            form = _ADD_FORM
        else:
            contents = await _party_bag(ctx) if verb == TAKE else character.bag
            form = _item_form(verb, contents, page_number, await _recipients(ctx, character) if verb == GIVE else ())
        await ctx.reply.form(form, FILL_FORM(character_id, page_number, verb))

    @control(FILL_FORM)
    async def fill_form(self, ctx: Context, character_id: int, page_number: int, verb: str) -> None:
        """Handle the form that adds, drops, gives or takes an item, by running the matching bag command."""
        owner = (await frame.begin_tap(ctx, character_id, _page_of(verb), page_number)).reference
        values = entered(ctx.interaction)
        if verb == ADD:
            items = ", ".join(frame.require_filled(values[0], "an item").splitlines())
            await frame.run(ctx, "bag add", item=items, character=owner)
            return
        item = _item_text(values[0], values[-1])
        if verb == DROP:
            await frame.run(ctx, "bag drop", item=item, character=owner)
        elif verb == GIVE:
            await frame.run(ctx, "bag give", item=item, to=frame.require_filled(values[1], "a name"), character=owner)
        else:
            await frame.run(ctx, "bag give", item=item, to=owner, character=Party.reference)

    @control(EQUIP)
    async def equip(self, ctx: Context, character_id: int, page_number: int, menu: int) -> None:
        """Equip the item that was picked from a menu on the sheet's Equipment page."""
        character = await frame.begin_tap(ctx, character_id, frame.EQUIPMENT, page_number)
        await frame.run(ctx, "character equip", item=entered(ctx.interaction)[0], character=character.reference)
