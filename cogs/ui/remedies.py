"""A refusal in words, with the way forward as a button where there is one."""

from typing import NamedTuple

from cogs.ui.addresses import TAKE_REMEDY
from cogs.ui.cards import Button, Card, Style, notice
from engine.errors import Refusal, Remedy, explain


class RemedyText(NamedTuple):
    """How to put a refusal right: a sentence, and perhaps a button that runs a command."""

    words: str
    label: str = ""  # of a button that runs the command
    command: str = ""


REMEDY_TEXTS = {
    Remedy.NEW_CHARACTER: RemedyText("/newchar makes one.", "Make a character", "newchar"),
    Remedy.CHOOSE_CHARACTER: RemedyText("/character use picks one of yours."),
    Remedy.PLAYERS_NEED_CHARACTERS: RemedyText("Players make one with /newchar."),
    Remedy.LIST_CHARACTERS: RemedyText("/character list shows yours.", "List them", "character list"),
    Remedy.RETURN_FROM_RETIREMENT: RemedyText("Their player brings them back with /character use."),
    Remedy.RAISE_THE_DEAD: RemedyText("Only a GM can bring them back, with /character retire and dead:False."),
    Remedy.HURT_OR_HEAL: RemedyText("/damage and /heal move it."),
    Remedy.AWARD: RemedyText("A GM gives and takes back XP and points with /award."),
    Remedy.EQUIP: RemedyText("/character equip does that."),
    Remedy.REMOVE_ROLL: RemedyText("/character rolls removes a saved roll."),
    Remedy.REMOVE_EFFECT: RemedyText("/effect remove ends an effect."),
    Remedy.ROLL_DICE: RemedyText("/dice rolls it."),
    Remedy.START_FIGHT: RemedyText("A GM starts one with /fight start."),
    Remedy.SHOW_FIGHT: RemedyText(
        "/fight show brings it back, and /fight end ends it.", "Show the fight", "fight show"
    ),
    Remedy.MOVE_FIGHT: RemedyText("A GM can move it here with /fight show."),
    Remedy.ADD_FIGHTERS: RemedyText("Tap Join, or add someone with /fight add."),
    Remedy.REMOVE_FIGHTERS: RemedyText("A GM can make room with /fight remove."),
    Remedy.IMPORT_TABLE: RemedyText("A GM can bring it in with /table import."),
    Remedy.IMPORT_CHARACTER: RemedyText("For one character, use /character import."),
    Remedy.RENAME_OR_JOIN: RemedyText(
        "Rename that one with /character rename, and import again. "
        "To play another channel's table here, use /setup join instead."
    ),
    Remedy.EDIT_GAME_FILE: RemedyText("/game export gives you the file, and /game import takes it back."),
    Remedy.IMPORT_GAME: RemedyText("A GM can add it with /game import."),
    Remedy.REMOVE_GAME: RemedyText("Use a table that has none, or /game remove it."),
    Remedy.CHOOSE_GAME: RemedyText("Pick another in /setup first."),
    Remedy.MAKE_CHECK: RemedyText("/check makes a check of your own."),
    Remedy.LEAVE_FIGHT: RemedyText("Tap again once it is over, or once a GM there has used /fight remove."),
    Remedy.CORRECT_SHEET: RemedyText("A GM can put it right with /character set."),
    Remedy.READ_LOG: RemedyText("/log shows it.", "Read the log", "log"),
    Remedy.PICK_TO_REVEAL: RemedyText(
        "To do that, pick it from the list as you type /reveal. Or else rename them back first."
    ),
    Remedy.PERFORM: RemedyText("/do performs it, and a GM can name Everyone in its character option."),
    Remedy.READ_ABOUT_GROWTH: RemedyText("/rules growth says how its characters improve."),
}


def in_words(refusal: Refusal) -> str:
    """Return a refusal's message for the user, followed by how to put it right if it has a remedy."""
    return f"{explain(refusal)} {REMEDY_TEXTS[refusal.remedy].words}" if refusal.remedy else explain(refusal)


def refusal_card(refusal: Refusal) -> Card:
    """Return the card that explains a refusal, with a button if its remedy is a command that can be run."""
    if refusal.remedy and (label := REMEDY_TEXTS[refusal.remedy].label):
        return notice(in_words(refusal), Button(label, TAKE_REMEDY(refusal.remedy), Style.primary))
    return notice(in_words(refusal))
