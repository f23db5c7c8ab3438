"""/do, and the buttons and menus that perform a game's actions from a sheet or from a turn's card."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from discord import app_commands
from discord.ext import commands

from cogs.checks import publishing
from cogs.checks.saves import asked_by, roll_for_npcs
from cogs.ui import board, pickers, suggest
from cogs.ui.addresses import DO, DO_PICKED, LIST_ACTIONS, Address, short_id
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import MOST_OPTIONS, Card, Menu
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control, entered
from cogs.ui.options import AmountOrZero, Characters, CheckText, Modifier
from cogs.ui.remedies import in_words
from engine import limits
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.combat.encounter import Encounter, encounter_in
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.combat.upkeep import may_take_turn
from engine.dice.amounts import read_typed_amount, stored_amount
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.journal.actions import Action
from engine.play import actions
from engine.play.actions import ActionOptions
from engine.rules.consequences import GameAction
from engine.rules.plans import Plan
from engine.rules.screens import Form, SelectField, TextField
from engine.text.names import Named, exact, search
from engine.text.parsing import one_line
from storage.post_commit import SubjectKind
from storage.queries.retries import Options, Retry
from storage.work import Work

DO_AS_FILLED = Address[int]("do.fill")

_MOST_MENUS = 5
_SAVES_WAIT = "Its targets are asked to roll when you reveal it."


class TappedTurn(NamedTuple):
    """The turn on whose card an action was chosen."""

    fight_id: int
    revision: int


@dataclass(frozen=True)
class ActionRequest:
    """An action as someone asked for it."""

    action: str
    targets: str | None = None
    options: ActionOptions = field(default_factory=ActionOptions)
    turn: TappedTurn | None = None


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
        form = await _form_for_missing(ctx, work, character, action, request)
    if form:
        stored = {**_as_options(character, action, request, targets), "asked": form.key}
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
    actions.require_possible_for_several(len(characters), has_targets=bool(request.targets))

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


def _open_turn(work: Work, turn: TappedTurn) -> Encounter:
    """Return the fight whose turn was tapped, or refuse if that turn is over or is not the user's to take."""
    encounter = encounter_in(work.state, work.actor.channel_id)
    if encounter is None or (encounter.id, encounter.revision) != turn:
        raise Refusal("That turn is over. /do performs an action at any time.")
    if not may_take_turn(work.scene, encounter):
        raise Refusal("Only the player whose turn it is, or a GM, can do that.")
    return encounter


def _require_turn(work: Work, turn: TappedTurn, character: Character) -> Encounter:
    """Return the fight whose turn was tapped, or refuse unless the user and this character may still act on it."""
    encounter = _open_turn(work, turn)
    if all(able.id != character.id for able in Order.of(work.scene, encounter).able):
        raise Refusal(f"{character.public_name} can't act on this turn.")
    return encounter


async def _form_for_missing(
    ctx: Context, work: Work, character: Character, action: GameAction, request: ActionRequest
) -> Form | None:
    """Return a form for the targets, the skill and the amount that the action lacks. Its key lists its fields."""
    selects, text_fields = [], {}
    if action.has_targets and not request.targets:
        encounter = encounter_in(work.state, ctx.actor.channel_id)
        in_sight = await work.characters.in_sight()
        fighting = encounter.character_ids if encounter else ()
        in_sight.sort(key=lambda other: (other.id not in fighting, other.id == character.id))
        selects.append(SelectField("targets", "On whom", tuple(listing(in_sight, ctx.is_gm)), most=limits.BLOWS))
        if len(in_sight) > MOST_OPTIONS:
            selects, text_fields["targets"] = [], TextField("On whom", hint="Their names, as in Mika, Ren.")
    if actions.needs_skill(character, action, request.options.skill):
        traits = action.traits or character.traits
        if len(traits) > MOST_OPTIONS:
            text_fields["skill"] = TextField("Check what", hint="A skill or an attribute.")
        else:
            choices = tuple(Named(trait.name, character.game.checks.value(character.sheet, trait)) for trait in traits)
            selects.append(SelectField("skill", "Check what", choices))
    if action.takes_amount and request.options.amount is None:
        text_fields["amount"] = TextField("Amount", hint=action.about or "A number, or dice such as 1d6.")
    extras = ["difficulty"] if action.takes_difficulty and character.game.checks.difficulties() else []
    extras += ["switch"] if character.switches else []
    if (selects or text_fields) and action.has_check and extras and request.options.difficulty is None:
        text_fields["difficulty"] = TextField(" or ".join(extras).capitalize(), hint="Leave it empty for the usual.")
    asked = [*(select.key for select in selects), *text_fields]
    return Form(" ".join(asked), "", action.name, tuple(text_fields.values()), tuple(selects)) if asked else None


