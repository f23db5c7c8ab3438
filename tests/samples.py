"""Characters and dice that many tests share."""

import json
import random
from collections import deque
from pathlib import Path

from engine.characters.character import Character, Origin
from engine.checks import rolling
from engine.checks.reading import read_check
from engine.files import character_file
from engine.games import games_under
from engine.text.json_files import read_json

GAME_FILES = {path.stem: path.read_text("utf-8") for path in (Path(__file__).parent / "games").glob("*.toml")}
HARBOUR = GAME_FILES["harbour"]
GAMES = games_under({})
ODA = {
    "game": "harbour",
    "name": "Oda",
    "attributes": {"nerve": -1, "muscle": 2, "wits": -1},
    "skills": {"brawl": 1},
    "counters": {"favours": 3},
}
WATCH = GAME_FILES["watch"]
IDA = {
    "game": "watch",
    "name": "Ida",
    "class": "lampwright",
    "attributes": {"arm": 1, "eye": 2, "soul": 3},
    "skills": {"wards": 2},
}
MIKA = {
    "format": 1,
    "game": "anime",
    "name": "Mika",
    "attributes": {
        "strength": 41, "agility": 67, "stamina": 50, "logic": 88,
        "knowledge": 1, "charisma": 100, "luck": 23, "build": 58,
    },
    "skills": {"touchy-stuff": 10, "blade": 12},
}  # fmt: skip
ORRIN = {
    "format": 1,
    "game": "chaos",
    "name": "Orrin",
    "attributes": {"awareness": 3, "mind": 4, "endurance": 3, "strength": 3, "agility": 3, "dexterity": 5},
}


def like(sample, attributes=None, **fields):
    """A sample file with some attributes and fields changed."""
    return {**sample, **fields, "attributes": {**sample["attributes"], **(attributes or {})}}


FIGHTER = like(
    MIKA,
    skills={"hit points": 25, "damage": 9, "combat": 8, "blade": 12, "toughness": 5, "wit": 10, "acrobatics": 4},
    weapon="katana",
    armour="plastic half armour",
    shield="small shield",
)


def upload(document):
    return "file.json", json.dumps(document).encode()


def game_file(text, *changes):
    """An upload, with each old text in it changed to the new one that follows it."""
    return "game.toml", edited(text, *changes).encode()


def edited(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def check(roller, skill, difficulty, modifier, dice):
    return rolling.roll(roller, read_check(roller.game, roller.traits, skill, difficulty, modifier), dice)


def with_odds(roller, *sides):
    """Does the slow work for a check's chance, as a cog would."""
    if roller.game.slow_odds and (job := roller.game.slow_odds.odds_job([(side.sheet, plan) for side, plan in sides])):
        job()


def character(document, games=GAMES, **changes):
    imported = character_file.read(read_json(json.dumps(document).encode()), games)
    made = Character(
        table_id=1,
        owner_id=1,
        name=imported.name,
        game=imported.game,
        sheet=imported.sheet,
        parts=imported.parts,
        origin=Origin.IMPORTED,
    )
    return made.but(**changes)


class Dice:
    """Gives the faces that it is loaded with, and then seeded ones."""

    def __init__(self, *faces, seed=0):
        self.loaded = deque(faces)
        self.thrown = 0
        self._random = random.Random(seed)

    def reseed(self, seed):
        self._random.seed(seed)

    def load(self, *faces):
        assert not self.loaded, f"{list(self.loaded)} were never thrown"
        self.loaded.extend(faces)

    def __call__(self, sides):
        self.thrown += 1
        face = self.loaded.popleft() if self.loaded else self._random.randint(1, sides)
        assert 1 <= face <= sides, f"a d{sides} can't show {face}"
        return face
