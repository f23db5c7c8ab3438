"""Rules that keep fights and attacks consistent after any action, whichever command or undo made it."""

from typing import Any

from engine import limits
from engine.characters import effects
from engine.characters.character import Character, Status
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter, encounter_in, fighter_ids
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.errors import Refusal, Remedy
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Kind
from engine.journal.events import Amended, Reversed
from engine.journal.state import Scene, TableState

_UNDONE = Reversed(redone=False)


def call_off_stranded_attacks(scene: Scene, action: Action) -> list[Change[Any]]:
    """Call off the blows of anyone who has just fallen, and all that involves someone who is no longer there."""
    changes = []
    undone_ids = {happened.about_action for happened in action.events if happened.event == _UNDONE}
    for attack in scene.state.live(Attack):
        encounter = scene.state.get(Encounter, attack.encounter_id or 0)
        fighters = set(encounter.character_ids) if encounter and encounter.is_live else set()
        gone = {member for member in attack.character_ids if not scene.state.in_play(member)}
        if encounter and not _is_in_its_story(scene.state, attack, encounter):
            fighters = set()
        if attack.turn_id in undone_ids:  # its attackers will have that turn again
            fighters = set()
        if attack.encounter_id:
            gone |= set(attack.character_ids) - fighters
        after = _without_the_fallen(attack.without(gone), action.fallen)
        after = after.closing_counters([blow.target.id for blow in attack.blows if blow.attacker.id in gone])
        if after is not attack:
            changes.append(Change(attack, after, ChangeMode.AUTOMATIC))
    return changes


def _is_in_its_story(state: TableState, attack: Attack, encounter: Encounter) -> bool:
    """Return whether an attack was made where its fight's channel can read it. If not, its names may be secret."""
    story = set(state.table.settings.story_channels(encounter.channel_id))
    return not attack.seen_in or not story.isdisjoint(attack.seen_in)


def _without_the_fallen(attack: Attack, fallen: set[int]) -> Attack:
    """Return the attack without the unanswered blows and the counterstrikes of those who have just gone down."""
    attack = attack.calling_off(lambda blow: blow.attacker.id in fallen and not blow.made_while_down)
    return attack.closing_counters(fallen)


def note_the_fallen(scene: Scene, action: Action) -> list[Change[Any]]:
    """Add each fighter whom the action put down to their fight's list, and drop any whose fall it has taken back."""
    fallen_ids = set() if action.kind in REVERSALS else action.fallen
    replaced_ids = _actions_whose_outcome_is_replaced(action)
    changes = []
    for encounter in scene.state.live(Encounter) if fallen_ids or replaced_ids else ():
        fallen = {
            fighter_id: cause_id
            for fighter_id, cause_id in encounter.fallen.items()
            if not (cause_id in replaced_ids and _is_standing(scene.state.in_play(fighter_id)))
        }
        for fighter_id in filter(fallen_ids.__contains__, encounter.character_ids):
            fallen.setdefault(fighter_id, action.id)
        if fallen != encounter.fallen:
            changes.append(Change(encounter, encounter.but(fallen=fallen), ChangeMode.AUTOMATIC))
    return changes


def _is_standing(character: Character | None) -> bool:
    """Return whether a character is known to be up. An inactive one who has left the fight comes with no sheet."""
    return character is not None and character.has_sheet_loaded and not character.is_down


def _actions_whose_outcome_is_replaced(action: Action) -> set[int]:
    """Return, for a follow-up that changes a roll's outcome, that roll's action and those that came of it."""
    if any(isinstance(happened.event, Amended) and happened.event.replaces_outcome for happened in action.events):
        return {happened.about_action for happened in action.events if happened.about_action}
    return set()


def clear_those_in_no_fight(scene: Scene, action: Action) -> list[Change[Any]]:
    """End what lasts only as long as a fight, for everyone the action touched who is in none."""
    touched: set[int] = set()
    for change in action.changes:
        if isinstance(change.after, Character):
            touched.add(change.after.id)
        elif isinstance(change.after, Encounter) and action.kind is not Kind.TURN:
            touched.update(change.after.fighters)
    changes = []
    for character in filter(None, map(scene.state.in_play, sorted(touched - fighter_ids(scene.state)))):
        after = _outside_a_fight(character)
        if after is not character:
            changes.append(Change(character, after, ChangeMode.AUTOMATIC))
    return changes


def _outside_a_fight(character: Character) -> Character:
    """Return the character without the effects that end with a fight, or deleted if it has no sheet or items."""
    parts = character.parts
    if not character.has_sheet_loaded:  # an inactive character who left the fight earlier
        return character
    if parts.is_stand_in and not parts.bag:
        return character.but(status=Status.DELETED)
    if any(effect.mark in effects.END_WITH_THE_FIGHT or effect.rounds == 0 for effect in parts.effects.values()):
        return effects.expired(effects.unmarked(character, *effects.END_WITH_THE_FIGHT))
    return character


def ping_those_who_came(scene: Scene, action: Action) -> list[Change[Any]]:
    """Keep a fight in a private thread from pinging anyone who has not been named there, until they act there."""
    encounter = encounter_in(scene.state, scene.actor.channel_id) if scene.actor.in_private_thread else None
    if encounter is None:
        return []
    fighters = scene.characters(encounter.character_ids).values()
    after = encounter.pinging(fighter.id for fighter in fighters if fighter.owner_id == scene.actor.user_id)
    return [Change(encounter, after, ChangeMode.AUTOMATIC)] if after != encounter else []


