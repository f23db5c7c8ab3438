"""The character file. It holds each fact once, and no Discord ids."""

from dataclasses import dataclass
from typing import Any

from engine.characters.character import Character, character_name
from engine.characters.parts import Parts
from engine.errors import Refusal, Remedy
from engine.files import parts_file
from engine.rules.fighting import Armed
from engine.rules.game import Game, Games
from engine.rules.sheets import Sheet
from engine.text.fields import Fields
from engine.text.wording import listed

FORMAT = 2
MOST_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Imported:
    name: str
    game: Game[Any]
    sheet: Sheet
    parts: Parts
    own_skills: list[str]

    @property
    def remarks(self) -> list[str]:
        """What a GM would want to know, since only GMs can make up gear in play."""
        made = self.sheet.made_weapons if isinstance(self.sheet, Armed) else ()
        weapons = [f"{weapon.name} (damage {weapon.damage})" for weapon in made]
        lists = {"Skills of their own": self.own_skills, "Made-up weapons": weapons}
        return [f"{title}: {listed(names)}." for title, names in lists.items() if names]


def write(character: Character) -> dict[str, object]:
    sheet = character.game.need_files().write(character.sheet)
    return {
        "format": FORMAT,
        "game": character.game.id,
        "name": character.name,
        **sheet,
        **parts_file.write(character.parts),
    }


def require_format(fields: Fields) -> None:
    if (found := fields.number("format", 1, default=FORMAT)) > FORMAT:
        fields.refuse("format", f"this bot reads format {FORMAT}, and {found} is newer. Ask its host to upgrade it.")


def read(fields: Fields, games: Games) -> Imported:
    require_format(fields)
    if fields.has("characters"):
        raise Refusal("That file holds a whole table.", Remedy.IMPORT_TABLE)
    game = fields.choice("game", list(games.values()))
    typed = fields.text("name")
    try:
        name = character_name(typed)
    except Refusal as refusal:
        fields.refuse("name", refusal)
    sheet, own_skills = game.need_files().read(game.blank, fields)
    parts = parts_file.read(fields, game)
    fields.finish()
    return Imported(name, game, sheet, parts, own_skills)
