"""/track: a character's counters, and the party's."""

from collections.abc import Sequence
from typing import Any

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card
from cogs.ui.context import Context, at_table
from cogs.ui.options import Characters, CounterChange, Text
from engine import limits
from engine.characters import counters
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.party import Party
from engine.dice.amounts import roll_change
from engine.errors import Refusal, reading
from engine.journal import party_counters
from engine.journal.actions import Action, Change, Kind, Rolled, visibility_for
from engine.rules.game import Game
from engine.text.names import Named, exact, matches, pick, search
from engine.text.wording import listed
from engine.views import reports
from storage.work import Work

_PARTY = Named(Party.name, "the counters that everyone shares", ("the party", Party.reference))


def _party_counters(ctx: Context, work: Work) -> dict[Named, Game[Any]]:
    """Return the party counters of the table's games, with the game of each. The caller's own game comes first."""
    own_game = ctx.active.game if ctx.active else ctx.settings.default_game
    return party_counters.listed(work.state.party, [own_game, *ctx.games.values()])


async def _means_party(ctx: Context, work: Work, name: str, character: str | None) -> bool:
    """Return whether the party's counter is meant: Party is named, or the counter is not one of the character's."""
    shared = list(_party_counters(ctx, work))
    if character and exact(character, [_PARTY]):
        namesake = exact(character, listing(await work.characters.readable(), ctx.is_gm))
        return not namesake or bool(exact(name, shared))
    if character is None and ctx.active is None:
        return bool(matches(name, shared))
    if not exact(name, shared):
        return False
    owners = await pickers.several(ctx, work, character)
    return not any(exact(name, counters.listed(owner)) for owner in owners)


async def _find_party_counter(ctx: Context, work: Work, typed: str, remove: bool) -> tuple[str, Game[Any]]:
    """Return the name and the game of a party counter that the caller may move."""
    shared = _party_counters(ctx, work)
    if not shared:
        raise Refusal("No game at this table has party counters. A game file lists them under [party].")
    if not ctx.is_gm and not await work.characters.readable():
        raise pickers.no_character(work)
    with reading("name"):
        hint = f"The party has {listed(counter.name for counter in list(shared)[:20])}."
        counter = pick(typed, list(shared), "party counter", hint)
    if remove:
        raise Refusal(f"{shared[counter].name} gives the party {counter.name}, so it can't be removed.")
    return counter.name, shared[counter]


async def suggest_owners(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest whose counter to change: the party's, if it has any, or a character's."""
    async with ctx.read() as work:
        party = search(typed, [_PARTY]) if _party_counters(ctx, work) else []
    return [*party, *await suggest.several(ctx, typed)]


async def suggest_counters(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the names of the chosen character's counters, and of the party's."""
    async with ctx.read() as work:
        known = list(_party_counters(ctx, work))
    character = suggest.filled(ctx, "character")
    if not exact(character or "", [_PARTY]) and (character or ctx.active or not known):
        known = [*counters.listed(await suggest.first_named(ctx)), *known]
    return [Named(counter.name) for counter in search(typed, known)]


class Counters(commands.Cog):
    @app_commands.command()
    @app_commands.rename(most="max")
    @suggests(name=suggest_counters, character=suggest_owners)
    async def track(
        self,
        interaction: Interaction,
        name: Text,
        change: CounterChange = 0,
        most: app_commands.Range[int, 0, limits.LARGEST_NUMBER] | None = None,
        character: Characters | None = None,
        remove: bool = False,
    ) -> None:
        """Create or change a counter, such as arrows or Sanity.

        Args:
            name: What it counts
            change: Such as -1, 5 or -1d6. Dice are rolled once for all
            most: Its maximum, or 0 for none. A new counter starts there, unless the change is positive
            character: Whose, or Party; your active character's, unless you say
            remove: Stop tracking it
        """
        ctx = await at_table(interaction)
        if remove and (change or most):
            raise Refusal("To remove a counter, leave out change and max.")
        async with ctx.write() as work:
            wanted: list[Change[Character | Party]]
            if await _means_party(ctx, work, name, character):
                name, game = await _find_party_counter(ctx, work, name, remove)
                amount, roll = roll_change(change, ctx.dice)
                wanted = [party_counters.track(work.state.party, game, name, amount, most, roll is not None)]
            else:
                chosen = await pickers.several(ctx, work, character)
                amount, roll = roll_change(change, ctx.dice)
                with reading("name"):
                    after = [
                        counters.remove_counter(owner, name)
                        if remove
                        else counters.change_counter(owner, name, amount, most, is_rolled=roll is not None)
                        for owner in chosen
                    ]
                wanted = list(map(Change, chosen, after))
            owners = [wanted_change.after for wanted_change in wanted]
            rolls = [Rolled(None, roll)] if roll else []
            action = await work.record(Action(Kind.TRACK, visibility_for(owners, True), rolls, wanted))
        if action.changes or roll:
            await changes.announce(ctx, reports.of_changes(action), "Counter", undo="Undo")
            return
        lines = [
            f"{owner.name} · {counter.name} {counter.about}"
            for owner in owners
            for counter in (_party_counters(ctx, work) if isinstance(owner, Party) else counters.listed(owner))
        ]
        await ctx.reply.private(Card("Counters", [*lines, "Nothing has changed."]))
