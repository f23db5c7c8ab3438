"""Making NPCs: ready ones of some strength, and copies."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine import limits
from engine.characters import about, effects, npc_groups
from engine.characters.character import Character, Origin, Status, character_name
from engine.combat.attacks import weapon_of
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.journal.state import Scene
from engine.rules.fighting import STRENGTHS, UNARMED
from engine.rules.game import Game
from engine.rules.screens import Form, TextField
from engine.rules.sheets import Sheet
from engine.text.amounts import read_amounts
from engine.text.names import exact, pick
from engine.text.wording import quoted

_LINES = 80  # that one blank of a form can hold
_COPIED = ("rolls", "bag", "counters", *about.TEXTS, "portrait", "defence", "is_stand_in", "hit_points")


def _nameless(table_id: int, game: Game[Any], sheet: Sheet) -> Character:
    return Character(table_id=table_id, owner_id=None, name="", game=game, sheet=sheet, origin=Origin.ENTERED)


def ready_made(table_id: int, game: Game[Any], strength: str | None) -> Character:
    level = pick(strength or "average", STRENGTHS, "strength", "It is weak, average, tough or boss.", option="strength")
    return _nameless(table_id, game, game.require_fights().npc(game.blank, STRENGTHS.index(level)))


def templates_of(table_id: int, game: Game[Any]) -> list[Character]:
    return [_nameless(table_id, game, sheet).but(name=name) for name, sheet in game.templates.items()]


def copy_of(original: Character) -> Character:
    unhurt = original.game.require_fights().heal(original.sheet, 10 * limits.LARGEST_NUMBER)
    gear = original.game.gear
    for weapon in effects.dropped(original)[-1:] if gear and gear.in_hand(unhurt).name == UNARMED else ():
        unhurt = original.game.require_gear().equip(unhurt, weapon, by_gm=True)
    return _nameless(original.table_id, original.game, unhurt).with_parts(
        **{name: getattr(original.parts, name) for name in _COPIED}
    )


def making(
    model: Character, name: str, how_many: int, weapon: str | None, existing: Sequence[Character], dice: Dice
) -> Action:
    if weapon:
        model = model.but(sheet=model.game.require_gear().equip(model.sheet, weapon_of(model, weapon).name, by_gm=True))
    made = [
        Change(None, model.but(name=each).with_starting_values(dice))
        for each in npc_groups.new_names(name, how_many, existing)
    ]
    return Action(Kind.NPC, Visibility.HIDDEN, changes=made)


def as_template(npc: Character) -> Character:
    if not npc.is_npc:
        raise Refusal(f"{npc.name} is a player's. Make an NPC like them first, and keep that.")
    unhurt = copy_of(npc)
    return npc.but(status=Status.TEMPLATE, sheet=unhurt.sheet, parts=unhurt.parts)


def stand_in(scene: Scene, name: str, hit_points: int | None) -> Character:
    """Return a fighter with no sheet. It exists only while it is in a fight."""
    table = scene.state.table
    blank = ready_made(table.id, table.settings.default_game, None)
    return blank.with_parts(is_stand_in=True, hit_points=hit_points).but(id=scene.new_id(), name=character_name(name))


def numbers_form(npc: Character) -> Form:
    numbers, traits = npc.numbers, {each.name: each for each in npc.traits}
    names = [each.name for each in npc.game.require_editing().correctable(npc.sheet) if each.name in numbers]
    attributes = [name for name in names if name in traits and traits[name].is_attribute]
    kinds = {
        "Attributes": attributes,
        "Skills and the rest" if npc.game.counters else "Skills": [name for name in names if name not in attributes],
    }
    if len(names) > _LINES:
        kinds = {f"From {names[start]}": names[start : start + _LINES] for start in range(0, len(names), _LINES)}
    lists = {label: "\n".join(f"{name} {numbers[name]}" for name in those) for label, those in kinds.items() if those}
    return Form(
        "numbers", "Numbers", f"{npc.name}: numbers", tuple(TextField(*each, multiline=True) for each in lists.items())
    )


def with_numbers(npc: Character, typed: Sequence[str], were: Mapping[str, int]) -> Character:
    """Only those that differ from what the form showed are set, so that skills still follow their attributes."""
    editing, sheet = npc.game.require_editing(), npc.sheet
    names, meaning = editing.correctable(sheet), next((each.name for each in reversed(editing.meanings())), None)
    for entry in read_amounts("\n".join(typed), lambda name: bool(exact(name, names))):
        if (found := exact(entry.name, names)) is None:
            raise Refusal(f"{npc.name} has no {quoted(entry.name)}. Write each name in full.")
        if were.get(found.name) != entry.amount:
            sheet = editing.correct(sheet, found.name, entry.amount, meaning)
    return npc.but(sheet=sheet)
