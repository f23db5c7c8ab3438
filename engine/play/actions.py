"""Performing one of a game's actions, such as a move, a spell or a rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import limits
from engine.characters.character import Character, require_able, require_in_play, require_same_game
from engine.checks.reading import read_parts, without_switches
from engine.dice.amounts import roll_amount
from engine.dice.rolls import Dice, typed_modifier
from engine.dice.tree import Node
from engine.errors import Refusal, Unclear, reading
from engine.journal.actions import Action, Happened, Kind, Rolled, Visibility
from engine.journal.events import Targeted
from engine.journal.state import Scene
from engine.rules.consequences import GameAction
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import pick
from engine.text.wording import listed, quoted

_ONE_AT_A_TIME = "An action with a target takes one character at a time, so name just one."


@dataclass(frozen=True)
class ActionOptions:
    """What can be given with an action, as it was typed."""

    skill: str | None = None
    difficulty: str | None = None
    modifier: int = 0
    amount: Node | None = None
    is_secret: bool = False


def available_actions(character: Character) -> Sequence[GameAction]:
    """Return the actions that a character is allowed and can pay for now. Each one's `about` starts with its cost."""
    actions = character.game.actions
    if actions is None or character.parts.is_stand_in:
        return ()
    return actions.available(character.sheet, character.is_down)


def actions_on_turn(character: Character) -> list[GameAction]:
    """Return the available actions that a turn in a fight offers."""
    return [action for action in available_actions(character) if action.in_fight]


def find_action(character: Character, typed: str, by_gm: bool) -> GameAction:
    """Return the action that was typed, or refuse one that the character can't perform now."""
    actions = character.game.need(character.game.actions, "actions")
    action = pick(typed, actions.listed, "action", option="action")
    require_in_play(character)
    require_able(character, by_gm or action.while_down, "do that")
    if not (action.while_up or character.is_down):
        raise Refusal(f"{action.name} is only for someone who is down, and {character.name} is not.")
    actions.require_allowed(character.sheet, action.name)
    return action


def needs_skill(character: Character, action: GameAction, typed: str | None) -> bool:
    """Return whether the action has a choice of traits to check, and what was typed names none."""
    rest, _ = without_switches(character.game, typed or "", character.traits)
    return action.has_check and len(action.traits) != 1 and not rest


def require_options_fit(action: GameAction, options: ActionOptions, targets: Sequence[Character]) -> None:
    """Refuse an option that the action has no use for."""
    if targets and not action.has_targets:
        raise Refusal(f"{action.name} has no target. Leave that out.")
    if len(targets) > limits.BLOWS:
        raise Refusal(f"An action can have at most {limits.BLOWS} targets.")
    if options.amount is not None and not action.takes_amount:
        raise Refusal(f"{action.name} has no use for an amount. Leave it out.")


def plan_action(character: Character, action: GameAction, options: ActionOptions, dice: Dice) -> Plan:
    """Read an action's options into a plan, and then roll its amount, if that is dice."""
    game = character.game
    actions = game.need(game.actions, "actions")
    trait, difficulty, modifier, switches = _read_check(character, action, options)
    with reading("difficulty"):
        plan = actions.plan(character.sheet, action.name, trait, difficulty, typed_modifier(modifier), None)
    if options.amount is not None:
        total, roll = roll_amount(options.amount, dice)
        plan = actions.plan(character.sheet, action.name, trait, difficulty, plan.modifiers, roll or total)
    return replace(plan.switching(switches), is_secret=plan.is_secret and character.is_npc)


def require_possible_for_several(characters: Sequence[Character], typed_targets: str | None) -> None:
    """Refuse an action for several characters at once if targets were given, or if the characters are too many."""
    if typed_targets:
        raise Refusal(_ONE_AT_A_TIME)
    if len(characters) > limits.ACTING_AT_ONCE:
        raise Refusal(f"At most {limits.ACTING_AT_ONCE} characters can perform an action at once. Name fewer.")


def plan_without_asking(character: Character, typed: str, options: ActionOptions, by_gm: bool, dice: Dice) -> Plan:
    """Plan an action for one of several characters, and refuse if it lacks anything that a form would ask for."""
    action = find_action(character, typed, by_gm)
    if action.has_targets:
        raise Refusal(_ONE_AT_A_TIME)
    require_options_fit(action, options, ())
    if needs_skill(character, action, options.skill):
        raise Refusal(f"{action.name} needs a skill. Send it again with one.")
    if action.takes_amount and options.amount is None:
        raise Refusal(f"{action.name} needs an amount. Send it again with one, which goes for each of them.")
    return plan_action(character, action, options, dice)


def _read_check(
    character: Character, action: GameAction, options: ActionOptions
) -> tuple[Trait | None, str | None, int, tuple[str, ...]]:
    """Return the trait, the difficulty as typed, the modifier and the switches."""
    game = character.game
    skill, switches = without_switches(game, options.skill or "", character.traits)
    if not action.has_check:
        if skill:
            raise Refusal(f"{action.name} checks no skill, so leave out {quoted(skill)}.")
        difficulty, more = without_switches(game, options.difficulty or "")
        return None, difficulty or None, options.modifier, tuple(dict.fromkeys((*switches, *more)))
    typed = options.skill if skill and options.skill else " ".join((action.traits[0].name, *switches))
    trait, difficulties, modifier, switches = read_parts(
        game, character.traits, typed, options.difficulty, options.modifier
    )
    if action.traits and not any(set(trait.names) == set(allowed.names) for allowed in action.traits):
        names = [allowed.name for allowed in action.traits]
        choices = {name: " ".join((name, *difficulties[:1], *switches)) for name in names[:10]}
        raise Unclear(f"{action.name} checks {listed(names, 'or')}, and not {trait.name}.", choices, "skill")
    if len(difficulties) > 1:
        raise Refusal("That names two difficulties. Give only one.")
    return trait, next(iter(difficulties), None), modifier, switches


def as_it_acts(character: Character, plan: Plan, is_secret: bool) -> Character:
    """Return the character with only the help and the effects that this roll can use up."""
    if is_secret:
        return character.unhelped
    return character if plan.trait.name else character.with_parts(help={})


def perform(scene: Scene, character: Character, plan: Plan, targets: Sequence[Character], is_secret: bool) -> Action:
    """Roll a planned action. Recording it applies its consequences."""
    for target in targets:
        require_in_play(target.but(name=target.public_name))
        require_same_game(character, target, "act on each other")
    character = as_it_acts(character, plan, is_secret)
    roll = character.game.checks.roll(character.sheet, character.planning(plan), scene.dice)
    if not roll.modifiers:
        character = character.with_parts(help={})
    is_a_roll = bool(roll.throws or plan.trait.name)
    unmet = [other.id for other in (character, *targets) if other.may_be_introduced and not is_secret]
    return Action(
        Kind.CHECK if is_a_roll else Kind.ACTION,
        Visibility.HIDDEN if is_secret else Visibility.PUBLIC,
        [Rolled.by(character, roll)],
        events=[Happened(Targeted(), target, character) for target in targets],
        introduces=unmet,
    )
