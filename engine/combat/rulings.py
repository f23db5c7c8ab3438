"""What a GM does to fighters by their word, and what falls away from them as they leave."""

from collections.abc import Sequence
from dataclasses import replace

from engine.characters import effects
from engine.characters.character import Character, Status
from engine.combat.harm import back_up
from engine.journal.actions import Action, Change, Happened, Kind, Visibility, visibility_for
from engine.journal.events import Fought
from engine.rules.fighting import Mark


def ruling(chosen: Sequence[Character], cover: int | None, down: bool | None) -> Action:
    def ruled(character: Character) -> Character:
        if cover:
            character = effects.marked(character, Mark.COVER, modifier=cover)
        elif cover == 0:
            character = effects.unmarked(character, Mark.COVER)
        if down is not None:
            character = effects.marked(character, Mark.DOWN) if down else back_up(character)
        return character

    return Action(
        Kind.EFFECT, visibility_for(chosen, announced=True), changes=[Change(each, ruled(each)) for each in chosen]
    )


def leaving(fighters: Sequence[Character]) -> Action:
    """Someone with no sheet is nobody outside their fight."""
    left = (
        each.but(status=Status.DELETED)
        if each.parts.is_stand_in
        else effects.expired(effects.unmarked(each, *effects.END_WITH_THE_FIGHT))
        for each in fighters
    )
    return Action(Kind.FIGHT, Visibility.PUBLIC, changes=list(map(Change, fighters, left)))


def ending(fighters: Sequence[Character], rounds: int, down: tuple[int, ...]) -> Action:
    return replace(leaving(fighters), events=[Happened(Fought(rounds=rounds, down=down))])
