"""/undo: taking back a change. The journal holds what each changed, so no command needs an inverse."""

from collections.abc import Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers
from cogs.ui.addresses import CANCEL, UNDO, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.entries import Entry, entries, find_entries, lead, summary
from cogs.ui.options import JournalEntry
from cogs.ui.text import joined, marked, when
from engine.characters.character import Status
from engine.errors import Refusal, Remedy
from engine.journal import undo
from engine.journal.actions import ONLY_WORDS, Kind, Line, deleting
from engine.journal.edits import STATUS
from engine.text.names import Named
from engine.text.wording import count, listed, quoted
from storage.store import Work

UNDO_TOGETHER = Address[int, int]("undo.together")
DELETE_MADE = Address[int]("undo.made")

_CANDIDATES = 5
_NOTHING = "You have no change to undo here. Rolls always stand, and only a GM can undo damage or a GM's change."


def _within_rights(ctx: Context, found: Sequence[Entry]) -> list[Entry]:
    return [each for each in found if not undo.why_not(each.lines[0], ctx.actor.user_id, ctx.is_gm)]


async def _search(ctx: Context, typed: str) -> tuple[list[Entry], bool]:
    async with ctx.read() as work:
        found, is_sure = await find_entries(typed, partial(work.history.changes, only_mine=not ctx.is_gm))
    return _within_rights(ctx, found), is_sure


async def suggest_changes(ctx: Context, typed: str) -> Sequence[Named]:
    return (await _search(ctx, typed))[0]


async def _beyond_doubt(ctx: Context) -> int | None:
    """The latest change that the actor can see at this table, if they made it."""
    async with ctx.read() as work:
        found = entries(await work.history.changes(most=2))
        if [each.lines[0].kind for each in found[:2]] == [Kind.TURN, Kind.EXCHANGE]:  # one tap made both
            return None
        for latest in _within_rights(ctx, found[:1]):
            lines = await work.history.of_actions([latest.id])
            # An NPC's attack is the GM's doing, though the target's player taps the answer.
            is_mine = lines[0].actor_id == ctx.actor.user_id or (
                lines[0].kind in (Kind.ATTACK, Kind.EXCHANGE) and lines[0].is_npc
            )
            if is_mine and not (_creates(latest.lines) or await work.history.fought_since(lines[-1].id)):
                return latest.id
    return None


def _creates(lines: Sequence[Line]) -> bool:
    return any(line.delta and line.delta.created for line in lines)


def _candidates(question: str, found: Sequence[Entry]) -> Card:
    lines, buttons = [question], []
    for place, entry in enumerate(found[:_CANDIDATES], 1):
        first = entry.lines[0]
        who = first.name if len(entry.lines) == 1 else count(len(entry.lines), "character")
        status = first.delta and first.delta.edit(STATUS)
        label = f"Delete {who}" if _creates(entry.lines) else f"Undo {place}"
        label = f"Bring {who} back" if status and status.after == Status.DELETED else label
        lines.append(joined([str(place), entry.text, when(first.at)]))
        buttons.append(Button(label, UNDO(entry.id)))
    return Card("Undo which?", lines, [buttons])


async def _permitted(ctx: Context, work: Work, action_id: int) -> list[Line]:
    whole = await work.history.of_actions([action_id])
    lines = [line for line in whole if (line.delta and line.kind is not Kind.UNDO) or line.kind in ONLY_WORDS]
    if not lines:
        raise Refusal("That changed no sheet at this table." if ctx.is_gm else "Only a GM can undo that.")
    if reason := undo.why_not(lines[0], ctx.actor.user_id, ctx.is_gm):
        raise Refusal(reason)
    if not ctx.is_gm:
        # Both sides of a gift go back together, and a player is never shown an NPC's side.
        if lines[0].kind is Kind.GIFT and len(lines) != len(whole) - len(lines) + 1:
            raise Refusal("Only a GM can take back what was given to an NPC.")
        if any(line.is_npc for line in lines):
            raise Refusal("That character is an NPC now, so only a GM can undo that.")
        spender_only = lines[:1] if lines[0].kind is Kind.XP else lines  # the rest is help that it bought
        cast = await work.characters.by_ids([line.character_id or 0 for line in spender_only], deleted_too=True)
        for line in (line for line in spender_only if line.kind not in undo.ANYONES):
            character = cast.get(line.character_id or 0)
            if character is None or not ctx.actor.may_act_for(character):
                raise Refusal(f"{line.name} is no longer yours at this table, so only a GM can undo that.")
            await pickers.require_not_under_attack(ctx, work, character)
        if lines[0].kind in (Kind.SPEND, Kind.XP) and await work.history.rolled_since(action_id):
            raise Refusal(f"Play has gone on since {lines[0].name} spent that, so only a GM can undo that.")
    return lines


