"""One check for a group, whose members may have different skills and even different games."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.characters.character import Character
from engine.checks.checking import Wanted, read_check, split, traits_of
from engine.errors import Refusal, Unclear, reading
from engine.rules.game import Game
from engine.text.names import exact


@dataclass(frozen=True)
class GroupCheck:
    skill: str  # its proper name
    difficulty: str | None  # as typed, since each game reads it in its own way

    def for_member(self, member: Character) -> Wanted:
        trait = exact(self.skill, traits_of(member))
        if trait is None:
            raise Refusal(f"{member.name} has no {self.skill}.")
        return read_check(member.game, [trait], trait.name, self.difficulty)


def read(
    game: Game[Any], members: Sequence[Character], skill: str, difficulty: str | None
) -> tuple[GroupCheck, Wanted]:
    """The one skill that is meant, and how the first who can roll it reads it. Those of `game` are asked first."""
    ordered = sorted(members, key=lambda member: member.game.id != game.id)
    readers = [(member.game, traits_of(member)) for member in ordered] or [(game, game.checks.traits(None))]
    readings: dict[str, tuple[GroupCheck, Wanted]] = {}
    refusals = []
    for rules, traits in readers:
        try:
            wanted = read_check(rules, traits, skill, difficulty)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        name, beside = split(rules, skill, traits)
        found = readings.setdefault(wanted.trait.name, (GroupCheck(wanted.trait.name, difficulty or beside), wanted))
        if exact(name, traits):
            return found
    if not readings:
        raise refusals[0]
    first, *others = readings.values()
    if others:
        with reading("skill", difficulty=first[0].difficulty):
            raise Unclear("That fits different skills on different sheets. Which?", {name: name for name in readings})
    return first
