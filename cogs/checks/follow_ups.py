"""A public check's card after it is sent: redrawing it, its Details, and its follow-ups."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import discord
from discord.ext import commands

from cogs.checks import publishing
from cogs.checks.saves import asked_by, roll_for_npcs
from cogs.public import check_card, notices
from cogs.ui import board, roll_lines
from cogs.ui.addresses import FOLLOW_UP, ROLL_DETAILS, SPEND_XP, short_id
from cogs.ui.cards import Card, PublicCard, notice
from cogs.ui.context import Context
from cogs.ui.controls import control
from cogs.ui.text import bold, joined
from engine.entities import EntityKind
from engine.errors import Refusal
from engine.journal.actions import Action
from engine.play import follow_ups
from engine.play.follow_ups import OpenRoll, RollRecord
from engine.rules.consequences import FollowUp
from engine.views.checks import check_view, follow_up_views, steps_of, stored_check, stored_public_check
from engine.views.models import PublicCheck
from engine.views.rolls import working
from storage.post_commit import SubjectKind
from storage.queries.follow_ups import RollRecords
from storage.work import Work

_GONE: notices.Fixed = "This is no longer in the log."


async def _open_roll(work: Work, action_id: int) -> OpenRoll | None:
    """Return a recorded roll if it can still be followed up, as by pushing it, or else None."""
    records = await RollRecords(work).of_actions([action_id])
    return follow_ups.open_roll(work.scene, records[0]) if records else None


async def _lacks_a_follow_up(ctx: Context, card: discord.Message, action_id: int) -> bool:
    """Return whether a roll now offers a follow-up that its card has no button for."""
    async with ctx.read() as work:
        offered = roll_lines.follow_up_buttons(follow_up_views(await _open_roll(work, action_id)))
    controls = json.dumps([component.to_dict() for component in card.components])
    return any(button.address not in controls for button in offered)


async def load_public_check(work: Work, action_id: int) -> PublicCheck | None:
    """Return a check as the channel may see it, with the follow-ups that are still open."""
    lines = await work.channel_history.with_follow_ups(action_id)
    return stored_public_check(lines, action_id, await _open_roll(work, action_id))


def _offer(roll: OpenRoll | None, is_gm: bool, is_wanted: Callable[[FollowUp], bool]) -> FollowUp | None:
    """Return the first of a roll's follow-ups that `is_wanted` accepts and the user may take, or None."""
    offers = roll.offers() if roll else ()
    return next((offer for offer in offers if is_wanted(offer) and (is_gm or not offer.for_gms)), None)


async def _take(work: Work, roll: OpenRoll, offer: FollowUp) -> tuple[Action, list[Action]]:
    """Record a follow-up to a roll, such as pushing it. Return it, and NPCs' answers to any saves that it calls for."""
    has_stakes = roll.ask and roll.ask.check.has_stakes
    damage = await RollRecords(work).ask_damage(roll.ask.id, roll.character.id) if roll.ask and has_stakes else []
    histories = await RollRecords(work).histories(follow_ups.changes_of_outcome(roll, damage))
    take = partial(follow_ups.take, work.scene, roll, offer.name, damage, histories)
    action = await work.record(await work.compute(len(roll.record.target_ids), take))
    return action, await roll_for_npcs(work, action)


async def _follow_up(
    ctx: Context, action_id: int, blow: int, taken: int | None, is_wanted: Callable[[FollowUp], bool]
) -> None:
    """Take the follow-up that was tapped. `taken` is how many the roll had then, so that a double tap takes one."""
    action = None
    answers: list[Action] = []
    async with ctx.write() as work:
        records = await RollRecords(work).of_actions([action_id])
        if not records or not await work.history.of_actions([action_id]):
            raise Refusal(_GONE)
        record = records[0]
        roll = follow_ups.open_roll(work.scene, record, blow)
        if roll and not ctx.actor.may_act_for(roll.character):
            if roll.character.is_npc:
                raise Refusal("Only a GM can follow up an NPC's roll.")
            raise Refusal(f"{roll.character.name} is not yours. Only their player or a GM can do that.")
        offer = _offer(roll, ctx.is_gm, is_wanted)
        if roll and offer and taken in (None, len(record.follow_ups(blow))):
            action, answers = await _take(work, roll, offer)
    if action or await board.tapped_subject(ctx) is None:  # a card with a subject is up to date already
        await _redraw_tapped(ctx, record)
    if action is None:
        raise Refusal(
            "That is no longer offered. A follow-up closes when its character rolls again or can't pay, when the "
            "game's file is replaced, when a target has gone, and on an attack when its maker is down."
        )
    if roll and roll.character.is_npc:
        await publishing.show_npc_changes(ctx, [action])
    if ask := asked_by(action):
        await board.show(ctx, SubjectKind.ASK, ask.id)
        await publishing.show_npc_changes(ctx, answers)


