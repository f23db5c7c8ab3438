"""The Official Anime RPG: the d100 game."""

from engine.games.anime import book, checks, creation, display, editing, fights, files, gear, points
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import load_topics
from engine.rules.game import Game

GAME = Game(
    "The Official Anime RPG",
    "the d100 game",
    ("d100", "Anime RPG"),
    id=book.GAME_ID,
    sheet_type=AnimeSheet,
    creation=creation,
    checks=checks,
    display=display,
    editing=editing,
    points=points,
    gear=gear,
    fights=fights,
    files=files,
    settings=(book.METHOD, book.SCALE),
    topics=load_topics(__name__),
)
