"""A request for a game's action, and the form that asks for whatever it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cogs.ui.cards import MOST_OPTIONS
from cogs.ui.context import Context
from engine import limits
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.combat.encounter import encounter_in
from engine.dice.amounts import read_typed_amount, stored_amount
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.play import actions
from engine.play.actions import ActionOptions
from engine.rules.consequences import GameAction
from engine.rules.screens import Form, SelectField, TextField
from engine.text.names import Named
from engine.text.parsing import one_line
from storage.queries.retries import Options
from storage.work import Work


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


async def form_for_missing(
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


def as_options(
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


def filled_in(stored: dict[str, Any], values: Sequence[str]) -> ActionRequest:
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
    return ActionRequest(stored["action"], targets, options, tapped_turn(stored["fight"], stored["revision"]))


def tapped_turn(fight_id: int, revision: int) -> TappedTurn | None:
    """Return the turn that a button's arguments name, or None if `fight_id` is 0."""
    return TappedTurn(fight_id, revision) if fight_id else None


def tapped_request(character: Character, name: str, turn: TappedTurn | None) -> ActionRequest:
    """Return the request for a game action that was tapped. It is secret if it comes from an NPC's sheet."""
    is_secret = character.is_npc and turn is None
    return ActionRequest(name, options=ActionOptions(is_secret=is_secret), turn=turn)
