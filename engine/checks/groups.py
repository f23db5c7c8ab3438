"""One check for a group, whose members may have different skills and even different games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.characters.character import Character
from engine.characters.choosing import require_one_game
from engine.characters.ids import ChannelIds, CharacterId
from engine.checks import rolling
from engine.checks.reading import read_check, read_parts, read_switches, split
from engine.dice.consequences import TargetAmounts
from engine.dice.reading import read as read_request
from engine.dice.reading import read_stored
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Difficulty, Roll, typed_modifier
from engine.dice.tree import is_comparison
from engine.errors import Refusal, Unclear, reading
from engine.frozen import FrozenModel
from engine.journal.actions import Rolled
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import exact_trait
from engine.text.names import exact, key
from engine.text.wording import signed


class GroupCheck(FrozenModel):
    """One check for several characters, as it was typed, so that each one's own game can read it."""

    skill: str  # its proper name, or else dice
    is_dice: bool = False
    typed_difficulty: str | None = None  # since each game reads it in its own way
    difficulty: Difficulty | None = None  # as the first who can roll it reads it
    modifier: int = 0
    modifier_game: str | None = None  # the one game in which that number means what was meant
    members: tuple[CharacterId, ...] | None = None  # None for whoever is in the party
    seen_in: ChannelIds = ()  # the channels whose readers can read it
    pings: bool = False
    damage: int | None = None  # for those who fail
    damage_roll: Roll | None = None
    half: bool = False  # for those who pass
    on_failure: TargetAmounts | None = None  # whatever else falls on those who fail
    hides_difficulty: bool = False  # it comes from an NPC's numbers

    @property
    def has_stakes(self) -> bool:
        """Whether damage or another consequence depends on the check's result."""
        return self.damage is not None or self.on_failure is not None

    def damage_for(self, roll: Roll) -> int:
        """Return the damage that falls on whoever made this roll."""
        if not roll.success:
            return self.damage or 0
        if self.half:
            return (self.damage or 0) // 2
        return 0

    def falls_on(self, roll: Roll) -> bool:
        """Return whether whoever made this roll suffers damage or another consequence."""
        return bool(self.damage_for(roll) or (self.on_failure and not roll.success))

    def for_member(self, member: Character) -> Plan:
        """Return the plan for one character's roll of this check, or refuse if they can't make it."""
        trait = exact_trait(self.skill, member.traits, member.game.pairs_traits)
        if trait is None:
            raise Refusal(f"There is no {self.skill} on their sheet.")
        if self.modifier and member.game.id != self.modifier_game:
            raise Refusal(f"A modifier of {signed(self.modifier)} means something else in {member.game.name}.")
        trait = trait.as_typed(self.skill)
        switches = read_switches(
            member.game, ", ".join(self.difficulty.switches if self.difficulty is not None else ())
        )
        plan = Plan(trait, member.game.checks.difficulty(self.typed_difficulty, trait), typed_modifier(self.modifier))
        member.game.checks.require_usable(plan.modifiers)
        return replace(plan.switching(switches), is_secret=self.hides_difficulty)

    def rolled_by(self, member: Character, dice: Dice) -> Rolled:
        """Roll this check, or its free dice, for one character."""
        if not self.is_dice:
            return rolling.roll(member, self.for_member(member), dice)
        [expression] = read_stored(self.skill, member.numbers).expressions
        return Rolled.by(member, Roller(dice, member.numbers).roll(expression))

    def why_not(self, member: Character) -> Refusal | None:
        """Return the refusal that says why a character can't make this check, or None if they can."""
        try:
            read_stored(self.skill, member.numbers) if self.is_dice else self.for_member(member)
        except Refusal as refusal:
            return refusal
        return None

    def is_broken_by(self, member: Character, new: Game[Any]) -> bool:
        """Return whether a member could not make this check under a new version of their game."""
        return self.why_not(member.under(new)) is not None


def read(
    game: Game[Any], members: Sequence[Character], skill: str, difficulty: str | None, modifier: int
) -> GroupCheck:
    """Parse the one check that is meant for a whole group. Members who play `game` are tried first."""
    group = _read(game, members, skill, difficulty, modifier)
    if group.modifier:
        able = [member for member in members if not group.but(modifier=0).why_not(member)]
        require_one_game(able, f"A modifier of {signed(group.modifier)}")
        for first in able[:1]:
            group = group.but(modifier_game=first.game.id)
            group.for_member(first)  # refuses one that could not be rolled
    return group


def read_dice(members: Sequence[Character], typed: str) -> tuple[GroupCheck, str, bool]:
    """Parse dice for a group, and return the check, its label, and whether it is passed or failed."""
    numbers = {name: value for member in members if not member.is_npc for name, value in member.numbers.items()}
    with reading("skill"):
        request = read_request(typed, numbers)
    if len(request.expressions) > 1:
        raise Refusal("Ask for one roll at a time.")
    [expression] = request.expressions
    return GroupCheck(skill=str(expression), is_dice=True), request.label, is_comparison(expression)


def _read(
    game: Game[Any], members: Sequence[Character], skill: str, difficulty: str | None, modifier: int
) -> GroupCheck:
    """Parse a check against each different sheet in a group, and ask if it names different skills on them."""
    ordered = sorted(members, key=lambda member: member.game.id != game.id)
    readers = {(member.game.id, tuple(member.traits)): member.game for member in ordered}
    readings: dict[str, GroupCheck] = {}
    refusals = []
    by_alias: GroupCheck | None = None
    for (_, traits), rules in (readers or {(game.id, tuple(game.checks.traits(None))): game}).items():
        try:
            plan = read_check(rules, traits, skill, difficulty, modifier)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        _, typed, total, _ = read_parts(rules, traits, skill, difficulty, modifier)
        group = GroupCheck(
            skill=plan.trait.title,
            typed_difficulty=next(iter(typed), None),
            difficulty=plan.difficulty,
            modifier=total,
            modifier_game=rules.id,
        )
        found = readings.setdefault(group.skill, group)
        typed_skill = split(rules, skill, traits).skill
        if (trait := exact(typed_skill, traits)) and (by_alias is None or by_alias.modifier_game == rules.id):
            if key(trait.name) == key(typed_skill):  # one sheet's name comes before another's former name
                return found
            by_alias = by_alias or found
    if by_alias:
        return by_alias
    if not readings:
        raise refusals[0]
    first, *others = readings.values()
    if others:
        choices = {
            name: " ".join((name, *(check.difficulty or Difficulty(name="")).switches))
            for name, check in readings.items()
        }
        with reading("skill", difficulty=first.typed_difficulty, modifier=first.modifier):
            raise Unclear("That fits different skills on different sheets. Which?", choices)
    return first
