"""Chaos RPG: the d6 pool game."""

from engine.games.chaos import book, checks, creation, display, editing, fights, files, gear, training
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import load_topics
from engine.rules.game import Game

GAME = Game(
    "Chaos RPG",
    "the d6 pool game",
    ("d6",),
    id=book.GAME_ID,
    sheet_type=ChaosSheet,
    creation=creation,
    checks=checks,
    display=display,
    editing=editing,
    training=training,
    gear=gear,
    fights=fights,
    files=files,
    topics=load_topics(__name__),
)
