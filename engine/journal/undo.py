"""Who may undo what, and the action that an undo records.

Undo is for mistakes. It must not be a way to cheat, or to lose what came later.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from engine.actors import Actor
from engine.characters.character import Character, Status
from engine.entities import EntityKind
from engine.journal.actions import (
    DRAWING,
    REVERSALS,
    WITHOUT_CHANGES,
    Action,
    Change,
    ChangeMode,
    Happened,
    Kind,
    Visibility,
)
from engine.journal.edits import ACTIVE, NOTES, STATUS, Journalled, delta_between
from engine.journal.events import Amended, Gave, Reversed, Struck, Targeted
from engine.journal.history import Switches
from engine.journal.lines import Line
from engine.journal.state import TableState

MOST_AT_ONCE = 6

ANYONES = (Kind.BAG, Kind.GIFT, Kind.HELP, Kind.NOTE, Kind.WHISPER, Kind.SESSION, Kind.REVEAL)
"""Kinds of action that a player can undo after making them, even if they changed another's sheet or none."""

ONLY_GMS = (Kind.CHECK, Kind.ATTACK, Kind.EXCHANGE, Kind.TURN, Kind.DAMAGE, Kind.INITIATIVE, *DRAWING)

ORGANISERS = (Kind.SETUP, Kind.CHANNEL)
"""A member with Manage Server can undo their own, as they could make them, without being a GM."""

_THREW_DICE = "Dice were thrown for that, so only a GM can undo it."
_BOOKKEEPING = (ACTIVE[0], "known_in")


def can_be_undone(lines: Sequence[Line]) -> bool:
    """Return whether the action with these lines did anything that an undo takes back."""
    if lines[0].kind in REVERSALS:
        return any(line.about_action for line in lines)
    return lines[0].kind in WITHOUT_CHANGES or any(line.is_direct_change and line.entity for line in lines)


def why_not(line: Line, actor: Actor, manages_server: bool) -> str | None:
    """Return why this person can't undo or redo this line's action, whatever has happened since."""
    is_own = line.actor_id == actor.user_id
    if line.kind is Kind.TABLE and line.imported:
        return "That import came in as part of a later one. Undo the later import to take back both."
    if line.kind is Kind.CHANNEL and not manages_server:
        return "Moving a channel between tables takes Manage Server."
    if line.kind in ORGANISERS and is_own and manages_server:
        return None
    if line.kind is Kind.DRAFT and not is_own:
        return "Only its player can undo a change to a draft."
    if actor.is_gm:
        return None
    if line.kind in (Kind.TURN, Kind.INITIATIVE):
        return "Only a GM can undo a change to the order of a fight."
    if line.kind is Kind.DRAW and line.visibility is Visibility.PUBLIC:
        return "Only a GM can undo a draw."
    if line.kind in DRAWING:
        return "Only a GM can undo someone else's change."
    if line.kind is Kind.CHECK:
        return _THREW_DICE
    if line.kind in ONLY_GMS:
        return "Only a GM can undo damage."
    if not is_own:
        return "Only a GM can undo someone else's change."
    if line.kind in ORGANISERS or line.by_gm:
        return "That change was made as a GM, and only a GM can undo it."
    return None


def _why_it_needs_a_gm(lines: Sequence[Line]) -> str | None:
    """Return why no player can undo the action with these lines, of which the first is about whoever made it."""
    kind = lines[0].kind
    if kind is Kind.GIFT and any(line.is_npc and line.is_direct_change for line in lines):
        return "Only a GM can take back what was given to an NPC."
    if any(isinstance(line.event, Amended) and line.event.threw_dice for line in lines):
        return _THREW_DICE
    if kind in (Kind.ACTION, Kind.FOLLOW_UP) and any(_touches_another(line, lines[0].character_id) for line in lines):
        return "That touched someone else, so only a GM can undo it."
    return None


def why_not_for_a_player(lines: Sequence[Line], characters: Mapping[int, Character], actor: Actor) -> str | None:
    """Return why a player can't undo their own action, now that these are its characters."""
    if reason := _why_it_needs_a_gm(lines):
        return reason
    changes = [line for line in lines if line.is_direct_change and line.character_id]
    kind = lines[0].kind
    givers = {line.character_id for line in lines if isinstance(line.event, Gave)}
    for line in changes:
        character = characters.get(line.character_id or 0)
        if line.is_npc or (character and character.is_npc):
            return "That character is an NPC now, so only a GM can undo that."
        was_their_bag = kind is Kind.BAG or line.character_id in givers
        if (kind in ANYONES and not was_their_bag) or (kind is Kind.FOLLOW_UP and _is_only_help(line)):
            continue
        if character is None or not actor.may_act_for(character):
            return "That was a change to a character who is not yours at this table, so only a GM can undo that."
    return None


