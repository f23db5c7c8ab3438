"""Starting a fight, changing who is in it, a GM's rulings on fighters, and ending it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from engine.characters import effects
from engine.characters.character import Character
from engine.combat import handover, initiative
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter, encounter_in
from engine.combat.harm import back_up
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action, Change, ChangeMode, Happened, Kind, Rolled, Visibility, visibility_for
from engine.journal.events import Fought
from engine.journal.state import Scene, TableState
from engine.rules.fighting import Mark


def start(scene: Scene, fighters: Sequence[Character], unnamed: Collection[int] = ()) -> Action:
    """Start a fight in this channel. `unnamed` are the fighters who are in it only as part of Everyone."""
    if encounter_in(scene.state, scene.actor.channel_id):
        raise Refusal("This channel has a fight already.", Remedy.SHOW_FIGHT)
    empty = Encounter(id=scene.new_id(), channel_id=scene.actor.channel_id, gm_id=scene.actor.user_id)
    empty = _pinging_the_named(scene, empty, fighters, unnamed)
    encounter, rolls = initiative.enlist(Order(empty, {}), fighters, scene.dice)
    return Action(
        Kind.FIGHT,
        Visibility.PUBLIC,
        rolls,
        [Change(None, encounter)],
        events=[Happened(Fought())],
        introduces=[fighter.id for fighter in fighters],
    )


def _pinging_the_named(
    scene: Scene, encounter: Encounter, joining: Sequence[Character], unnamed: Collection[int]
) -> Encounter:
    """Return the fight with those who join it by name marked as fit to ping, if it is in a private thread."""
    named_ids = (fighter.id for fighter in joining if fighter.id not in unnamed)
    return encounter.pinging(named_ids) if scene.actor.in_private_thread else encounter


def newcomers(encounter: Encounter, chosen: Sequence[Character]) -> list[Character]:
    """Return those who are not in the fight yet. Refuses if there are none."""
    present = set(encounter.character_ids)
    if joining := [character for character in chosen if character.id not in present]:
        return joining
    raise Refusal(f"{chosen[0].name if len(chosen) == 1 else 'Each of them'} is in this fight already.")


def add(
    scene: Scene,
    encounter: Encounter,
    joining: Sequence[Character],
    given: int | None = None,
    unnamed: Collection[int] = (),
) -> Action:
    """Add fighters, with the given initiative or a rolled one. One that is not at the table yet is created."""
    created = {character.id for character in joining if character.id not in scene.state.characters}
    after, rolls = initiative.enlist(Order.of(scene, encounter), joining, scene.dice, given)
    changes: list[Change[Any]] = [Change(encounter, _pinging_the_named(scene, after, joining, unnamed))]
    changes += [Change(None, character) for character in joining if character.id in created]
    return Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls, changes, introduces=[fighter.id for fighter in joining])


@dataclass(frozen=True)
class Ruling:
    """What a GM changes about some fighters. None leaves that as it is."""

    initiative: int | None = None
    reroll: bool = False
    surprised: bool | None = None
    cover: int | None = None
    down: bool | None = None


def rule(scene: Scene, encounter: Encounter, chosen: Sequence[Character], ruling: Ruling) -> Action:
    """Apply a GM's ruling to these fighters."""
    if ruling == Ruling():
        raise Refusal("Say what to change: initiative, reroll, surprised, cover or down.")
    if ruling.reroll and ruling.initiative is not None:
        raise Refusal("Give initiative or reroll, not both.")
    after = encounter if ruling.surprised is None else initiative.surprise(encounter, chosen, ruling.surprised)
    rolls: list[Rolled] = []
    if ruling.reroll or ruling.initiative is not None:
        after, rolls = initiative.reset(Order.of(scene, after), chosen, ruling.initiative, scene.dice)
    changes: list[Change[Any]] = [Change(fighter, _ruled(fighter, ruling)) for fighter in chosen]
    changes.append(Change(encounter, after))
    kind = Kind.INITIATIVE if ruling.cover is None and ruling.down is None else Kind.EFFECT
    return Action(kind, visibility_for(chosen, announced=True), rolls, changes)


def _ruled(character: Character, ruling: Ruling) -> Character:
    """Return the character with a GM's ruling on their cover, and on whether they are down, applied."""
    if ruling.cover:
        character = effects.marked(character, Mark.COVER, modifier=ruling.cover)
    elif ruling.cover == 0:
        character = effects.unmarked(character, Mark.COVER)
    if ruling.down:
        return effects.marked(character, Mark.DOWN)
    return character if ruling.down is None else back_up(character)


def remove(scene: Scene, chosen: Sequence[Character]) -> Action:
    """Take characters out of this channel's fight, and call off the attacks that they are part of.

    If none of them is in it, they leave the table's other fights: one whose channel has gone must not hold them.
    """
    ids = {character.id for character in chosen}
    encounters = [fight for fight in scene.state.live(Encounter) if not ids.isdisjoint(fight.character_ids)]
    leaving = [fight for fight in encounters if fight.channel_id == scene.actor.channel_id]
    visibility = Visibility.PUBLIC if leaving else Visibility.PRIVATE
    leaving = leaving or encounters
    changes: list[Change[Any]] = []
    for encounter in leaving:
        fighters = {left: encounter.fighters[left].but(has_left=True) for left in ids & set(encounter.character_ids)}
        changes.append(Change(encounter, encounter.with_fighters(fighters)))
    changes += _attacks_called_off(scene, ids, leaving, ChangeMode.AUTOMATIC if leaving else ChangeMode.DIRECT)
    if not changes:
        raise Refusal(f"{chosen[0].name} is in no fight at this table.", Remedy.ADD_FIGHTERS)
    return Action(Kind.FIGHT, visibility, changes=changes)


