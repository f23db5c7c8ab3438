"""What game time does to a character."""

from engine.characters.character import Character, require_alive
from engine.text.names import pick


def after(character: Character, minutes: int, train: str | None) -> Character:
    """Those whose game has no training still rest."""
    require_alive(character)
    game, sheet = character.game, character.sheet
    if train and game.training:
        sheet = game.training.train(sheet, pick(train, character.traits, "skill", option="train"), minutes)
    return character.but(sheet=game.fights.rest(sheet, minutes) if game.fights else sheet)
