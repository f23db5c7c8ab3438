"""The character file. It holds each fact once, and no Discord ids."""

from dataclasses import dataclass
from typing import Any

from engine.characters.character import Character, character_name
from engine.characters.parts import Parts
from engine.errors import Refusal, Remedy
from engine.files import parts_file
from engine.games import Games, is_id
from engine.rules.game import Game
from engine.rules.sheets import Sheet
from engine.text.fields import Fields
from engine.text.names import exact
from engine.text.wording import listed, quoted

FORMAT = 2
MOST_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Imported:
    name: str
    game: Game[Any]
    sheet: Sheet
    parts: Parts


def write(character: Character) -> dict[str, object]:
    sheet: dict[str, Any] = character.game.need_files().write(character.portable_sheet)
    parts: dict[str, Any] = parts_file.write(character.parts.but(counters=character.own_counters))
    if "counters" in sheet:  # the game's own and the player's go together
        parts["counters"] = sheet["counters"] | parts.get("counters", {})
    return {"format": FORMAT, "game": character.game.id, "name": character.name, **sheet, **parts}


def require_format(fields: Fields) -> None:
    if (found := fields.number("format", 1, default=FORMAT)) > FORMAT:
        fields.refuse("format", f"this bot reads format {FORMAT}, and {found} is newer. Ask its host to upgrade it.")


def read(fields: Fields, games: Games, lost_too: bool = False) -> Imported:
    """`lost_too` is for a deleted character, whose game may have been removed."""
    require_format(fields)
    if fields.has("characters"):
        raise Refusal("That file holds a whole table.", Remedy.IMPORT_TABLE)
    typed = fields.text("game")
    if not (game := exact(typed, games.values())) and not (lost_too and is_id(typed)):
        fields.refuse("game", f"this table has no game called {quoted(typed)}. It has {listed(games)}.")
    game = game or games[typed]
    typed = fields.text("name")
    try:
        name = character_name(typed)
    except Refusal as refusal:
        fields.refuse("name", refusal)
    sheet = game.need_files().read(game.blank, fields)
    parts = parts_file.read(fields, game)
    fields.finish()
    return Imported(name, game, sheet, parts)