async def _with_later(ctx: Context, work: Work, lines: list[Line]) -> list[Line]:
    """These changes, and every later one that would be lost with them."""
    ids = {lines[0].action_id}
    while more := set(await work.history.later_overlaps(lines, undo.MOST_AT_ONCE)) - ids:
        ids |= more
        if len(ids) > undo.MOST_AT_ONCE:
            raise Refusal("Too much has changed on top of that to undo it. A GM can put it right with /character set.")
        try:
            lines = lines + [line for action_id in more for line in await _permitted(ctx, work, action_id)]
        except Refusal:
            raise Refusal(
                f"A later change to {lines[0].name} is to the same thing, and only a GM can undo both.", Remedy.READ_LOG
            ) from None
    return sorted(lines, key=lambda line: line.id)


async def _take_back(ctx: Context, action_id: int, agreed_through: int = 0) -> None:
    """`agreed_through` is the latest of the later changes that the actor has agreed to undo with it."""
    async with ctx.write() as work:
        lines = await _permitted(ctx, work, action_id)
        lines = lines if _creates(lines) else await _with_later(ctx, work, lines)
        if _creates(lines) or lines[-1].action_id not in (action_id, agreed_through):
            action = None
        else:
            now = await work.characters.by_ids([line.character_id or 0 for line in lines], deleted_too=True)
            action = await work.record(
                undo.taking_back(lines, now, await work.characters.party(), ctx.actor.channel_id)
            )
    if action:
        words = [marked("~~{}~~", joined([lead(line), *summary(line)])) for line in lines if not line.delta]
        await changes.report(ctx, "Undone", action, words or ([] if action.changes else ["It had ended already."]))
    else:
        await ctx.reply.private(_deletion_question(lines) if _creates(lines) else _clash_question(action_id, lines))


def _deletion_question(lines: Sequence[Line]) -> Card:
    who = listed(line.name for line in lines) if len(lines) <= _CANDIDATES else count(len(lines), "character")
    stays = " The imported settings and log stay." if lines[0].kind is Kind.TABLE else ""
    yes = Button("Delete", DELETE_MADE(lines[0].action_id), Style.danger)
    return notice(f"Undoing that deletes {who}. Go on?{stays}", yes, Button("Keep", CANCEL()))


def _clash_question(action_id: int, lines: Sequence[Line]) -> Card:
    found = entries(lines[::-1])
    label = "Undo both" if len(found) == 2 else f"Undo all {len(found)}"
    buttons = [Button(label, UNDO_TOGETHER(action_id, lines[-1].action_id), Style.danger), Button("Keep", CANCEL())]
    shown = [joined([each.text, when(each.lines[0].at)]) for each in reversed(found)]
    return Card("A later change is to the same thing", [*shown, "They can only be undone together."], [buttons])


class Undo(commands.Cog):
    @app_commands.command()
    @suggests(change=suggest_changes)
    async def undo(self, interaction: Interaction, change: JournalEntry | None = None) -> None:
        """Take back your latest change to a sheet. Again goes further back.

        Args:
            change: Another change than your latest, however old. A GM can pick anyone's
        """
        ctx = await at_table(interaction)
        action_id = change.id if change else await _beyond_doubt(ctx)
        if action_id is None:
            found, is_sure = await _search(ctx, change.text if change else "")
            if not found:
                raise Refusal(
                    f"I found no change like {quoted(change.text)} that you can undo." if change else _NOTHING
                )
            if not is_sure:
                question = "These fit." if change else "These are the latest changes that you can undo."
                await ctx.reply.private(_candidates(question, found))
                return
            action_id = found[0].id
        await _take_back(ctx, action_id)

    @control(UNDO)
    async def undo_tapped(self, ctx: Context, action_id: int) -> None:
        await _take_back(ctx, action_id)

    @control(UNDO_TOGETHER)
    async def undo_together(self, ctx: Context, action_id: int, through: int) -> None:
        await _take_back(ctx, action_id, through)

    @control(DELETE_MADE)
    async def delete_made(self, ctx: Context, action_id: int) -> None:
        """A deletion like any other, so that it can be undone in its turn."""
        async with ctx.write() as work:
            lines = await _permitted(ctx, work, action_id)
            made = await work.characters.by_ids([line.character_id or 0 for line in lines if _creates([line])])
            if not made:
                raise Refusal("They have been deleted already.")
            action = await work.record(deleting(made.values()))
        await ctx.reply.update(changes.card("Deleted", action, changes.lines_of(action, False), undo="Undo"))
