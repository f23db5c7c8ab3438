"""Giving skill points and XP, and taking them back."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.characters import counters
from engine.characters.character import Character
from engine.text.wording import count


class Award(NamedTuple):
    """One character's award. The amounts are what really changed, which may be less than was asked for."""

    before: Character
    after: Character
    points: int
    xp: int


def award(character: Character, points: int, xp: int, note: str = "") -> Award:
    """Add skill points and XP. A negative amount takes back no more than is unspent."""
    after, points_added, xp_added = character, 0, 0
    if points:
        rules = character.game.require_points()
        after = after.but(sheet=rules.award(after.sheet, points, note))
        points_added = rules.unspent_awards(after.sheet) - rules.unspent_awards(character.sheet)
    if xp:
        after, xp_added = _add_xp(after, xp)
    return Award(character, after, points_added, xp_added)


def _add_xp(character: Character, xp: int) -> tuple[Character, int]:
    """Return the character with XP added, and the amount really added. A game file's XP is a counter of that name."""
    held = counters.value_of(character, "XP") if character.game.counters else None
    if held is None:
        after = character.but(sheet=character.game.require_experience().add(character.sheet, xp))
        return after, after.xp - character.xp
    after = counters.change_counter(character, "XP", max(xp, min(0, -held)), None)
    return after, (counters.value_of(after, "XP") or 0) - held


def describe_awards(awards: Sequence[Award], points: int, xp: int) -> str:
    """Return a title such as `17 XP taken back`, given the amounts that were asked for.

    It says `up to` if the characters' amounts differ. Players may read it, so it never depends on an NPC's sheet
    unless every character is an NPC.
    """
    visible = [award for award in awards if not award.before.is_npc] or awards
    parts = []
    for unit, units, asked, added in (
        ("point", "points", points, {award.points for award in visible}),
        ("XP", "XP", xp, {award.xp for award in visible}),
    ):
        if not asked:
            continue
        if len(added) > 1 or (asked < 0 and len(visible) < len(awards)):
            amount = f"Up to {count(abs(asked), unit, units)}"
        else:
            amount = count(abs(added.pop()), unit, units)
        parts.append(f"{amount} {'awarded' if asked > 0 else 'taken back'}")
    return " · ".join(parts)
