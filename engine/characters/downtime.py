"""What the passing of game time does to a character."""

from engine.characters import bag, effects
from engine.characters.character import Character, require_alive
from engine.rules.fighting import UNARMED
from engine.text.names import exact, pick


def pass_time(character: Character, minutes: int, train: str | None = None) -> Character:
    """Return the character after resting, and after training the named skill if their game has training.

    Rest heals by the game's rule, and ends effects that are counted in rounds or that a fight put there.
    """
    require_alive(character)
    game, sheet = character.game, character.sheet
    if train and game.training:
        hint = "Pick one from the list. To train another player's own skill, they first add it to their sheet."
        sheet = game.training.train(sheet, pick(train, character.traits, "skill", hint, "train"), minutes)
    if game.fights:
        sheet = game.fights.rest(sheet, minutes)
    rested = _pick_up_weapons(character.but(sheet=sheet))
    lasting = {
        name: effect for name, effect in rested.parts.effects.items() if effect.rounds is None and not effect.mark
    }
    return rested.with_parts(effects=lasting)


def _pick_up_weapons(character: Character) -> Character:
    """Put the last weapon that was dropped back in an empty hand, and any other in the bag."""
    gear, sheet, contents = character.game.gear, character.sheet, character.parts.bag
    if gear is None:
        return character
    for weapon in reversed(effects.dropped(character)):
        if gear.in_hand(sheet).name == UNARMED and exact(weapon, gear.items(sheet)):
            sheet = gear.equip(sheet, weapon, by_gm=True)
        else:
            contents = bag.changed(contents, weapon, 1)
    return character.but(sheet=sheet).with_parts(bag=contents)
