"""Which defences a target has against a blow, and which one they use."""

from collections.abc import Sequence

from engine.characters import effects
from engine.characters.character import Character
from engine.characters.parts import ASK_ME, BEST_DEFENCE
from engine.combat.attack import Blow
from engine.rules.fighting import Mark
from engine.text.names import key


def offered(blow: Blow, target: Character) -> Sequence[str]:
    """Return the defences that the target can answer this blow with."""
    fights = target.game.require_fights()
    if target.is_down or target.parts.is_stand_in:
        return fights.defences(None)[-1:]
    defences = fights.defences(blow.strike)
    if effects.has(target, Mark.SPENT):
        return [defence for defence in defences if defence not in target.game.defences_costing_an_action]
    return defences


def has_a_choice(character: Character) -> bool:
    """Return whether the character's game has more than one defence."""
    return len(character.game.require_fights().defences(None)) > 1


def choose(blow: Blow, target: Character, tapped: str | None, has_spent_action: bool) -> str | None:
    """Return the defence that answers this blow, or None if its target must be asked.

    `tapped` is the key of the one that they chose. With none, their standing defence answers.
    One action buys one costly defence, so once it is spent their best other defence answers instead.
    """
    defences = offered(blow, target)
    if len(defences) == 1:
        return defences[0]
    wanted = tapped or key(target.parts.defence or (BEST_DEFENCE if target.is_npc else ASK_ME))
    is_costly = wanted in map(key, target.game.defences_costing_an_action)
    for defence in defences:
        if key(defence) == wanted and not (is_costly and has_spent_action):
            return defence
    if wanted == key(ASK_ME) or (tapped and not is_costly):
        return None
    return target.game.require_fights().best_defence(blow.strike, target.sheet)