def keep_fighters_known(before: TableState, scene: Scene, action: Action) -> list[Change[Any]]:
    """Keep the name by which a fight's channel knows an NPC in it, even if its introduction is undone."""
    changes = []
    for change in action.character_changes:
        character = scene.state.characters[change.after.id]
        earlier = before.characters.get(character.id, character).known_in
        channels = [fight.channel_id for fight in scene.state.live(Encounter) if character.id in fight.character_ids]
        kept = {channel: earlier[channel] for channel in channels if channel in earlier}
        if not kept.keys() <= character.known_in.keys():
            after = character.but(known_in={**kept, **character.known_in})
            changes.append(Change(character, after, ChangeMode.AUTOMATIC))
    return changes


def move_turns_to_new_messages(before: TableState, scene: Scene, action: Action) -> list[Change[Any]]:
    """Give a fight its next revision when its turn has changed, or is open again after an attack came to nothing."""
    changes = []
    for encounter in scene.state.live(Encounter):
        earlier = before.get(Encounter, encounter.id)
        if earlier is None or earlier.revision != encounter.revision:
            continue
        if earlier.turn != encounter.turn or earlier.removed or earlier.channel_id != encounter.channel_id:
            finished = earlier.turn if action.kind is Kind.TURN else None
            changes.append(Change(encounter, encounter.reposted(finished), ChangeMode.AUTOMATIC))
            continue
        attack = _attack_just_closed(before, scene.state, encounter, action)
        if (attack and not attack.results) or _has_a_new_player(scene.state, encounter, action):
            changes.append(Change(encounter, encounter.reposted(), ChangeMode.AUTOMATIC))
    return changes


def _has_a_new_player(state: TableState, encounter: Encounter, action: Action) -> bool:
    """Return whether the fighter whose turn is open has gone to another player, whom only a new message can ping."""
    changes = (change for change in action.character_changes if change.after.id == encounter.turn.character_id)
    has_new_owner = any(change.before and change.before.owner_id != change.after.owner_id for change in changes)
    return has_new_owner and not awaited_attack(state, encounter)


def _attack_just_closed(before: TableState, after: TableState, encounter: Encounter, action: Action) -> Attack | None:
    """Return the attack that this turn was waiting for, or that was made on it, if the action closed it."""
    for change in (*action.changes, *action.consequences):
        attack = after.get(Attack, change.after.id) if isinstance(change.after, Attack) else None
        if attack and attack.turn_id and attack.turn_id == encounter.turn.action_id and not attack.waiting:
            earlier = before.get(Attack, attack.id)
            if earlier is None or earlier.waiting:
                return attack
    return None


def turn_to_pass(before: TableState, scene: Scene, action: Action) -> Action | None:
    """Return the passing of a turn that the action has ended: by its attack landing, or by its fighter leaving."""
    for encounter in scene.state.live(Encounter):
        if encounter.turn.character_id is None:
            continue
        attack = _attack_just_closed(before, scene.state, encounter, action)
        is_spent = attack is not None and bool(attack.results)
        if not (is_spent or _touches(action, encounter)):
            continue
        order = Order.of(scene, encounter)
        if order.characters and (is_spent or not order.up or _has_left_only_the_fallen(before, action, order)):
            return pass_turn(scene, encounter, cause_id=action.id or None)
    return None


def _has_left_only_the_fallen(before: TableState, action: Action, order: Order) -> bool:
    """Return whether the action took out of a group, on its turn, the last of them who stood."""
    earlier = before.get(Encounter, order.encounter.id)
    if action.kind in REVERSALS or earlier is None or earlier.turn.action_id != order.turn.action_id:
        return False
    if order.able or not all(fighter.is_down for fighter in order.up):
        return False
    fighters = filter(None, map(before.in_play, earlier.character_ids))
    stood = Order(earlier, {fighter.id: fighter for fighter in fighters}).acting
    return any(fighter.id not in (other.id for other in order.up) for fighter in stood)


def _touches(action: Action, encounter: Encounter) -> bool:
    """Return whether the action changed this fight or a fighter."""
    changed = [change.after for change in (*action.changes, *action.consequences)]
    return any(
        entity.key == encounter.key or (isinstance(entity, Character) and entity.id in encounter.fighters)
        for entity in changed
    )


def require_consistent_fights(state: TableState) -> None:
    """Refuse a state that only an undo could lead to: two fights in one channel, or one that is too full."""
    encounters = state.live(Encounter)
    if len({encounter.channel_id for encounter in encounters}) < len(encounters):
        raise Refusal("That channel has another fight now. End it first.")
    for encounter in encounters:
        if sum(bool(state.in_play(member)) for member in encounter.character_ids) > limits.FIGHTERS:
            raise Refusal(f"A fight has room for {limits.FIGHTERS}.", Remedy.REMOVE_FIGHTERS)


def may_take_turn(scene: Scene, encounter: Encounter) -> bool:
    """Return whether the actor may use the turn's buttons: a GM, or the player whose open turn it is."""
    if scene.actor.is_gm:
        return True
    if awaited_attack(scene.state, encounter):
        return False
    return any(scene.actor.may_act_for(character) for character in Order.of(scene, encounter).up)
