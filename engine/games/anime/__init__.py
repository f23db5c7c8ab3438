"""The Official Anime RPG: the d100 game."""

from engine.games.anime import book, display, editing, experience, fights, files, points
from engine.games.anime.checks import Checks
from engine.games.anime.creation import Creation
from engine.games.anime.gear import gear
from engine.games.anime.house import HouseRuleEditor
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import load_topics
from engine.games.house_rules import house_topic
from engine.rules.game import Game, Helping
from engine.rules.house import House
from engine.rules.sheets import HouseRules

ID = book.GAME_ID
_TOPICS = load_topics(__name__)


def game(choices: HouseRules, house: House) -> Game[AnimeSheet]:
    """Return the d100 game under a table's choices and house rules."""
    blank = AnimeSheet(attributes={}, rules=book.rules_under(choices, house))
    house_rule_editor = HouseRuleEditor(blank.rules)
    return Game(
        book.NAME,
        "the d100 game",
        ("d100", "Anime RPG"),
        id=ID,
        blank=blank,
        creation=Creation(blank),
        checks=Checks(blank.rules),
        display=display,
        editing=editing,
        points=points,
        experience=experience,
        consequences=experience,
        helping=Helping(most=2, on_success=10),
        gear=gear,
        fights=fights,
        defences_costing_an_action=(fights.COUNTERSTRIKE,),
        about_defences="Entangle can lock their weapon. Counterstrike can hit back, and costs your next turn.",
        files=files,
        settings=(book.METHOD, book.SCALE),
        topics=lambda: (*_TOPICS, *house_topic(house_rule_editor, house)),
        house_rule_editor=house_rule_editor,
    )
