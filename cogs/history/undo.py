"""/undo, and the Undo and Redo buttons. The journal holds what each action changed, so no command needs an inverse."""

from collections.abc import Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.public.report_card import Hint
from cogs.ui import changes, report_lines
from cogs.ui.addresses import CANCEL, UNDO, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.entries import Entry, entries, find_entries
from cogs.ui.options import JournalEntry
from cogs.ui.text import channel_mention, joined, when
from engine.characters.character import Status
from engine.combat.attack import Attack
from engine.combat.encounter import Encounter
from engine.errors import Refusal
from engine.journal import undo
from engine.journal.actions import CREATIONS, DRAWING, REVERSALS, WITHOUT_CHANGES, Action, Kind, Visibility
from engine.journal.edits import STATUS
from engine.journal.entity_text import Names
from engine.journal.events import Amended, Remark
from engine.journal.lines import Line, PublicLine
from engine.journal.sessions import GAP
from engine.journal.state import TableState
from engine.text.names import Named
from engine.text.wording import count, listed, quoted
from engine.views import reports
from storage.undoing import Undoing, UndoPlan
from storage.work import Work

UNDO_TOGETHER = Address[int, int]("undo.together")
DELETE_MADE = Address[int]("undo.made")

_CANDIDATES = 5
_LATEST_FOR_A_PLAYER = (
    "These are the latest changes that you can undo. Only a GM can undo damage, what a roll did, "
    "a change to someone else, or points or an action that play has gone on from."
)
_NOTHING = "You have no change to undo here. Rolls always stand, and only a GM can undo damage or a GM's change."


def _entries_user_may_undo(ctx: Context, found: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in found if not undo.why_not(entry.lines[0], ctx.actor, ctx.manages_server)]


def _current_ids(work: Work) -> list[int]:
    """Return the actions that began the present turns, and the attacks in which nothing has been rolled."""
    turns = [encounter.turn.action_id or 0 for encounter in work.state.live(Encounter)]
    return [*turns, *(attack.id for attack in work.state.live(Attack) if not attack.results)]


async def _changes(work: Work, words: Sequence[str], tag: int | None, most: int | None) -> list[Line]:
    """Return the matching changes, or a player's own, with players' characters under the names that they have now."""
    lines = await work.history.changes(words, tag, most, only_mine=not work.actor.is_gm, current=_current_ids(work))
    for line in lines:
        character = work.state.characters.get(line.character_id or 0)
        if character and not (character.is_npc or line.is_npc):
            line.name = character.name
    return lines


async def _search_undoable(ctx: Context, typed: str) -> tuple[list[Entry], bool]:
    """Return the matching changes that the user may undo, and whether the one found is surely the one meant."""
    async with ctx.read() as work:
        found, is_sure = await find_entries(typed, partial(_changes, work))
        if found and not (ctx.is_gm or is_sure):  # one that they have named is refused with its reason
            found = [entry for entry in found if not await Undoing(work).why_only_a_gm(entry.id)]
    return _entries_user_may_undo(ctx, found), is_sure