def _touches_another(line: Line, character_id: int | None) -> bool:
    """Return whether a journal line makes an ask or hurts someone in a blow, or affects any other character."""
    if line.entity and line.entity.kind is EntityKind.ASK:
        return True
    if isinstance(line.event, Struck):
        return line.event.victim is not None
    is_touched = isinstance(line.event, Targeted) or (line.is_direct_change and not _is_only_help(line))
    return is_touched and line.character_id not in (None, character_id)


def _is_only_help(line: Line) -> bool:
    """Return whether a journal line changes nothing but the help that a character has for their next check."""
    return line.delta is not None and line.delta.is_only_help


def why_not_again(lines: Sequence[Line], needed: Sequence[Line], others: Sequence[Line]) -> str | None:
    """Return why a follow-up or a reveal can't be redone.

    Of the actions that it is about, `needed` has those that are undone. `others` has the lines of the standing
    actions of its own kind that are about any of them.
    """
    if needed:
        return "What that followed from has been undone since, so it can't be redone."
    about = {line.about_action for line in lines if line.about_action}
    if lines[0].kind is Kind.REVEAL:
        is_applied_twice = all(any(line.is_direct_change for line in reveal) for reveal in (lines, others))
        return "That has been revealed again since, so it can't be redone." if is_applied_twice else None
    rolls = {(line.about_action, line.event.blow) for line in lines if isinstance(line.event, Amended)}
    for line in others:
        if (
            isinstance(line.event, Amended)
            and (line.about_action, line.event.blow) in rolls
            and line.action_id not in about
        ):
            return "That roll has been followed up in another way since, so this can't be redone."
    return None


def has_outdated_damage(standing: Sequence[Line]) -> bool:
    """Return whether an ask's damage to someone stands beside a follow-up that they took while it was undone.

    `standing` has the lines of one ask's damage and follow-ups. A follow-up links to the damage that it allowed for.
    """
    links = {(line.action_id, line.about_action) for line in standing}
    follow_ups = [line for line in standing if isinstance(line.event, Amended)]
    return any(
        damage.character_id == follow_up.character_id and (follow_up.action_id, damage.action_id) not in links
        for damage in standing
        if damage.kind is Kind.DAMAGE
        for follow_up in follow_ups
    )


def is_half_erased(lines: Sequence[Line]) -> bool:
    """Return whether this is a gift or a handover with a side erased, so that undoing it would make or lose things."""
    if lines[0].kind is Kind.HANDOVER:  # an NPC can still come back, if it is the player's copy that has gone
        return not any(map(is_of_an_original, lines))
    if lines[0].kind is not Kind.GIFT:
        return False
    edits = [edit for line in lines if line.is_direct_change and line.delta for edit in line.delta.edits]
    return sum((edit.after or 0) - (edit.before or 0) for edit in edits if "bag" in edit.path[:2]) != 0


def gives_away_notes(after: Journalled, lines: Sequence[Line]) -> bool:
    """Return whether switching a character's lines would put one player's private notes on another's sheet."""
    if not isinstance(after, Character):
        return False
    writer_ids = {line.owner_id for line in lines if line.delta and line.delta.edit(NOTES)}
    return bool(writer_ids and after.parts.notes) and after.owner_id not in writer_ids


def switches_for(lines: Sequence[Line]) -> dict[int, bool]:
    """Return what undoing this action switches: the action itself or, if it is an undo, all that it switched."""
    if lines[0].kind not in REVERSALS:
        return {lines[0].action_id: False}
    links = (line for line in lines if line.about_action != lines[0].cause_id)
    return {
        line.about_action: not line.event.redone
        for line in links
        if line.about_action and isinstance(line.event, Reversed)
    }


def is_of_an_original(line: Line) -> bool:
    """Return whether this is the line in which a handover deleted the character that it copied."""
    status = line.delta.edit(STATUS) if line.kind is Kind.HANDOVER and line.delta else None
    return status is not None and status.after == Status.DELETED


