"""Making NPCs: ready ones of some strength, and copies."""

from collections.abc import Sequence
from typing import Any

from engine import limits
from engine.characters import bands
from engine.characters.character import Character, Origin
from engine.characters.parts import Parts
from engine.combat.attacks import weapon_of
from engine.errors import reading
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.rules.fighting import STRENGTHS
from engine.rules.game import Game
from engine.rules.sheets import Sheet
from engine.text.names import pick


def _nameless(table_id: int, game: Game[Any], sheet: Sheet) -> Character:
    return Character(table_id=table_id, owner_id=None, name="", game=game, sheet=sheet, origin=Origin.ENTERED)


def ready_made(table_id: int, game: Game[Any], strength: str | None) -> Character:
    with reading("strength"):
        level = pick(strength or "average", STRENGTHS, "strength", "It is weak, average, tough or boss.")
    return _nameless(table_id, game, game.need_fights().npc(game.blank, STRENGTHS.index(level)))


def copy_of(original: Character) -> Character:
    unhurt = original.game.need_fights().heal(original.sheet, 10 * limits.LARGEST_NUMBER)
    return _nameless(original.table_id, original.game, unhurt).but(parts=Parts(rolls=original.parts.rolls))


def making(model: Character, name: str, how_many: int, weapon: str | None, existing: Sequence[Character]) -> Action:
    if weapon:
        model = model.but(sheet=model.game.need_gear().equip(model.sheet, weapon_of(model, weapon).name, by_gm=True))
    made = [Change(None, model.but(name=each)) for each in bands.new_names(name, how_many, existing)]
    return Action(Kind.NPC, Visibility.HIDDEN, changes=made)