def _as_options(
    character: Character, action: GameAction, request: ActionRequest, targets: Sequence[Character]
) -> Options:
    """Return a request for a game action as plain values, to be stored while its form is open."""
    options, (fight_id, revision) = request.options, request.turn or (0, 0)
    return {
        "character": character.id,
        "action": action.name,
        "targets": ",".join(target.reference for target in targets),
        "skill": options.skill,
        "difficulty": options.difficulty,
        "modifier": options.modifier,
        "amount": None if options.amount is None else str(options.amount),
        "secret": options.is_secret,
        "fight": fight_id,
        "revision": revision,
    }


def _filled_in(stored: dict[str, Any], values: Sequence[str]) -> ActionRequest:
    """Return a stored request with what was entered in its form."""
    given = dict(zip(stored["asked"].split(), map(one_line, values), strict=True))
    if empty := [name for name, value in given.items() if not value and name != "difficulty"]:
        raise Refusal(f"{stored['action']} needs its {empty[0]}. Nothing was rolled, so try again.")
    amount: Node | None = None if stored["amount"] is None else stored_amount(stored["amount"])
    options = ActionOptions(
        skill=" ".join(filter(None, (given.get("skill"), stored["skill"]))) or None,
        difficulty=given.get("difficulty") or stored["difficulty"],
        modifier=stored["modifier"],
        amount=read_typed_amount(given["amount"], least=0) if "amount" in given else amount,
        is_secret=stored["secret"],
    )
    targets = given.get("targets") or stored["targets"] or None
    return ActionRequest(stored["action"], targets, options, _tapped_turn(stored["fight"], stored["revision"]))


def _tapped_turn(fight_id: int, revision: int) -> TappedTurn | None:
    """Return the turn that a button's arguments name, or None if `fight_id` is 0."""
    return TappedTurn(fight_id, revision) if fight_id else None


def _tapped_request(character: Character, name: str, turn: TappedTurn | None) -> ActionRequest:
    """Return the request for a game action that was tapped. It is secret if it comes from an NPC's sheet."""
    is_secret = character.is_npc and turn is None
    return ActionRequest(name, options=ActionOptions(is_secret=is_secret), turn=turn)


