"""The commands for what characters carry, and for their counters."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, results, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card
from cogs.ui.context import Context, at_table
from cogs.ui.options import Characters, CounterChange, Text
from cogs.ui.text import marked
from engine import limits
from engine.characters import bag, counters, trading
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.characters.choosing import find_many, listing
from engine.characters.trading import holder_of
from engine.dice.amounts import roll_change
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Rolled, changing_each, gift, visibility_for
from engine.text.names import Named, search
from engine.text.wording import listed
from storage.store import Work

_PARTY_BAG = Named("Party", "the bag that everyone shares")


def _ask_whose_bag(readable: Sequence[Character], shared: Character, adding: bool) -> Refusal:
    """Return the question for a GM who named no bag. Empty bags are offered only for adding."""
    # The party goes by its name, since asking rolls back a row that has only just been made for it.
    holders = [shared.but(id=0)]
    holders += [character for character in readable if character.active]
    holders += [character for character in readable if character.is_npc]
    offered = listing([holder for holder in holders if adding or holder.parts.bag], for_gm=True)
    if not offered:
        return Refusal("Every bag here is empty. /bag add hands out new loot.")
    question = "Into whose bag?" if adding else "Out of whose bag? For new loot, use /bag add."
    return pickers.which_of(offered, question, "character")


async def _holders(
    ctx: Context, work: Work, typed: str | None, shared: Character, adding: bool = False
) -> list[Character]:
    """Return the owners of the named bags. A player may name their own and the party's, and a GM any."""
    if typed is None and (ctx.active or not ctx.is_gm):
        return [await pickers.one(ctx, work, None)]
    readable = await work.characters.readable()
    if typed is None:
        raise _ask_whose_bag(readable, shared, adding)
    if not (ctx.is_gm or readable):
        raise pickers.no_character()
    await pickers.require_own_list(ctx, work, typed, [shared, *readable])
    with reading("character"):
        return await pickers.named(ctx, work, find_many(typed, [shared, *readable], ctx.is_gm, own_only=not ctx.is_gm))


async def _holder(ctx: Context, work: Work, typed: str | None, shared: Character) -> Character:
    """Return the owner of the one bag that is named."""
    first, *others = await _holders(ctx, work, typed, shared)
    if others:
        raise Refusal("That takes one bag at a time. Name one character, or Party.")
    ctx.settled["character"] = first.reference
    return first


def _gm_only_gear(ctx: Context) -> list[Named]:
    """Return the weapons and armour that the caller may not add to a bag at this table."""
    if ctx.may_enter:
        return []
    return [item for game in ctx.games.values() if game.gear for item in game.gear.items(game.blank)]


def _bag_changes(characters: Sequence[Character], bags: Sequence[Bag]) -> list[Change]:
    return [
        Change(character, character.with_parts(bag=contents))
        for character, contents in zip(characters, bags, strict=True)
    ]


def _keep_remainder(bag_changes: list[Change], keeper: Character, remainder: Bag) -> list[Change]:
    """Return the changes with what did not split evenly added to the keeper's bag."""
    others = [change for change in bag_changes if change.after.id != keeper.id]
    contents = next((change.after for change in bag_changes if change.after.id == keeper.id), keeper).parts.bag
    return [*others, *_bag_changes([keeper], [trading.with_goods(contents, remainder)])]


async def suggest_holders(ctx: Context, typed: str) -> Sequence[Named]:
    return [*search(typed, [_PARTY_BAG]), *await suggest.several(ctx, typed)]


async def suggest_takers(ctx: Context, typed: str) -> Sequence[Named]:
    return [*search(typed, [_PARTY_BAG, suggest.PARTY]), *await suggest.several_rivals(ctx, typed)]