async def suggest_changes(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the logged changes that the user may undo."""
    return (await _search_undoable(ctx, typed))[0]


async def _last_thing_done(ctx: Context) -> int | None:
    """Return the action that a bare /undo surely means: the table's latest change, if the actor has just made it."""
    async with ctx.read() as work:
        found = await work.history.changes(most=1, current=_current_ids(work), kinds_left_out=(Kind.UNDO,))
        if not found:
            return None
        latest = found[0]
        lines = await work.history.of_actions([latest.action_id])
        # An ask's NPCs answer as it is made, so their damage goes with it. A player's comes later, by itself.
        is_one_answer = latest.kind is Kind.DAMAGE and any(line.character_id and not line.is_npc for line in lines)
        if latest.cause_id and latest.kind not in REVERSALS and not is_one_answer:
            cause = await work.history.of_actions([latest.cause_id])
            lines = cause if cause and not cause[0].undone else lines
        first = lines[0]
        # An NPC's attack is the GM's doing, though the target's player taps the answer.
        is_mine = latest.actor_id == first.actor_id == ctx.actor.user_id or (
            first.kind is Kind.EXCHANGE and first.is_npc
        )
        is_recent = ctx.actor.at - latest.at.timestamp() < GAP
        is_new_character = first.kind in CREATIONS and first.kind is not Kind.TABLE
        if not (is_mine and is_recent) or is_new_character or undo.why_not(first, ctx.actor, ctx.manages_server):
            return None
        return None if await work.history.has_rolled_since(latest.id, first.action_id) else first.action_id


async def _possible_now(ctx: Context, found: Sequence[Entry]) -> list[Entry]:
    """Return the first few entries, less any that a player would be refused. That is too slow for autocomplete."""
    if ctx.is_gm:
        return list(found)
    possible: list[Entry] = []
    async with ctx.read() as work:
        undoing = Undoing(work, ctx.manages_server)
        for entry in found:
            if len(possible) < _CANDIDATES and await undoing.is_possible(entry.id):
                possible.append(entry)
    return possible


def _candidates(ctx: Context, question: str, found: Sequence[Entry]) -> Card:
    """Return the card that asks which change to undo, with a button for each of the first few."""
    lines, buttons = [question], []
    for place, entry in enumerate(found[:_CANDIDATES], 1):
        first = entry.lines[0]
        subject = first.name if len(entry.lines) == 1 else count(len(entry.lines), "character")
        status = first.delta and first.delta.edit(STATUS)
        label = f"Undo {place}"
        if first.kind is Kind.TABLE:
            label = "Undo the import"
        elif first.kind in CREATIONS and first.character_id:
            label = f"Delete {subject}"
        elif status and status.after == Status.DELETED:
            label = f"Bring {subject} back"
        is_elsewhere = ctx.is_gm and first.channel_id != ctx.actor.channel_id and not first.imported
        where = channel_mention(first.channel_id) if is_elsewhere else ""
        lines.append(joined([str(place), entry.text, where, when(first.at)]))
        buttons.append(Button(label, UNDO(entry.id)))
    return Card("Undo which?", lines, [buttons])


async def _earlier_if_not_theirs(ctx: Context, action_id: int) -> Card | None:
    """Return a card of a player's earlier changes, if they have any and only a GM can undo their latest."""
    async with ctx.read() as work:
        reason = await Undoing(work).why_only_a_gm(action_id)
    found = await _possible_now(ctx, (await _search_undoable(ctx, ""))[0]) if reason else []
    return _candidates(ctx, f"{reason} You can undo these earlier changes.", found) if found else None


async def _take_back(ctx: Context, action_id: int, agreed_through: int = 0, agreed_to_delete: bool = False) -> None:
    """Undo an action, or first ask about what would go with it.

    `agreed_through` is the latest of the later actions that the actor has agreed to undo too.
    """
    async with ctx.write() as work:
        undoing = Undoing(work, ctx.manages_server)
        plan = await undoing.plan(action_id)
        question = None
        if plan.later_ids and plan.later_ids[-1] != agreed_through:
            question = await _clash_question(work, action_id, plan)
        elif not (agreed_to_delete or agreed_through):
            question = _deletion_question(action_id, plan)
        before = work.state
        action = None if question else await undoing.record(plan)
    if question:
        await ctx.reply.private(question)
    elif action:
        # An undo may take back an introduction, and a redo make one. The new name must not stand beside the old.
        states = (before, work.state) if action.kind is Kind.REDO else (work.state, before)
        await _report(ctx, action, plan, _names(ctx, states))


def _names(ctx: Context, states: Sequence[TableState]) -> Names:
    """Return the names that this channel knows in any of these states. The last state's are preferred."""
    known = [character.seen_from(*ctx.actor.here) for state in states for character in state.characters.values()]
    characters = {character.id: character.public_name for character in known if not character.is_unmet}
    return Names(characters, {key: game for state in states for key, game in state.table.settings.games.items()})


async def _report(ctx: Context, action: Action, plan: UndoPlan, names: Names) -> None:
    """Say what was undone or redone. Notes, reveals and session marks are quoted, as its audience may read them."""
    is_redo, report = action.kind is Kind.REDO, reports.of_undo(action, names)
    quoted_ids = [line.action_id for line in plan.lines if line.kind in WITHOUT_CHANGES]
    switched: list[PublicLine] = []
    remarks: list[str] = []
    async with ctx.read() as work:
        if quoted_ids and action.visibility is Visibility.PUBLIC:
            switched = list(filter(_is_told, await work.channel_history.of_actions(quoted_ids)))
        elif quoted_ids:
            lines = list(filter(_is_told, await work.history.of_actions(quoted_ids)))
            remarks = report_lines.quoted(lines, is_struck_out=not is_redo)
    is_empty = not (switched or remarks or report.private.lines)
    leaves_none_active = undo.leaves_a_player_with_none_active(action, work.state)
    hints: list[Hint] = []
    if plan.later_ids and (is_empty or report.private.lines):  # two changes that cancel out leave no line of their own
        hints.append("Whatever rested on it is undone too.")
    elif is_empty and not leaves_none_active:
        hints.append("That changes nothing as things stand now.")
    if leaves_none_active:
        hints.append("A player who is left with no active character picks one with /character use.")
    await changes.announce(
        ctx,
        report,
        "Redone" if is_redo else "Undone",
        hints,
        "Undo" if is_redo else "Redo",
        switched=switched,
        private_remarks=remarks,
    )


def _is_told(line: Line) -> bool:
    """Return whether an undo quotes this line. Changes are told as the undo's own, and a follow-up by its roll."""
    return (
        not line.delta and not isinstance(line.event, Remark) and (line.kind is not Kind.FOLLOW_UP or bool(line.roll))
    )


def _deletion_question(action_id: int, plan: UndoPlan) -> Card | None:
    """Return the question to ask before an undo deletes the characters that an action made, if it does."""
    made = [line for line in plan.lines if line.action_id == action_id and line.kind in CREATIONS]
    names = [line.name for line in made if line.character_id and line.delta and line.delta.created]
    if not names:
        return None
    subject = listed(names) if len(names) <= _CANDIDATES else count(len(names), "character")
    if made[0].kind is Kind.TABLE:
        question = (
            f"That takes back the whole import: {subject}, and the goods, settings, fights and log that came too."
        )
        yes = Button("Undo the import", DELETE_MADE(action_id), Style.danger)
        return notice(f"{question} Go on?", yes, Button("Keep", CANCEL()))
    yes = Button("Delete", DELETE_MADE(action_id), Style.danger)
    return notice(f"Undoing that deletes {subject}. Go on?", yes, Button("Keep", CANCEL()))


async def _clash_question(work: Work, action_id: int, plan: UndoPlan) -> Card:
    """Return the card that asks whether to undo an action together with the later ones that depend on it."""
    follow_up_ids = [line.action_id for line in plan.lines if line.kind is Kind.FOLLOW_UP]
    action_ids = {action_id, *plan.later_ids, *follow_up_ids}
    lines: list[Line] = await work.history.of_actions(action_ids)
    changed = [
        line for line in reversed(lines) if line.delta or line.kind in DRAWING or isinstance(line.event, Amended)
    ]
    await work.history.add_sources(changed)
    found = entries(changed)
    label = "Undo both" if len(action_ids) == 2 else f"Undo all {len(action_ids)}"
    buttons = [Button(label, UNDO_TOGETHER(action_id, plan.later_ids[-1]), Style.danger), Button("Keep", CANCEL())]
    shown = [joined([entry.text, when(entry.lines[0].at)]) for entry in reversed(found)]
    return Card("A later change is to the same thing", [*shown, "They can only be undone together."], [buttons])


class Undo(commands.Cog):
    @app_commands.command()
    @suggests(change=suggest_changes)
    async def undo(self, interaction: Interaction, change: JournalEntry | None = None) -> None:
        """Take back the last thing that you did. Again goes further back.

        Args:
            change: Another change than your latest, however old. A GM can pick anyone's
        """
        ctx = await at_table(interaction)
        action_id = change.id if change else await _last_thing_done(ctx)
        if action_id and not (change or ctx.is_gm) and (card := await _earlier_if_not_theirs(ctx, action_id)):
            await ctx.reply.private(card)
            return
        if action_id is None:
            found, is_sure = await _search_undoable(ctx, change.text if change else "")
            if not is_sure:
                found = await _possible_now(ctx, found)
            if not found:
                like = f"I found no change like {quoted(change.text)} that you can undo." if change else _NOTHING
                raise Refusal(like)
            if not is_sure:
                latest = "These are the latest changes." if ctx.is_gm else _LATEST_FOR_A_PLAYER
                question = "These fit." if change else latest
                await ctx.reply.private(_candidates(ctx, question, found))
                return
            action_id = found[0].id
        await _take_back(ctx, action_id)

    @control(UNDO)
    async def undo_tapped(self, ctx: Context, action_id: int) -> None:
        """Undo an action from its button. Redo is this same control, on the undo's own action."""
        await _take_back(ctx, action_id)

    @control(UNDO_TOGETHER)
    async def undo_together(self, ctx: Context, action_id: int, through: int) -> None:
        """Undo an action and the later ones that depend on it, up to `through`, once the user has agreed."""
        await _take_back(ctx, action_id, agreed_through=through)

    @control(DELETE_MADE)
    async def delete_made(self, ctx: Context, action_id: int) -> None:
        """Undo an action that created characters, once the user has agreed that this deletes them."""
        await _take_back(ctx, action_id, agreed_to_delete=True)
