"""Helping with someone's next check."""

from engine.characters.character import Character, require_in_play, require_same_game
from engine.checks import rolling
from engine.checks.reading import read_check, read_parts
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Happened, Kind, Visibility
from engine.journal.events import Helped
from engine.text.wording import count


def require_room(helper: Character, other: Character) -> None:
    """Refuse help that this character can't give to that one."""
    require_same_game(helper, other, "help each other")
    require_in_play(other)
    most = helper.game.need(helper.game.helping, "rule for helping").most
    if helper.is_npc or helper.id == other.id:
        raise Refusal("Help comes from another player's character. For anything else, give the check a modifier.")
    if str(helper.id) in other.parts.help:
        raise Refusal(f"{helper.name} is already helping with {other.public_name}’s next check.")
    if len(other.parts.help) >= most:
        raise Refusal(f"{other.public_name} has {count(most, 'helper')} already, and that is the most.")


def _helping(helper: Character, other: Character, amount: int, note: str = "") -> Action:
    """Return the action that adds a helper's bonus to another character's next check."""
    helped = other.with_parts(help={**other.parts.help, str(helper.id): amount})
    events = [Happened(Helped(amount=amount), helper, other)]
    return Action(Kind.HELP, Visibility.PUBLIC, changes=[Change(other, helped)], note=note, events=events)


def attempt(
    helper: Character, other: Character, skill: str, difficulty: str | None, modifier: int, note: str, dice: Dice
) -> list[Action]:
    """Return the helper's check, if the game has them make one, and then any help that comes of it."""
    require_room(helper, other)
    game, rule = helper.game, helper.game.need(helper.game.helping, "rule for helping")
    plan = read_check(game, helper.traits, skill, difficulty, modifier)
    if rule.lends:
        if read_parts(game, helper.traits, skill, difficulty, modifier).difficulties:
            raise Refusal(f"In {game.name} a helper rolls nothing, but lends their dice. Leave out the difficulty.")
        return [_helping(helper, other, rule.lends(helper.sheet, helper.unhelped.planning(plan)), note)]
    rolled = rolling.roll(helper, plan, dice)
    check = Action(Kind.CHECK, Visibility.PUBLIC, [rolled], note=note, events=[Happened(Helped(), helper, other)])
    return [check, _helping(helper, other, rule.on_success)] if rolled.roll.success else [check]


def with_help_if(succeeded: bool, helper: Character, other: Character) -> Character:
    """Return the helped character with the helper's bonus if the helper's check now succeeds, or else without it."""
    others = {helper_id: amount for helper_id, amount in other.parts.help.items() if helper_id != str(helper.id)}
    given = {str(helper.id): helper.game.helping.on_success} if succeeded and helper.game.helping else {}
    return other.with_parts(help=others | given)
