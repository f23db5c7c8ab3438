"""Performing a game's action for one character or for several, and showing the result."""

from collections.abc import Sequence

from cogs.checks import publishing
from cogs.checks.action_requests import (
    ActionRequest,
    TappedTurn,
    as_options,
    form_for_missing,
)
from cogs.checks.saves import asked_by, roll_for_npcs
from cogs.ui import board, pickers
from cogs.ui.addresses import Address
from cogs.ui.cards import Card
from cogs.ui.context import Context
from cogs.ui.remedies import in_words
from engine.characters.character import Character
from engine.combat.encounter import Encounter, encounter_in
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.combat.upkeep import may_take_turn
from engine.errors import Refusal
from engine.journal.actions import Action
from engine.play import actions
from engine.rules.plans import Plan
from storage.post_commit import SubjectKind
from storage.queries.retries import Retry
from storage.work import Work

DO_AS_FILLED = Address[int]("do.fill")

_SAVES_WAIT = "Its targets are asked to roll when you reveal it."


async def perform(ctx: Context, character: Character, request: ActionRequest) -> None:
    """Perform an action and show its card, or first open a form for whatever it must be told."""
    options = request.options
    if options.is_secret:
        ctx.require_gm("Leave out secret.")
    action = actions.find_action(character, request.action, ctx.is_gm)
    ctx.settled["action"] = action.name
    async with ctx.read() as work:
        if request.turn:
            _require_turn(work, request.turn, character)
        targets = await pickers.rivals(ctx, work, request.targets, "target") if request.targets else []
        actions.require_options_fit(action, options, targets)
        form = await form_for_missing(ctx, work, character, action, request)
    if form:
        stored = {**as_options(character, action, request, targets), "asked": form.key}
        stored["from_sheet"] = ctx.reply.redraw_tapped is not None
        await ctx.reply.form(form, DO_AS_FILLED(await work.retries.add(Retry(choices=(stored,)))))
        return
    character = await pickers.able_to_try(ctx, character, options.skill) if options.skill else character
    plan = actions.plan_action(character, action, options, ctx.dice)
    await ctx.compute_odds((actions.as_it_acts(character, plan, options.is_secret), plan))
    async with ctx.write() as work:
        work.typed_ids = {character.id}.intersection(work.typed_ids)  # a target keeps its old name, even as it saves
        encounter = _require_turn(work, request.turn, character) if request.turn else None
        ends_turn = encounter and len(Order.of(work.scene, encounter).able) <= 1
        character = await work.characters.permitted_to_check(character.id)
        actions.find_action(character, action.name, ctx.is_gm)
        targets = await work.characters.in_full(targets)
        recorded = await work.record(actions.perform(work.scene, character, plan, targets, options.is_secret))
        answers = await roll_for_npcs(work, recorded)
        if ends_turn and (encounter := encounter_in(work.state, ctx.actor.channel_id)):
            await work.record(pass_turn(work.scene, encounter, cause_id=recorded.id))
    await _show(ctx, recorded, answers)


async def perform_for_each(ctx: Context, characters: Sequence[Character], request: ActionRequest) -> None:
    """Perform one action for several characters, such as a party's rest. Each gets a card and an undo of its own."""
    options = request.options
    if options.is_secret:
        ctx.require_gm("Leave out secret.")
    actions.require_possible_for_several(characters, request.targets)

    def planned(character: Character) -> tuple[Character, Plan]:
        return character, actions.plan_without_asking(character, request.action, options, ctx.is_gm, ctx.dice)

    plans, left_out = pickers.for_each(characters, planned)
    for character, plan in plans:
        await ctx.compute_odds((actions.as_it_acts(character, plan, options.is_secret), plan))
    async with ctx.write() as work:
        recorded, unable = [], []
        for planned_for, plan in plans:
            # Read afresh, since the last one's action may have spent a counter that the party shares.
            character = await work.characters.permitted_to_check(planned_for.id)
            try:
                actions.find_action(character, request.action, ctx.is_gm)
                action = actions.perform(work.scene, character, plan, (), options.is_secret)
            except Refusal as refusal:
                unable.append(pickers.LeftOut(character, in_words(refusal)))
            else:
                recorded.append(await work.record(action))
    left_out += unable
    if left_out:
        await ctx.reply.private(Card("Left out", [entry.line for entry in left_out]))
    for action in recorded:
        await _show(ctx, action, ())


async def _show(ctx: Context, action: Action, answers: Sequence[Action]) -> None:
    """Reply with a game action's result: in private if it is hidden, or else in public with any saves it calls for."""
    if not action.is_seen:
        consequences = action.rolls[0].roll.consequences
        has_save = consequences is not None and consequences.has_save
        await publishing.show_hidden(ctx, action, [_SAVES_WAIT] if has_save else [])
    elif ask := asked_by(action):
        await board.show(ctx, SubjectKind.ASK, ask.id)
        roller = action.rolls[0].character
        await publishing.show_to_gm(ctx, action, bool(roller and roller.is_npc))
        await publishing.show_npc_changes(ctx, answers)
    else:
        await publishing.show_public(ctx, action)


def open_turn(work: Work, turn: TappedTurn) -> Encounter:
    """Return the fight whose turn was tapped, or refuse if that turn is over or is not the user's to take."""
    encounter = encounter_in(work.state, work.actor.channel_id)
    if encounter is None or (encounter.id, encounter.revision) != turn:
        raise Refusal("That turn is over. /do performs an action at any time.")
    if not may_take_turn(work.scene, encounter):
        raise Refusal("Only the player whose turn it is, or a GM, can do that.")
    return encounter


def _require_turn(work: Work, turn: TappedTurn, character: Character) -> Encounter:
    """Return the fight whose turn was tapped, or refuse unless the user and this character may still act on it."""
    encounter = open_turn(work, turn)
    if all(able.id != character.id for able in Order.of(work.scene, encounter).able):
        raise Refusal(f"{character.public_name} can't act on this turn.")
    return encounter