def is_copied_by_a_handover(line: Line) -> bool:
    """Return whether a line's change to a character would be in a copy: one chosen, or made by an effect's tick."""
    has_more_than_bookkeeping = line.delta and any(edit.path[0] not in _BOOKKEEPING for edit in line.delta.edits)
    return bool(has_more_than_bookkeeping) and (line.is_direct_change or line.kind is Kind.TURN)


def left_switched(reversals: Sequence[Line], switches: Switches) -> set[int]:
    """Return the actions that these undos and redos, and then these switches, leave other than they found them."""
    flipped = set(switches)
    for _, lines in groupby(reversals, lambda line: line.action_id):
        flipped ^= switches_for(list(lines)).keys()
    return flipped


def _successors(lines: Sequence[Line], changes: Sequence[Change[Any]]) -> dict[int, int]:
    """Return, for each character whom switching these handovers deletes, the one that comes back in its place."""
    chains: list[set[int]] = []  # a character may have changed hands more than once
    for _, of_one in groupby((line for line in lines if line.kind is Kind.HANDOVER), lambda line: line.action_id):
        pair = {line.character_id for line in of_one if line.character_id}
        chains = [*(chain for chain in chains if not chain & pair), pair.union(*filter(pair.intersection, chains))]
    if not chains:
        return {}
    statuses = {change.after.id: edit for change in changes if (edit := change.delta.edit(STATUS))}
    gone = {character_id for character_id, edit in statuses.items() if edit.after == Status.DELETED}
    back = {character_id for character_id, edit in statuses.items() if edit.before == Status.DELETED}
    return {old: new for chain in chains for old in chain & gone for new in chain & back}


def change_between(before: Journalled, after: Journalled) -> Change[Any]:
    """Return one entity's part of an undo. The log tells it unless only bookkeeping has changed."""
    is_told = any(edit.path[0] not in _BOOKKEEPING for edit in delta_between(before, after).edits)
    if isinstance(before, Character) and isinstance(after, Character):
        is_told |= after.active and not before.active
    return Change(before, after, ChangeMode.DIRECT if is_told else ChangeMode.AUTOMATIC)


def reversing(
    chosen: Line, lines: Sequence[Line], switches: Switches, changes: Sequence[Change[Any]], story: Collection[int]
) -> Action:
    """Return the action that records an undo or a redo. `chosen` is of the action that was asked for.

    `lines` are those of every action that it switches. `story` has this channel, and those that it continues.
    """
    events = [Happened(Reversed(redone=stands), about_action=action_id) for action_id, stands in switches.items()]
    is_of_a_reversal = chosen.kind in REVERSALS
    if is_of_a_reversal:
        events.append(Happened(Reversed(), about_action=chosen.action_id))
    # A handover swaps a character for a copy. Its own line says that it is undone, so the log tells of no deletion.
    successors = _successors(lines, changes)
    swapped = {line.entity for line in lines if line.kind is Kind.HANDOVER} if successors else set()
    changes = [
        replace(change, mode=ChangeMode.AUTOMATIC) if change.after.key in swapped else change for change in changes
    ]
    return Action(
        Kind.REDO if chosen.kind is Kind.UNDO else Kind.UNDO,
        _visibility(lines, story),
        changes=changes,
        events=events,
        cause_id=chosen.action_id if is_of_a_reversal else None,
        successors=successors,
    )


def leaves_a_player_with_none_active(action: Action, state: TableState) -> bool:
    """Return whether an undo or a redo has left a player with characters, none of them active. `state` is after it."""
    were_active = (change.before for change in action.character_changes if change.before and change.before.active)
    owner_ids = {character.owner_id for character in were_active if not state.active_character(character.owner_id or 0)}
    return any(other.owner_id in owner_ids for other in state.characters.values() if other.status is Status.IN_PLAY)


def _visibility(lines: Sequence[Line], story: Collection[int]) -> Visibility:
    """Return who may see an undo: no more people than saw any of what it undoes, in this channel."""
    if any(line.visibility is Visibility.HIDDEN for line in lines):
        return Visibility.HIDDEN
    seen = (Visibility.PUBLIC, Visibility.BLIND)
    was_all_here = all(line.visibility in seen and line.channel_id in story for line in lines)
    return Visibility.PUBLIC if was_all_here else Visibility.PRIVATE