async def suggest_items(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest items from the bag, after any count that was typed. Labels can be public, so they show no stock."""
    async with ctx.read() as work:
        holder = (await _holders(ctx, work, suggest.filled(ctx, "character"), await work.characters.shared()))[0]
    if "," in typed:
        return []
    first_word, _, rest = typed.strip().partition(" ")
    prefix, name = (f"{first_word} ", rest) if first_word.isdecimal() else ("", typed)
    return [Named(f"{prefix}{item.name}") for item in search(name, list(map(Named, holder.parts.bag)))]


async def suggest_counters(ctx: Context, typed: str) -> Sequence[Named]:
    return [Named(counter.name) for counter in search(typed, counters.listed(await suggest.first_named(ctx)))]


class Bags(commands.GroupCog, name="bag", description="Money, loot and gear"):
    @app_commands.command()
    @suggests(character=suggest_holders)
    async def add(self, interaction: Interaction, item: Text, character: Characters | None = None) -> None:
        """Put things in a bag. The table is told.

        Args:
            item: Such as rope, 200 gold or 2d6 gems, with commas between. For several, end with each or split
            character: Whose bag, or Party; your active character's, unless you say. With several, each gets it
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            shared = await work.characters.stored_shared()
            chosen = await _holders(ctx, work, character, shared, adding=True)
            with reading("item"):
                added = trading.add_items(list(map(holder_of, chosen)), item, ctx.dice, _gm_only_gear(ctx))
            bag_changes = _bag_changes(chosen, added.bags)
            # Loot that is split between NPCs is secret, so it stays with them.
            keeper = chosen[0] if all(holder.is_npc for holder in chosen) else shared
            if added.remainder:
                bag_changes = _keep_remainder(bag_changes, keeper, added.remainder)
            rolls = [Rolled(None, roll) for roll in added.rolls]
            action = await work.record(Action(Kind.BAG, visibility_for(chosen, announced=True), rolls, bag_changes))

        def lines(in_public: bool) -> list[str]:
            shown = [f"{results.outcome(roll)} · {results.working(results.Shown('', roll))}" for roll in added.rolls]
            shown += changes.lines_of(action, in_public)
            if added.remainder:
                shown.append(f"{keeper.name} gets what did not split evenly.")
            return shown if action.changes else [*shown, "That comes to nothing."]

        await changes.report(ctx, "Into the bag", action, undo="Undo", lines=lines)

    @app_commands.command()
    @suggests(item=suggest_items, character=suggest_holders)
    async def drop(self, interaction: Interaction, item: Text, character: Characters | None = None) -> None:
        """Spend, use up or lose things. The table is told.

        Args:
            item: Such as rope, 20 gold, or all arrows
            character: Whose bag, or Party; your active character's, unless you say. With several, each loses it
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await _holders(ctx, work, character, await work.characters.stored_shared())
            with reading("item"):
                bag_changes = _bag_changes(chosen, trading.drop_items(list(map(holder_of, chosen)), item))
            action = await work.record(changing_each(Kind.BAG, bag_changes, announced=True))
        await changes.report(ctx, "Out of the bag", action, undo="Undo")

    @app_commands.command()
    @suggests(item=suggest_items, to=suggest_takers, character=suggest_holders)
    async def give(
        self, interaction: Interaction, item: Text, to: Characters, character: Characters | None = None
    ) -> None:
        """Hand things over, or share them out.

        Args:
            item: Such as rope, 20 gold, or everything. For several, end it with each or split
            to: A character, a list, Everyone, or Party
            character: From whose bag, or Party; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            shared = await work.characters.stored_shared()
            giver = await _holder(ctx, work, character, shared)
            with reading("to"):
                named = find_many(to, [shared, *await work.characters.in_sight()], ctx.is_gm)
            takers = await pickers.named(ctx, work, [taker for taker in named if taker.id != giver.id])
            if not takers:
                raise Refusal(f"{giver.name} has it already. Name someone else in to.")
            if len(takers) < len(named):
                raise Refusal(
                    f"{giver.name} can't be both giver and taker. Give it to Party, and share it out from there."
                )
            crosses_games = any(taker.game.id != giver.game.id for taker in takers)
            party = await work.characters.party() if crosses_games else []
            with reading("item"):
                holders = [holder_of(taker, is_secret=taker.is_npc and not ctx.is_gm) for taker in takers]
                goods, bags = trading.give_items(holder_of(giver), holders, item)
            after = [giver, *(trading.with_item_rules(taker, goods, giver, party) for taker in takers)]
            after = [holder.with_parts(bag=contents) for holder, contents in zip(after, bags, strict=True)]
            bag_changes = list(map(Change, [giver, *takers], after))
            action = await work.record(gift(goods, bag_changes))

        def lines(in_public: bool) -> list[str]:
            entries = listing([giver, *takers], for_gm=ctx.is_gm and not in_public)
            giver_name, *taker_names = (entry.name for entry in entries)
            goods_text = ", ".join(bag.in_words(goods)) + (" each" if len(takers) > 1 else "")
            summary = marked("**{}** gives {} to **{}**.", giver_name, goods_text, listed(taker_names))
            return [summary, *changes.lines_of(action, in_public or not ctx.is_gm)]

        await changes.report(ctx, "Handed over", action, undo="Undo", lines=lines)

    @app_commands.command()
    @suggests(character=suggest_holders)
    async def show(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Look in a bag.

        Args:
            character: Whose, or Party; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            shared = await work.characters.shared()
            holder = await _holder(ctx, work, character, shared) if character or ctx.active else shared
        await ctx.reply.private(Card(f"{holder.name} · Bag", bag.in_words(holder.parts.bag) or ["It is empty."]))


class Counters(commands.Cog):
    @app_commands.command()
    @app_commands.rename(most="max")
    @suggests(name=suggest_counters, character=suggest.several)
    async def track(
        self,
        interaction: Interaction,
        name: Text,
        change: CounterChange = 0,
        most: app_commands.Range[int, 0, limits.LARGEST_NUMBER] | None = None,
        character: Characters | None = None,
        remove: bool = False,
    ) -> None:
        """Make or move a counter, such as arrows or Sanity.

        Args:
            name: What it counts
            change: Such as -1, 5 or -1d6. Dice are rolled once for all
            most: Its top. A new one starts there, unless the change is upward. 0 takes the top away
            character: Whose; your active character's, unless you say
            remove: Stop tracking it
        """
        ctx = await at_table(interaction)
        if remove and (change or most):
            raise Refusal("remove takes no change and no max. Leave out one or the other.")
        async with ctx.write() as work:
            chosen = await pickers.several(ctx, work, character)
            amount, roll = roll_change(change, ctx.dice)
            with reading("name"):
                after = [
                    counters.remove_counter(owner, name)
                    if remove
                    else counters.change_counter(owner, name, amount, most, is_rolled=roll is not None)
                    for owner in chosen
                ]
            rolls = [Rolled(None, roll)] if roll else []
            action = await work.record(
                Action(Kind.TRACK, visibility_for(chosen, True), rolls, list(map(Change, chosen, after)))
            )
        if action.changes or roll:
            working = [results.working(results.Shown("", roll))] if roll else []
            await changes.report(ctx, "Counter", action, working, undo="Undo")
        else:
            lines = [
                f"{owner.name} · {counter.name} {counter.about}"
                for owner in after
                for counter in counters.listed(owner)
            ]
            await ctx.reply.private(Card("Counters", [*lines, "Nothing has changed."]))