def end(scene: Scene, encounter: Encounter) -> Action:
    """End a fight, and call off the attacks that its fighters are part of. Another channel's is ended in private."""
    fighters = Order.of(scene, encounter).characters
    down = tuple(fighter.id for fighter in fighters.values() if fighter.is_down)
    changes: list[Change[Any]] = [Change(encounter, encounter.but(removed=True))]
    changes += _attacks_called_off(scene, fighters, [encounter], ChangeMode.AUTOMATIC)
    events = [Happened(Fought(rounds=encounter.turn.round, down=down, fallen=_fallen(scene, encounter)))]
    is_here = encounter.channel_id == scene.actor.channel_id
    return Action(Kind.FIGHT, Visibility.PUBLIC if is_here else Visibility.PRIVATE, changes=changes, events=events)


def _fallen(scene: Scene, encounter: Encounter) -> dict[int, str]:
    """Return whoever went down in a fight, each NPC with the name that its channel knows."""
    there = scene.in_channel(encounter.channel_id)
    replaced_by = handover.replacements(scene, encounter)
    names = {replaced_by.get(fallen_id, fallen_id): "" for fallen_id in encounter.fallen}
    for character in filter(None, map(scene.state.characters.get, list(names))):
        if character.is_npc:
            names[character.id] = character.seen_from(*there.actor.here).public_name
    return names


def brought_over(state: TableState, old_channel_ids: Sequence[int], channel_id: int) -> list[Change[Any]]:
    """Return the change that moves the first fight of any of these channels to another, unless that has one."""
    left_behind = [encounter_in(state, old_id) for old_id in old_channel_ids]
    imported = [encounter for encounter in state.live(Encounter) if encounter.imported_from in old_channel_ids]
    encounter = next(filter(None, (*left_behind, *imported)), None)
    if encounter is None or encounter_in(state, channel_id):
        return []
    # With a new revision, the turn's message in the old channel shows nothing of what happens next.
    return [Change(encounter, encounter.but(channel_id=channel_id).reposted())]


def move_here(scene: Scene, encounter: Encounter) -> Action:
    """Move another channel's fight to this one, with its waiting attacks and the names that its NPCs had there."""
    channel_id = scene.actor.channel_id
    if encounter_in(scene.state, channel_id):
        raise Refusal("This channel has a fight already.", Remedy.SHOW_FIGHT)
    fallen = encounter.fallen if encounter.channel_id in scene.actor.here else {}  # or this channel never saw them fall
    moved = encounter.but(channel_id=channel_id, imported_from=None, fallen=fallen).reposted()
    changes: list[Change[Any]] = [Change(encounter, moved)]
    names_here: dict[int, str] = {}
    for there in Order.of(scene, encounter).characters.values():
        here = scene.characters([there.id])[there.id]
        names_here[here.id] = there.public_name if here.is_unmet else here.public_name
        if channel_id not in here.known_in and (name := here.known_as or there.known_as):
            known = here.but(known_in={**here.known_in, channel_id: name})
            changes.append(Change(here, known, ChangeMode.AUTOMATIC))
    for attack in scene.state.live(Attack):
        sides = [side for blow in attack.blows for side in (blow.attacker, blow.target)]
        # One that names an NPC otherwise than this channel does stays behind, and so is called off.
        is_fit_to_show = all(names_here.get(side.id) == side.name for side in sides if side.is_npc)
        if attack.encounter_id == encounter.id and is_fit_to_show:
            changes.append(Change(attack, attack.but(seen_in=scene.actor.seen_in), ChangeMode.AUTOMATIC))
    return Action(Kind.FIGHT, Visibility.PUBLIC, changes=changes, events=[Happened(Fought(has_moved=True))])


def moving_away(encounter: Encounter, move_id: int) -> Action:
    """Return the action that closes a fight's part in the story of the channel that it has just left."""
    events = [Happened(Fought(rounds=encounter.turn.round, has_moved=True))]
    return Action(Kind.FIGHT, Visibility.PUBLIC, events=events, cause_id=move_id, channel_id=encounter.channel_id)


def _attacks_called_off(
    scene: Scene, ids: Collection[int], leaving: Sequence[Encounter], mode: ChangeMode
) -> list[Change[Any]]:
    """Call off what these characters are part of, except in the fights that they stay in."""
    left = {encounter.id for encounter in leaving}
    attacks = [attack for attack in scene.state.live(Attack) if attack.encounter_id in (None, *left)]
    return [Change(attack, attack.without(ids), mode) for attack in attacks if attack.without(ids) != attack]


def repost(encounter: Encounter) -> Action:
    """Move the turn to a new message. Nothing in it is journalled."""
    return Action(Kind.FIGHT, Visibility.PUBLIC, changes=[Change(encounter, encounter.reposted())])


def resume_after_erasure(scene: Scene, encounter: Encounter) -> Action | None:
    """Return the action that gives a fight a new turn's message once a fighter is erased, unless an attack has it."""
    if awaited_attack(scene.state, encounter):
        return None
    order = Order.of(scene, encounter)
    was_their_turn = encounter.turn.character_id and order.characters and not order.up
    return pass_turn(scene, encounter) if was_their_turn else repost(encounter)
