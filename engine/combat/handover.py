"""Handing an NPC to a player, and making an NPC of a player's character.

Either way the original is deleted, and a copy of the fields listed here takes its place. So nothing else can reach
the new holder, from the sheet or from its history, and an undo brings the original back whole.
"""

from dataclasses import replace
from typing import Any

from engine.characters import fields
from engine.characters.character import Character, Origin, Status, require_alive
from engine.characters.parts import Effect, Parts
from engine.checks import asks
from engine.combat.attack import awaited_attack
from engine.combat.encounter import Encounter
from engine.combat.order import Order
from engine.errors import Refusal
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Happened, Kind, Visibility, changing_each
from engine.journal.events import HandedOver
from engine.journal.state import Scene, TableState
from engine.rules.sheets import Sheet

_PARTS_FOR_A_PLAYER = ("bag", "defence")
_PARTS_FOR_AN_NPC = (*_PARTS_FOR_A_PLAYER, "rolls", "counters", "description", "languages", "portrait")
_EFFECT_FIELDS = ("modifier", "on", "damage", "rounds", "mark")


def to_player(scene: Scene, character: Character, user_id: int, user_name: str) -> Action:
    """Return the action that gives an NPC, or another player's character, to this user."""
    require_alive(character)
    seat: dict[str, Any] = {"owner_id": user_id, "owner_name": user_name}
    seat["active"] = scene.state.active_character(user_id) in (None, character.as_stored())
    if not character.is_npc:
        # The notes go in a change of their own, so that its line of the journal is the last player's.
        without_notes = character.with_parts(notes=()) if leaves_notes_behind(character, user_id) else character
        changes = [Change(character, without_notes)] if without_notes is not character else []
        changes.append(Change(without_notes, without_notes.but(status=Status.IN_PLAY, **seat)))
        action = changing_each(Kind.GIVE, changes, announced=True)
        return replace(action, changes=[*changes, *asks.after_handover(scene.state, character.id, character.id)])
    if character.parts.is_stand_in:
        raise Refusal(f"{character.name} has no sheet. Make an NPC, if they need one.")
    sheet = character.portable_sheet.without_npc_secrets()
    sheet = character.game.load(sheet.model_dump_json(include=set(sheet.HANDED_OVER)))
    copy = _copy(scene, character, sheet, _PARTS_FOR_A_PLAYER).but(**seat)
    return _replacing(scene, character, copy)


def leaves_notes_behind(character: Character, user_id: int) -> bool:
    """Return whether a player's character has private notes that must not go to this user."""
    return bool(character.parts.notes) and character.owner_id not in (None, user_id)


def to_npc(scene: Scene, character: Character) -> Action:
    """Return the action that makes an NPC of a player's character. The player's private notes stay behind."""
    if character.is_npc:
        raise Refusal(f"{character.name} is an NPC already.")
    require_alive(character)
    copy = _copy(scene, character, character.sheet, _PARTS_FOR_AN_NPC).introduced_in(scene.actor.channel_id)
    for name, lines in fields.written(character):
        copy = copy.but(sheet=copy.sheet.with_text(name, lines))
    for encounter in scene.state.live(Encounter):
        if character.id in encounter.character_ids:
            copy = copy.introduced_in(encounter.channel_id)
    return _replacing(scene, character, copy)


def _copy(scene: Scene, original: Character, sheet: Sheet, part_names: tuple[str, ...]) -> Character:
    """Return a new character with no owner, and with this sheet and only these of the original's parts."""
    effects = {
        name: Effect(**{field: getattr(effect, field) for field in _EFFECT_FIELDS})
        for name, effect in original.parts.effects.items()
    }
    return Character(
        id=scene.new_id(),
        table_id=original.table_id,
        owner_id=None,
        name=original.name,
        game=original.game,
        sheet=sheet,
        parts=Parts(effects=effects, **{name: getattr(original.parts, name) for name in part_names}),
        origin=Origin.ENTERED,
    )


def _replacing(scene: Scene, original: Character, copy: Character) -> Action:
    """Return the handover action that deletes a character, and puts its copy in its place and its fights."""
    deleted = original.but(status=Status.DELETED, active=False)
    changes = [Change(None, copy), Change(original, deleted), *_places_in_fights(scene, original, copy)]
    changes += asks.after_handover(scene.state, original.id, copy.id)
    event = Happened(HandedOver(to_npc=copy.is_npc), original if copy.is_npc else copy)
    return Action(Kind.HANDOVER, Visibility.PUBLIC, changes=changes, events=[event], successors={original.id: copy.id})


def _places_in_fights(scene: Scene, original: Character, copy: Character) -> list[Change[Any]]:
    """List the copy in the original's fights, except in another channel's fight that knows it by another name."""
    changes: list[Change[Any]] = []
    for encounter in scene.state.live(Encounter):
        if original.id not in encounter.character_ids or not _may_be_named_in(scene, encounter, original):
            continue
        after = encounter.with_fighters({copy.id: encounter.fighters[original.id].but(group="")})
        # An undo leaves the copy listed, and it is passed over as any deleted fighter is.
        changes.append(Change(encounter, after, ChangeMode.PERMANENT))
    return changes


def _has_struck(state: TableState, encounter: Encounter, character_id: int) -> bool:
    """Return whether a fighter has used the present turn, which still waits for an answer to another blow."""
    attack = awaited_attack(state, encounter)
    if attack is None or character_id not in Order(encounter, {}).place_of(encounter.turn.character_id):
        return False
    is_countered = attack.blows[0].strike.is_counter
    return is_countered or any(attack.blows[index].attacker.id == character_id for index in attack.results)


