"""Taking actions back. Undo is for slips: it must not be a way to cheat, or to lose what came later."""

from collections.abc import Mapping, Sequence

from engine.characters.character import Character, Status
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Line, Visibility
from engine.journal.edits import without

MOST_AT_ONCE = 6
ANYONES = (Kind.BAG, Kind.GIFT, Kind.HELP, Kind.NOTE, Kind.SESSION)
"""Whoever did these can undo them, though they are to no sheet of their own."""

ONLY_GMS = (Kind.ATTACK, Kind.EXCHANGE, Kind.TURN, Kind.DAMAGE)


def why_not(line: Line, user_id: int, is_gm: bool) -> str | None:
    """Why this person can't undo this line's action, whatever has happened since."""
    if line.undone:
        return "That has been undone already."
    if line.kind is Kind.MOVE:
        return "A move can't be undone. The character's player can ask to move back, at the other table."
    if is_gm:
        return None
    if line.kind in ONLY_GMS:
        return "Only a GM can undo damage."
    if line.actor_id != user_id:
        return "Only a GM can undo someone else's change."
    return "That change was made as a GM, and only a GM can undo it." if line.by_gm else None


def taking_back(
    lines: Sequence[Line], now: Mapping[int, Character], party: Sequence[Character], channel_id: int
) -> Action:
    """The one action that reverses these changes, which are oldest first."""
    changes = []
    for character_id in dict.fromkeys(line.character_id or 0 for line in lines if line.delta):
        theirs = [line for line in lines if line.character_id == character_id]
        if character_id not in now:
            raise Refusal(f"{theirs[0].name} has left this table, so that can't be undone here.")
        changes.append(Change(now[character_id], _before(now[character_id], theirs, party)))
    return Action(
        Kind.UNDO,
        _visibility(lines, channel_id),
        changes=changes,
        undoes=list(dict.fromkeys(line.action_id for line in lines)),
        tells_owners=any(line.visibility is Visibility.PRIVATE or line.channel_id == channel_id for line in lines),
    )


def _before(now: Character, lines: Sequence[Line], party: Sequence[Character]) -> Character:
    deltas = [line.delta for line in lines if line.delta]
    if lines[0].kind is Kind.HELP and deltas[0].edits[0].path[-1] not in now.parts.help:
        raise Refusal("That help has been used, and rolls always stand.")
    try:
        before = without(now, [edit for delta in deltas for edit in delta.edits], surely=lines[0].kind is not Kind.TURN)
        if before.sheet != now.sheet:
            before = before.but(sheet=now.game.whole(before.sheet))
    except (AttributeError, LookupError, TypeError, ValueError, Refusal):
        raise Refusal(f"A later change to {now.name} rests on that one. Undo the later one first.") from None
    in_play = before.status is Status.IN_PLAY
    stays = now.active and now.owner_id == before.owner_id
    comes_back = now.status is not Status.IN_PLAY or now.owner_id != before.owner_id
    returns = comes_back and deltas[0].was_active and all(member.owner_id != before.owner_id for member in party)
    return before.but(active=in_play and (stays or returns))


def _visibility(lines: Sequence[Line], channel_id: int) -> Visibility:
    """No more open than any of what it undoes. What happened in another channel stays there."""
    if any(line.visibility is Visibility.HIDDEN for line in lines):
        return Visibility.HIDDEN
    all_here = all(line.visibility is Visibility.PUBLIC and line.channel_id == channel_id for line in lines)
    return Visibility.PUBLIC if all_here else Visibility.PRIVATE
