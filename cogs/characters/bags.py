"""The commands for what characters carry."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card
from cogs.ui.context import Context, at_table
from cogs.ui.options import Characters, Text
from cogs.ui.text import bold, joined
from engine.characters import bag, trading
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.holders import PARTY_BAG, BagOwner, find_owners
from engine.characters.party import Party
from engine.characters.trading import holder_of
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Rolled, changing_each, visibility_for
from engine.play import gifts
from engine.text.names import Named, search
from engine.views import reports
from storage.work import Work


def _ask_whose_bag(readable: Sequence[Character], party: Party, adding: bool) -> Refusal:
    """Return the question for a GM who named no bag. Empty bags are offered only for adding."""
    characters = [character for character in readable if character.active]
    characters += [character for character in readable if character.is_npc]
    offered: list[Named] = [Named(Party.name)] if adding or party.bag else []
    offered += listing([character for character in characters if adding or character.bag], for_gm=True)
    if not offered:
        return Refusal("Every bag here is empty. /bag add hands out new loot.")
    question = "Into whose bag?" if adding else "Out of whose bag? For new loot, use /bag add."
    return pickers.which_of(offered, question, "character")


async def _in_full(ctx: Context, work: Work, owners: Sequence[BagOwner]) -> list[BagOwner]:
    """Return the bag owners with each character loaded in full, and the party first if it is among them."""
    characters = await pickers.named(ctx, work, [owner for owner in owners if isinstance(owner, Character)])
    return [*(owner for owner in owners if isinstance(owner, Party)), *characters]


async def _holders(ctx: Context, work: Work, typed: str | None, adding: bool = False) -> list[BagOwner]:
    """Return the owners of the named bags. A player may name their own and the party's, and a GM any."""
    if typed is None and (ctx.active or not ctx.is_gm):
        return [await pickers.one(ctx, work, None)]
    readable = await work.characters.readable()
    if typed is None:
        raise _ask_whose_bag(readable, work.state.party, adding)
    if not (ctx.is_gm or readable):
        raise pickers.no_character(work)
    await pickers.require_own_list(ctx, work, typed, readable, PARTY_BAG)
    with reading("character"):
        return await _in_full(ctx, work, find_owners(typed, readable, work.state.party, ctx.is_gm, not ctx.is_gm))


def _gm_only_gear(ctx: Context) -> list[Named]:
    """Return the weapons and armour that the caller may not add to a bag at this table."""
    if ctx.may_enter:
        return []
    return [item for game in ctx.games.values() if game.gear for item in game.gear.items(game.blank)]


def _bag_changes(owners: Sequence[BagOwner], bags: Sequence[Bag]) -> list[Change[BagOwner]]:
    """Return a change for each owner that replaces their bag with the corresponding one in `bags`."""
    return [Change(owner, owner.with_bag(contents)) for owner, contents in zip(owners, bags, strict=True)]


def _keep_remainder(bag_changes: list[Change[BagOwner]], keeper: BagOwner, remainder: Bag) -> list[Change[BagOwner]]:
    """Return the changes with what did not split evenly added to the keeper's bag."""
    others = [change for change in bag_changes if change.after.key != keeper.key]
    contents = next((change.after for change in bag_changes if change.after.key == keeper.key), keeper).bag
    return [*others, *_bag_changes([keeper], [trading.with_goods(contents, remainder)])]


def _bags_card(owners: Sequence[BagOwner]) -> Card:
    """Return the card that lists what is in each owner's bag."""
    if len(owners) == 1:
        return Card(f"{owners[0].name} · Bag", bag.in_words(owners[0].bag) or ["It is empty."])
    return Card("Bags", [joined([bold(owner.name), ", ".join(bag.in_words(owner.bag)) or "empty"]) for owner in owners])


