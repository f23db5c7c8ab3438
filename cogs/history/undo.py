"""/undo: taking back a change. The journal holds both states, so no command needs an inverse."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button
from cogs.ui.context import Context, at_table
from cogs.ui.controls import Address, control
from cogs.ui.entries import entries, find_action, is_label
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Line, Visibility, require_undoable, reverse
from engine.text.names import Named, search
from storage.store import Work

UNDO_TAPPED = Address[int]("undo")

_RECENT = 100
_NOTHING = (
    "You have no change of your own to undo here. Rolls always stand, and only a GM can undo damage or a GM's change."
)


def undo_button(ctx: Context, label: str = "Undo") -> Button:
    """For the change that is being made now."""
    return Button(label, UNDO_TAPPED(ctx.actor.interaction_id))


async def suggest_changes(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        return search(typed, entries(await work.history.changes(_RECENT, only_mine=not ctx.is_gm)))


async def _take_back(ctx: Context, action_id: int) -> None:
    async with ctx.write() as work:
        first, reversals = await _reversals(ctx, work, action_id)
        # What happened in another channel stays there.
        elsewhere = first.visibility is Visibility.PUBLIC and first.channel_id != ctx.actor.channel_id
        visibility = Visibility.PRIVATE if elsewhere else first.visibility
        await work.journal.mark_undone(action_id)
        made = await work.journal.record(Action(Kind.UNDO, visibility, changes=reversals))
        await work.fights.readmit(action_id)
    more = ["The imported settings and GMs stay. /setup changes them."] if first.kind is Kind.TABLE else []
    await changes.report(ctx, "Undone", made, visibility is Visibility.PUBLIC, more)


async def _reversals(ctx: Context, work: Work, action_id: int) -> tuple[Line, list[Change]]:
    """The action's first change, and what takes back all of them. It refuses unless all can be."""
    lines = [line for line in await work.history.of_actions([action_id]) if line.change and line.kind is not Kind.UNDO]
    if not ctx.is_gm and not (lines and lines[0].actor_id == ctx.actor.user_id):
        raise Refusal("Only a GM can undo that. /undo takes back your own changes.")
    if not lines:
        raise Refusal("That changed no sheet at this table, and rolls always stand.")
    first = lines[0]
    if first.undone:
        raise Refusal("That has been undone already.")
    require_undoable(first, ctx.is_gm, await work.history.rolled_since(action_id))
    now = await work.characters.by_ids([line.character_id or 0 for line in lines], deleted_too=True)
    for character in now.values():
        await ctx.require_not_under_attack(work, character)
    party = await work.characters.party()
    return first, [reverse(line.change, now.get(line.change.after.id), party) for line in lines if line.change]


class Undo(commands.Cog):
    @app_commands.command()
    @suggests(change=suggest_changes)
    async def undo(self, interaction: Interaction, change: str | None = None) -> None:
        """Take back your latest change to a sheet. Again goes further back.

        Args:
            change: Another change than your latest. A GM can pick anyone's
        """
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            recent = await work.history.changes(_RECENT if change else 1, only_mine=not (change and ctx.is_gm))
            if change is None and not recent:
                raise Refusal(
                    "You have no change to undo. Pick anyone's in the change option." if ctx.is_gm else _NOTHING
                )
            with reading("change"):
                action_id = recent[0].action_id if change is None else find_action(change, recent, "change")
        ctx.reply.options_are_secret = ctx.is_gm and is_label(change)
        await _take_back(ctx, action_id)

    @control(UNDO_TAPPED)
    async def undo_tapped(self, interaction: Interaction, action_id: int) -> None:
        await _take_back(await at_table(interaction), action_id)
