"""Chaos RPG: the d6 pool game."""

from engine.games.chaos import book, display, editing, fights, files, training
from engine.games.chaos.checks import Checks, helper_dice
from engine.games.chaos.creation import Creation
from engine.games.chaos.gear import gear
from engine.games.chaos.house import HouseRuleEditor
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import load_topics
from engine.games.house_rules import house_topic
from engine.rules.game import Game, Helping
from engine.rules.house import House
from engine.rules.sheets import HouseRules

ID = book.GAME_ID
_TOPICS = load_topics(__name__)


def game(choices: HouseRules, house: House) -> Game[ChaosSheet]:
    """Return the d6 game under a table's house rules. It has no choices to make."""
    blank = ChaosSheet(attributes={}, rules=book.rules_under(house))
    house_rule_editor = HouseRuleEditor(blank.rules)
    return Game(
        book.NAME,
        "the d6 pool game",
        ("d6",),
        id=ID,
        blank=blank,
        creation=Creation(blank),
        checks=Checks(blank.rules),
        display=display,
        editing=editing,
        training=training,
        helping=Helping(most=10, lends=helper_dice),
        gear=gear,
        fights=fights,
        files=files,
        topics=lambda: (*_TOPICS, *house_topic(house_rule_editor, house)),
        house_rule_editor=house_rule_editor,
    )