async def suggest_holders(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the party's bag, and the characters whose bags the user may change."""
    return [*search(typed, [PARTY_BAG]), *await suggest.several(ctx, typed, fallen_too=True)]


async def suggest_takers(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest who can be given items: the party's bag, Everyone, or characters that the user knows of."""
    return [*search(typed, [PARTY_BAG, suggest.PARTY]), *await suggest.several_rivals(ctx, typed)]


async def suggest_items(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest items from the bag, after any count that was typed. Labels can be public, so they show no stock."""
    async with ctx.read() as work:
        holder = (await _holders(ctx, work, suggest.filled(ctx, "character")))[0]
    if "," in typed:
        return []
    first_word, _, rest = typed.strip().partition(" ")
    prefix, name = (f"{first_word} ", rest) if first_word.isdecimal() else ("", typed)
    return [Named(f"{prefix}{item.name}") for item in search(name, list(map(Named, holder.bag)))]


class Bags(commands.GroupCog, name="bag", description="Money, loot and gear"):
    @app_commands.command()
    @suggests(character=suggest_holders)
    async def add(self, interaction: Interaction, item: Text, character: Characters | None = None) -> None:
        """Add items or money to a bag. Everyone sees the change, unless it is an NPC's.

        Args:
            item: Such as rope, 200 gold or 2d6 gems, with commas between. For several, end with each or split
            character: Whose bag, or Party; your active character's, unless you say. With several, each gets it
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await _holders(ctx, work, character, adding=True)
            with reading("item"):
                added = trading.add_items(list(map(holder_of, chosen)), item, ctx.dice, _gm_only_gear(ctx))
            bag_changes = _bag_changes(chosen, added.bags)
            # Loot that is split between NPCs is secret, so it stays with them.
            keeper = chosen[0] if all(map(gifts.is_npc, chosen)) else work.state.party
            if added.remainder:
                bag_changes = _keep_remainder(bag_changes, keeper, added.remainder)
            rolls = [Rolled(None, roll) for roll in added.rolls]
            action = await work.record(Action(Kind.BAG, visibility_for(chosen, announced=True), rolls, bag_changes))
        report = reports.of_loot(action, keeper if added.remainder else None)
        await changes.announce(ctx, report, "Into the bag", undo="Undo")

    @app_commands.command()
    @suggests(item=suggest_items, character=suggest_holders)
    async def drop(self, interaction: Interaction, item: Text, character: Characters | None = None) -> None:
        """Spend, use up or lose items. Everyone sees the change, unless it is an NPC's.

        Args:
            item: Such as rope, 20 gold, or all arrows
            character: Whose bag, or Party; your active character's, unless you say. With several, each loses it
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await _holders(ctx, work, character)
            with reading("item"):
                bag_changes = _bag_changes(chosen, trading.drop_items(list(map(holder_of, chosen)), item))
            action = await work.record(changing_each(Kind.BAG, bag_changes, announced=True))
        await changes.announce(ctx, reports.of_changes(action), "Out of the bag", undo="Undo")

    @app_commands.command()
    @suggests(item=suggest_items, to=suggest_takers, character=suggest_holders)
    async def give(
        self, interaction: Interaction, item: Text, to: Characters, character: Characters | None = None
    ) -> None:
        """Give items to someone, or share them out.

        Args:
            item: Such as rope, 20 gold, or everything. For several, end it with each or split
            to: A character, a list, Everyone, or Party
            character: From whose bag, or Party; your active character's, unless you say. Several can give everything
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            givers = await _holders(ctx, work, character)
            if len(givers) == 1:
                ctx.settled["character"] = givers[0].reference
            await pickers.require_none_retired(ctx, work, to)
            with reading("to"):
                named = find_owners(to, await work.characters.in_sight(), work.state.party, ctx.is_gm)
            if len(named) == 1:  # as when everyone gives to one of themselves
                givers = [giver for giver in givers if giver.key != named[0].key] or givers
            giver = givers[0]
            takers = await _in_full(ctx, work, [taker for taker in named if taker.key != giver.key])
            if not takers:
                raise Refusal(f"{giver.name} has it already. Give it to someone else.")
            with reading("item"):
                if len(takers) < len(named) and not trading.is_for_each(holder_of(giver), item):
                    raise Refusal(
                        f"{giver.name} can't both give and receive it. End it with each to give that much to the "
                        "others, or give it to Party and share it out from there."
                    )
                gift = gifts.give(givers, takers, item, await work.characters.party(), ctx.is_gm)
            action = await work.record(gift.action)
        is_with_an_npc = any(change.after.is_npc for change in action.character_changes)
        report = reports.of_gift(action, gift, ctx.is_gm)
        await changes.announce(ctx, report, "Handed over", undo="Undo (GM)" if is_with_an_npc else "Undo")

    @app_commands.command()
    @suggests(character=suggest_holders)
    async def show(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Look in a bag.

        Args:
            character: Whose, a list, or Party; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            owners = await _holders(ctx, work, character) if character or ctx.active else [work.state.party]
        await ctx.reply.private(_bags_card(owners))