async def _redraw_tapped(ctx: Context, record: RollRecord) -> None:
    """Redraw the tapped card of a roll after a follow-up or, if it is a GM's private list, withdraw that."""
    tapped = ctx.interaction.message
    assert tapped is not None
    if tapped.flags.ephemeral and await board.tapped_subject(ctx) is None:  # a GM's list of secret follow-ups
        await ctx.reply.update(notice("These details are out of date. The card in the channel has the new ones."))
        return
    first = record.first
    kind, subject_id = (SubjectKind.ASK, first.ask_id) if first.ask_id else (SubjectKind.CHECK, first.action_id)
    if attack_id := record.entity_id(EntityKind.ATTACK):
        kind, subject_id = SubjectKind.ATTACK, attack_id
    await board.refresh(ctx, kind, subject_id, private=tapped.flags.ephemeral, unless_known=True)


class FollowUps(commands.Cog):
    @board.draws(SubjectKind.CHECK)
    async def draw(self, work: Work, action_id: int) -> PublicCard:
        """Return the public card of a check, with buttons for the follow-ups that are still open."""
        check = await load_public_check(work, action_id)
        return check_card.draw(check) if check else notices.fixed(_GONE)

    @board.draws_in_private(SubjectKind.CHECK)
    async def draw_in_private(self, work: Work, action_id: int) -> Card:
        """Draw a check for a GM, with the NPCs' numbers and the follow-ups that rest on them."""
        lines = await work.history.with_follow_ups(action_id)
        check = stored_check(lines, action_id, await _open_roll(work, action_id), for_gms=work.actor.is_gm)
        if check is None:
            return notice(_GONE)
        buttons = [*roll_lines.follow_up_buttons(check.follow_ups), *roll_lines.other_buttons(check)]
        return replace(roll_lines.check_card(check, both_sides=True), rows=[buttons])

    @control(FOLLOW_UP)
    async def follow_up(self, ctx: Context, action_id: int, blow: int, taken: int, label_id: int) -> None:
        """Take the follow-up to a roll, such as pushing it, whose button was tapped."""
        await _follow_up(ctx, action_id, blow, taken, lambda offer: short_id(offer.label) == label_id)

    @control(SPEND_XP)
    async def spend(self, ctx: Context, action_id: int, xp: int) -> None:
        """Spend XP on a failed check, from the Spend XP button that older cards have."""
        await _follow_up(ctx, action_id, 0, None, lambda offer: offer.label == f"Spend {xp:,} XP")

    @control(ROLL_DETAILS)
    async def details(self, ctx: Context, action_id: int) -> None:
        """Show in private how a check and each of its follow-ups were worked out."""
        async with ctx.read() as work:
            steps = steps_of(await work.history.with_follow_ups(action_id), action_id)
        if not steps:
            raise Refusal(_GONE)
        check, tapped = check_view(steps, ""), ctx.interaction.message
        if ctx.is_gm and check.has_secret_details and tapped and not tapped.flags.ephemeral:
            await board.show(ctx, SubjectKind.CHECK, action_id, private=True)  # its own Details has the working
            return
        if tapped and not tapped.flags.ephemeral and await _lacks_a_follow_up(ctx, tapped, action_id):
            # Its character may have been given the means to pay for one since the card was drawn.
            await board.refresh(ctx, SubjectKind.CHECK, action_id, unless_known=True)
        lines: list[str] = []
        for step in (step for step in steps if step is steps[0] or not step.is_undone):
            for shown in step.shown:
                discarded = shown.roll.discarded
                result, *formulas = working(replace(shown, roll=discarded or shown.roll), in_full=True).split(" · ")
                lines += [joined([bold(shown.roll.follow_up or shown.name), result], ": "), *formulas]
                lines += [roll_lines.EARLIER_ROLL_STANDS] if discarded else []
        await ctx.reply.private(Card(check.title, lines))
