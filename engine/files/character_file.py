"""Writing and reading the character file. It holds each fact once, and no Discord ids."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator

from engine.characters.character import Character, character_name
from engine.characters.parts import Parts
from engine.errors import Refusal, Remedy
from engine.files import parts_file
from engine.games import Games, is_id
from engine.rules.game import Game
from engine.rules.sheets import Sheet
from engine.text.file_errors import InvalidFile, Mistake, Mistakes
from engine.text.file_models import FileModel, Positive, Text, split_keys, text_parsed_by, validate
from engine.text.names import exact
from engine.text.wording import listed, quoted

FORMAT = 2
MOST_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Imported:
    """What a character file holds."""

    name: str
    game: Game[Any]
    sheet: Sheet
    parts: Parts


def _require_known_format(found: int) -> int:
    """Return a character file's format number, or raise ValueError if it is newer than this bot reads."""
    if found > FORMAT:
        raise ValueError(f"this bot reads format {FORMAT}, and {found} is newer. Ask its host to upgrade it.")
    return found


Format = Annotated[Positive, AfterValidator(_require_known_format)]


class _Head(FileModel):
    """The format and the game of a character file, which say how to read the rest."""

    format: Format = FORMAT
    game: Text


class _Name(FileModel):
    """The name field of a character file, which is validated apart from the rest."""

    name: Annotated[str, text_parsed_by(character_name)]


def write(character: Character) -> dict[str, object]:
    """Return a character's file, as JSON values."""
    sheet: dict[str, Any] = character.game.require_files().write(character.portable_sheet)
    parts: dict[str, Any] = parts_file.write(character.parts.but(counters=character.own_counters))
    if "counters" in sheet:  # the game's own and the player's go together
        parts["counters"] = sheet["counters"] | parts.get("counters", {})
    return {"format": FORMAT, "game": character.game.id, "name": character.name, **sheet, **parts}


def read(document: Mapping[str, object], games: Games, lost_too: bool = False) -> Imported:
    """Return the character that a parsed file describes, or raise a refusal that lists the file's mistakes.

    With `lost_too`, accept a game that the table lacks: a deleted character's may have been removed.
    """
    table_fields, _ = split_keys(document, ["characters"])
    if table_fields:
        raise Refusal("That file holds a whole table.", Remedy.IMPORT_TABLE)
    head_fields, rest = split_keys(document, _Head.file_keys())
    game = _find_game(validate(_Head, head_fields).game, games, lost_too)
    files = game.require_files()

    name_fields, rest = split_keys(rest, _Name.file_keys())
    parts_fields, sheet_fields = split_keys(rest, parts_file.KEYS)
    if game.counters and isinstance(counters := parts_fields.get("counters"), dict):
        # The game's own counters are bare numbers, and those that the player made are objects.
        parts_fields["counters"] = {name: value for name, value in counters.items() if isinstance(value, dict)}
        sheet_fields["counters"] = {name: value for name, value in counters.items() if not isinstance(value, dict)}

    with Mistakes() as mistakes:
        with mistakes.at():
            name = validate(_Name, name_fields).name
        with mistakes.at():
            sheet = files.read(game.blank, sheet_fields)
        with mistakes.at():
            parts = parts_file.read(parts_fields, game)
    return Imported(name, game, sheet, parts)


def _find_game(typed: str, games: Games, lost_too: bool) -> Game[Any]:
    """Return the game that a character file names. Refuse one that the table lacks, unless `lost_too`."""
    if game := exact(typed, games.values()):
        return game
    if lost_too and is_id(typed):
        return games[typed]
    raise InvalidFile([Mistake(("game",), f"this table has no game called {quoted(typed)}. It has {listed(games)}.")])