async def suggest_actions(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the game actions, such as moves or spells, that the chosen character can use now."""
    return search(typed, actions.available_actions(await suggest.first_named(ctx)))


async def suggest_skills(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the traits that the chosen game action can check, or all the character's if none is chosen yet."""
    character = await suggest.first_named(ctx)
    action = exact(suggest.filled(ctx, "action") or "", actions.available_actions(character))
    traits = (action.traits or character.traits) if action and action.has_check else ()
    return search(
        typed, [Named(trait.name, aliases=trait.aliases) for trait in (traits if action else character.traits)]
    )


async def suggest_difficulties(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the difficulties of the chosen character's game, and switches such as advantage."""
    character = await suggest.first_named(ctx)
    return search(typed, [*character.game.checks.difficulties(), *character.switches])


class Actions(commands.Cog):
    @app_commands.command()
    @suggests(
        action=suggest_actions,
        target=suggest.several_rivals,
        character=suggest.several,
        skill=suggest_skills,
        difficulty=suggest_difficulties,
    )
    async def do(
        self,
        interaction: Interaction,
        action: CheckText,
        target: Characters | None = None,
        character: Characters | None = None,
        skill: CheckText | None = None,
        difficulty: CheckText | None = None,
        modifier: Modifier = 0,
        amount: AmountOrZero | None = None,
        secret: bool = False,
    ) -> None:
        """Perform one of your game's actions, such as a move, a spell or a rest.

        Args:
            action: Which one
            target: On whom. For several, as in Mika, Ren
            character: Who does it, or a list, as for a rest; your active character, unless you say
            skill: What to check, if the action lets you choose. A switch can follow it
            difficulty: How hard, or a switch such as advantage
            modifier: Added as to a check
            amount: A number or dice, if the action asks for one
            secret: GM: only GMs can read it, until it is revealed
        """
        reply_to(interaction).expects_public = not secret
        ctx = await at_table(interaction)
        request = ActionRequest(action, target, ActionOptions(skill, difficulty, modifier, amount, secret))
        characters = await pickers.look_up_several(ctx, character)
        if len(characters) > 1:
            await perform_for_each(ctx, characters, request)
        else:
            await perform(ctx, characters[0], request)

    @control(DO)
    async def do_tapped(self, ctx: Context, character_id: int, name_id: int, fight_id: int, revision: int) -> None:
        """Perform the game action whose button was tapped. `name_id` is the short id of its name."""
        if turn := _tapped_turn(fight_id, revision):  # first, since the character is whoever's turn it is
            async with ctx.read() as work:
                _open_turn(work, turn)
        character = await ctx.permitted(character_id)
        listed = character.game.actions.listed if character.game.actions else ()
        name = next((action.name for action in listed if short_id(action.name) == name_id), None)
        if name is None:
            raise Refusal(f"{character.game.name} no longer has that action.")
        await perform(ctx, character, _tapped_request(character, name, turn))

    @control(DO_PICKED)
    async def do_picked(self, ctx: Context, character_id: int, fight_id: int, revision: int, menu: int) -> None:
        """Perform the game action that was picked from a menu."""
        character, name = await ctx.permitted(character_id), entered(ctx.interaction)[0]
        await perform(ctx, character, _tapped_request(character, name, _tapped_turn(fight_id, revision)))

    @control(DO_AS_FILLED)
    async def do_as_filled(self, ctx: Context, retry_id: int) -> None:
        """Handle the form that supplies a game action's missing targets, skill or amount, and perform the action."""
        [stored] = (await ctx.app.store.retries(ctx.actor).get(retry_id)).choices
        character = await ctx.permitted(int(stored["character"] or 0))
        if stored["from_sheet"]:
            ctx.reply.redraw_tapped = partial(ctx.app.handlers["sheet overview"], ctx, character.id)
        await perform(ctx, character, _filled_in(stored, entered(ctx.interaction)))

    @control(LIST_ACTIONS)
    async def list_actions(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Show in private the actions of whoever is up, when a turn's card has no room for them or may not."""
        async with ctx.read() as work:
            able = Order.of(work.scene, _open_turn(work, TappedTurn(fight_id, revision))).able
        menus = []
        for character in able:
            available = actions.actions_on_turn(character)
            for start in range(0, len(available), MOST_OPTIONS):
                page = available[start : start + MOST_OPTIONS]
                prompt = f"{character.name}: {page[0].name} to {page[-1].name}…" if start else f"{character.name}…"
                menus.append(Menu(prompt, DO_PICKED(character.id, fight_id, revision, start), page))
        if not menus:
            raise Refusal("They have no action that they can use now.")
        lines = ["Tap End turn once they have all acted." if len(able) > 1 else "An action ends the turn."]
        footer = "/do has the rest." if len(menus) > _MOST_MENUS else ""
        await ctx.reply.private(Card("Actions", lines, menus[:_MOST_MENUS], footer=footer))