def _may_be_named_in(scene: Scene, encounter: Encounter, character: Character) -> bool:
    """Return whether a fight is in this channel, or in one that knows the character by its present name."""
    is_here = encounter.channel_id == scene.actor.channel_id
    return is_here or character.seen_from(encounter.channel_id).public_name == character.name


def keep_places(before: TableState, scene: Scene, action: Action) -> list[Change[Any]]:
    """Give whoever arrives by a handover, or by its undo or redo, the place in each fight of the one who goes."""
    changes: list[Change[Any]] = []
    for encounter in scene.state.live(Encounter) if action.successors else ():
        after, earlier = encounter, before.get(Encounter, encounter.id) or encounter
        for old_id, new_id in action.successors.items():
            old, new = before.characters[old_id], scene.state.characters[new_id]
            if old_id not in earlier.fighters or old_id not in encounter.fighters:
                continue
            if new_id not in encounter.character_ids and not _may_be_named_in(scene, encounter, old):
                continue
            after = _in_place_of(scene, earlier, after, old_id, new_id)
            if _has_struck(before, earlier, old_id):
                after = after.with_fighters({new_id: after.fighters[new_id].but(first_round=after.turn.round + 1)})
            if new.is_npc and new.name == old.name and encounter.channel_id not in new.known_in:
                known = new.introduced_in(encounter.channel_id)
                changes.append(Change(new, known, ChangeMode.AUTOMATIC))
                scene = replace(scene, state=scene.state.including([known]))
        if after != encounter:
            changes.append(Change(encounter, after, ChangeMode.AUTOMATIC))
    return changes


def follow_replaced_fighters(before: TableState, scene: Scene, action: Action) -> list[Change[Any]]:
    """Give whoever has replaced a fighter the initiative or the turn that an undo or a redo gave that fighter."""
    changes: list[Change[Any]] = []
    is_plain_reversal = action.kind in REVERSALS and not action.successors  # `keep_places` sees to the others
    for encounter in scene.state.live(Encounter) if is_plain_reversal else ():
        after, earlier = encounter, (before.get(Encounter, encounter.id) or encounter).fighters
        for old_id, new_id in replacements(scene, encounter).items():
            old = encounter.fighters[old_id]
            if old.initiative != earlier.get(old_id, old).initiative:
                fighter = encounter.fighters[new_id].but(initiative=old.initiative, tiebreak=old.tiebreak)
                after = after.with_fighters({new_id: fighter})
        after = with_turn_taken_over(scene, after)
        if after != encounter:
            changes.append(Change(encounter, after, ChangeMode.AUTOMATIC))
    return changes


def with_turn_taken_over(scene: Scene, encounter: Encounter) -> Encounter:
    """Return the fight with its turn given to whoever has replaced its holder, if anyone has and they act alone."""
    turn = encounter.turn
    new_id = replacements(scene, encounter).get(turn.character_id or 0)
    if new_id is None or Order.of(scene, encounter).up:
        return encounter
    done = tuple(fighter_id for fighter_id in turn.done if fighter_id != new_id)
    begun = tuple(dict.fromkeys((*turn.begun, new_id)))
    taken_over = encounter.but(turn=turn.but(character_id=new_id, done=done, begun=begun))
    return taken_over if len(Order.of(scene, taken_over).up) == 1 else encounter


def replacements(scene: Scene, encounter: Encounter) -> dict[int, int]:
    """Return, for each fighter whom a handover has swapped out, who is in their place. A handover copies `joined`."""
    present = {encounter.fighters[one].joined: one for one in encounter.character_ids if scene.state.in_play(one)}
    return {
        fighter_id: present[fighter.joined]
        for fighter_id, fighter in encounter.fighters.items()
        if fighter.joined in present and not scene.state.in_play(fighter_id)
    }


def _in_place_of(scene: Scene, earlier: Encounter, encounter: Encounter, old_id: int, new_id: int) -> Encounter:
    """Return the fight with one fighter as far through the round as another was, and at their initiative.

    `earlier` is the fight before this action, since an undo may have taken back what was last done here.
    """
    turn, listed = encounter.turn, encounter.fighters.get(new_id)
    fighter = earlier.fighters[old_id].but(group=listed.group if listed else "")
    done = tuple(fighter_id for fighter_id in turn.done if fighter_id != new_id)
    is_same_turn = earlier.turn.action_id == turn.action_id
    source = earlier if is_same_turn else encounter
    # An undo may have gone back to a turn from before the handover, which knows only the one who returns.
    had_acted = not is_same_turn and new_id in turn.done
    is_yet_to_act = not had_acted and Order(source, {}).is_yet_to_act(old_id, source.turn)
    if turn.character_id == new_id or is_yet_to_act:
        turn = turn.but(done=done)
    elif new_id not in turn.done:
        turn = turn.but(done=(*done, new_id))
    if old_id in source.turn.begun and new_id not in turn.begun:
        turn = turn.but(begun=(*turn.begun, new_id))
    # `done` now says whether they have acted, and unlike a later first round it lets Back return to their turn.
    fighter = fighter.but(first_round=min(fighter.first_round, turn.round))
    after = encounter.with_fighters({new_id: fighter}).but(turn=turn)
    if turn.character_id != old_id or Order.of(scene, after).up:
        return after
    # A group's turn has yet to begin for its other members, so it is passed to them in the usual way.
    taken_over = after.but(turn=turn.but(character_id=new_id))
    return taken_over if len(Order.of(scene, taken_over).up) == 1 else after
