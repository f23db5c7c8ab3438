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
from engine.text.names import exact, key, pick
from engine.text.wording import listed, quoted

_MOST_NAMED = 20
_LINES = 80  # that one blank of a form can hold
_COPIED = ("rolls", "bag", "counters", *about.TEXTS, "portrait", "defence", "is_stand_in", "hit_points")


def _unnamed_npc(table_id: int, game: Game[Any], sheet: Sheet) -> Character:
    return Character(table_id=table_id, owner_id=None, name="", game=game, sheet=sheet, origin=Origin.ENTERED)


def ready_made(table_id: int, game: Game[Any], strength: str | None) -> Character:
    """Return an unnamed NPC with the game's stock numbers for a typed strength, which is average by default."""
    level = pick(strength or "average", STRENGTHS, "strength", "It is weak, average, tough or boss.", option="strength")
    return _unnamed_npc(table_id, game, game.require_fights().npc(game.blank, STRENGTHS.index(level)))


def templates_of(table_id: int, game: Game[Any]) -> list[Character]:
    """Return the templates in a game's file."""
    return [_unnamed_npc(table_id, game, sheet).but(name=name) for name, sheet in game.templates.items()]


def copy_of(original: Character) -> Character:
    """Return an unhurt NPC like this character, with no name and no effects."""
    unhurt = original.game.require_fights().heal(original.sheet, 10 * limits.LARGEST_NUMBER)
    gear = original.game.gear
    dropped = effects.dropped(original)
    for weapon in dropped[-1:] if gear and dropped and gear.in_hand(unhurt).name == UNARMED else ():
        unhurt = original.game.require_gear().equip(unhurt, weapon, by_gm=True)
    return _unnamed_npc(original.table_id, original.game, unhurt).with_parts(
        **{name: getattr(original.parts, name) for name in _COPIED}
    )


def making(
    model: Character, name: str, how_many: int, weapon: str | None, existing: Sequence[Character], dice: Dice
) -> Action:
    """Return the action that makes so many NPCs like the model. Several are numbered."""
    if weapon:
        model = model.but(sheet=model.game.require_gear().equip(model.sheet, weapon_of(model, weapon).name, by_gm=True))
    names = npc_groups.new_names(name, how_many, existing)
    made = [model.but(name=new_name).with_starting_values(dice) for new_name in names]
    made = [effects.with_new_effects(npc, npc.sheet.starting_effects(dice)) for npc in made]
    return Action(Kind.NPC, Visibility.HIDDEN, changes=[Change(None, npc) for npc in made])


def as_template(npc: Character) -> Character:
    """Return an NPC turned into a template for making others, unhurt and with no effects."""
    if not npc.is_npc:
        raise Refusal(f"{npc.name} is a player's. Make an NPC like them first, and keep that.")
    unhurt = copy_of(npc)
    return npc.but(status=Status.TEMPLATE, sheet=unhurt.sheet, parts=unhurt.parts)


def adding_templates(templates: Sequence[Character], existing: Sequence[Character], dice: Dice) -> Action:
    """Return the action that adds these templates, less any that the table has with the same name and contents."""
    existing_by_name = {key(template.name): template for template in existing}
    changes, clashes = [], []
    for template in (template.with_starting_values(dice) for template in templates):
        namesake = existing_by_name.get(key(template.name))
        if namesake is None:
            changes.append(Change(None, template))
        elif _contents(namesake) != _contents(template):
            clashes.append(namesake.name)
    if clashes:
        names = listed(clashes) if len(clashes) <= _MOST_NAMED else f"{len(clashes)} of those names"
        raise Refusal(f"This table has other templates under {names}. Remove those, or rename the rows.")
    if not changes:
        raise Refusal("This table has every one of those templates already.")
    return Action(Kind.NPC, Visibility.HIDDEN, changes=changes)


def _contents(template: Character) -> object:
    """Return a template's game, sheet and parts, for comparing it with another of the same name."""
    return template.game.id, template.portable_sheet.model_dump(), template.parts


def stand_in(scene: Scene, name: str, hit_points: int | None) -> Character:
    """Return a fighter with no sheet. It exists only while it is in a fight."""
    table = scene.state.table
    blank = ready_made(table.id, table.settings.default_game, None)
    return blank.with_parts(is_stand_in=True, hit_points=hit_points).but(id=scene.new_id(), name=character_name(name))


def numbers_form(npc: Character) -> Form:
    """Return the form for editing an NPC's attributes and skills, prefilled."""
    numbers, traits = npc.numbers, {trait.name: trait for trait in npc.traits}
    names = [named.name for named in npc.game.require_editing().correctable(npc.sheet) if named.name in numbers]
    attributes = [name for name in names if name in traits and traits[name].is_attribute]
    kinds = {
        "Attributes": attributes,
        "Skills and the rest" if npc.game.counters else "Skills": [name for name in names if name not in attributes],
    }
    if len(names) > _LINES:
        kinds = {f"From {names[start]}": names[start : start + _LINES] for start in range(0, len(names), _LINES)}
    lists = {label: "\n".join(f"{name} {numbers[name]}" for name in group) for label, group in kinds.items() if group}
    fields = tuple(TextField(label, text, multiline=True) for label, text in lists.items())
    return Form("numbers", "Numbers", f"{npc.name}: numbers", fields)


def with_numbers(npc: Character, typed: Sequence[str], were: Mapping[str, int]) -> Character:
    """Set the typed numbers that differ from what the form showed, so that skills still follow their attributes."""
    editing, sheet = npc.game.require_editing(), npc.sheet
    names, meaning = editing.correctable(sheet), next((named.name for named in reversed(editing.meanings())), None)
    for entry in read_amounts("\n".join(typed), lambda name: bool(exact(name, names))):
        if (found := exact(entry.name, names)) is None:
            raise Refusal(f"{npc.name} has no {quoted(entry.name)}. Write each name in full.")
        if were.get(found.name) != entry.amount:
            sheet = editing.correct(sheet, found.name, entry.amount, meaning)
    return npc.but(sheet=sheet)
