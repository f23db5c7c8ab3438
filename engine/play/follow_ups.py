"""Following up a roll: which follow-ups it still offers, and taking one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import NamedTuple

from engine.characters.character import Character
from engine.checks import helping
from engine.checks.asks import Ask
from engine.checks.ledger import Ledger, Share
from engine.checks.secrecy import without_leaks
from engine.combat import exchanges, harm
from engine.combat.attack import Attack
from engine.dice.replay import WatchedDice
from engine.dice.rolls import Roll
from engine.entities import EntityKind
from engine.errors import Refusal
from engine.journal.actions import Action, Happened, Kind, Rolled, Visibility
from engine.journal.events import Amended, Fell, Helped, RestsOn, Targeted
from engine.journal.history import RecordedChange, was_restored_and_lost_again
from engine.journal.lines import Line
from engine.journal.reversal import keeping_later_losses
from engine.journal.state import Scene
from engine.play.consequences import apply_to_targets, targeted_events
from engine.play.offers import offered
from engine.rules.consequences import FollowUp
from engine.rules.fighting import Verdict
from engine.text.wording import listed


@dataclass(frozen=True)
class RollRecord:
    """What the journal holds of one action's roll, with nothing redacted."""

    lines: Sequence[Line]
    later_lines: Sequence[Line]  # of its follow-ups, standing or not
    latest_rolls: Mapping[int, int]  # the id of the line with each character's latest roll in the open

    @property
    def first(self) -> Line:
        """The first journal line of the roll's action."""
        return self.lines[0]

    @property
    def target_ids(self) -> list[int]:
        return [line.character_id or 0 for line in self.lines if isinstance(line.event, Targeted)]

    def entity_id(self, kind: EntityKind) -> int | None:
        """Return the id of the attack or the ask that the action changed, if it changed one."""
        return next((line.entity.id for line in self.lines if line.entity and line.entity.kind is kind), None)

    def follow_ups(self, blow: int) -> list[tuple[Amended, list[Line]]]:
        """Return each follow-up of one blow of an attack or, with 0, of a check, with its lines."""
        found = []
        for _, group in groupby(self.later_lines, lambda line: line.action_id):
            lines = list(group)
            found += [
                (line.event, lines) for line in lines if isinstance(line.event, Amended) and line.event.blow == blow
            ]
        return found


@dataclass(frozen=True)
class OpenRoll:
    """A roll that its character may still follow up."""

    record: RollRecord
    character: Character
    rolls: Sequence[Roll]  # as it stands, and then its rivals'
    blow: int = 0
    attack: Attack | None = None
    ask: Ask | None = None  # that it answered

    @property
    def standing(self) -> list[list[Line]]:
        """The lines of each of its follow-ups that has not been undone."""
        return [lines for _, lines in self.record.follow_ups(self.blow) if not lines[0].undone]

    def offers(self) -> Sequence[FollowUp]:
        """Return the follow-ups, such as pushing the roll, that can still be taken on it."""
        follow_ups = self.record.follow_ups(self.blow)
        used_up = Counter(event.name for event, lines in follow_ups if event.threw_dice and lines[0].undone)
        offers = offered(self.character, self.rolls[0], used_up)
        if self.attack and not (self.character.is_npc or self.attack.blows[self.blow].target.is_npc):
            return [offer._replace(for_gms=False) for offer in offers]
        return offers


class ChangeHistory(NamedTuple):
    """What has happened to the values of one character that an action changed, from that action on."""

    character_id: int
    action_id: int
    changes: Sequence[RecordedChange]


def open_roll(scene: Scene, record: RollRecord, blow: int = 0) -> OpenRoll | None:
    """Return a check, or one blow of an attack, if it can be followed up. The state must have its attack or ask."""
    first = record.first
    story_channel_ids = scene.state.table.settings.story_channels(scene.actor.channel_id)
    if first.undone or first.visibility is not Visibility.PUBLIC or first.channel_id not in story_channel_ids:
        return None
    found = _open_blow(scene, record, blow) if first.kind is Kind.EXCHANGE else _open_check(scene, record)
    if found is None or found.character.game.id != found.rolls[0].game:
        return None
    return None if record.latest_rolls.get(found.character.id, 0) > record.lines[-1].id else found


def _open_blow(scene: Scene, record: RollRecord, blow: int) -> OpenRoll | None:
    """Return one blow of an attack if it missed and its attacker can still follow it up, or else None."""
    attack = scene.state.get(Attack, record.entity_id(EntityKind.ATTACK) or 0)
    if attack is None or blow not in attack.applied or attack.results[blow].action_id != record.first.action_id:
        return None
    result, sides = attack.result_of(blow), (attack.blows[blow].attacker, attack.blows[blow].target)
    characters = scene.characters(side.id for side in sides)
    if result.check is None or result.verdict is not Verdict.MISS or len(characters) < len(sides):
        return None
    attacker = characters[sides[0].id]
    return None if attacker.is_down else OpenRoll(record, attacker, [result.check], blow, attack)


def _open_check(scene: Scene, record: RollRecord) -> OpenRoll | None:
    """Return a recorded check with its latest rolls if it can still be followed up, or else None."""
    first = record.first
    character = scene.characters([first.character_id or 0]).get(first.character_id or 0)
    if first.kind not in (Kind.CHECK, Kind.ACTION) or character is None or character.is_npc != first.is_npc:
        return None
    if not all(map(scene.state.in_play, record.target_ids)):
        return None
    ask = scene.state.get(Ask, first.ask_id or 0)
    found = OpenRoll(record, character, (), ask=ask)
    steps = [record.lines, *found.standing]
    rolls = [line.roll for line in steps[-1] if line.roll]
    # Targets who have been asked to save may have answered, and that can't be taken back.
    consequences = [line.roll.consequences for lines in steps for line in lines if line.roll and line.roll.consequences]
    has_asked = any(part.save and outcome_of == 0 for step in consequences for part, outcome_of in step.target_parts)
    if not rolls or has_asked or (ask and ask.check.has_stakes and (ask.removed or rolls[0].state is None)):
        return None
    return replace(found, rolls=rolls)


def take(
    scene: Scene, roll: OpenRoll, name: str, ask_damage: Sequence[Line], histories: Sequence[ChangeHistory]
) -> Action:
    """Return the action that takes the named follow-up on a roll, such as pushing it, with all its consequences.

    `ask_damage` has the lines of what the roll's ask has done to its character, and `histories` are of its
    `changes_of_outcome`.
    """
    _require_reversible(scene, histories)
    character, dice = roll.character, WatchedDice(scene.dice)
    scene = replace(scene, dice=dice)
    rules = character.game.need(character.game.consequences, "follow-ups")
    helped = _helped_by(scene, roll)
    outcome_lines = changes_of_outcome(roll, ask_damage)
    trial = Ledger(scene)
    trial.take_back(outcome_lines, character.id)
    new, *rivals = rules.follow_up(name, roll.rolls, character.sheet, trial[character.id].sheet, dice)
    target_ids = roll.record.target_ids
    against_npc = roll.attack is None or roll.attack.blows[roll.blow].target.is_npc
    new = without_leaks(new, character, scene.characters(target_ids).values(), against_npc)

    ledger = Ledger(scene)
    ledger.used_effects = _used_effects(scene, roll)
    replaces_outcome = bool(new.consequences and new.consequences.replaces_outcome)
    moves = list(ledger.pay(character.id, new.consequences.cost if new.consequences else {}))
    if replaces_outcome:
        moves += ledger.take_back(outcome_lines, character.id)
    moves += ledger.apply_own(character.id, new, roll.blow)
    moves += ledger.take_back_the_rest(character.id)
    if roll.attack:
        rolls = exchanges.resolve_again(ledger, roll.attack, roll.blow, new, moves)
    else:
        rolls = [Rolled(character, new), *_rivals(scene, roll, rivals)]
        apply_to_targets(ledger, character, new, dict.fromkeys(target_ids, Share.ALL))
    if roll.ask and replaces_outcome:
        harm.settle_answer(ledger, roll.ask, character.id, new)
    ledger.take_back_the_rest(character.id)
    for character_id, action_id, changes in histories if replaces_outcome else ():
        if (npc := ledger.get(character_id)) and npc.is_npc:
            ledger.put(keeping_later_losses(npc, changes, action_id))
    if not roll.attack:  # an attack's card says who is hurt or down
        ledger.events += [*targeted_events(ledger, character, new, target_ids), *ledger.falls()]
        ledger.events += _falls_that_stand(ledger, roll) if replaces_outcome else []
    # A refusal must not depend on how dice fell, or tapping again would reroll them.
    if spent := (trial if dice.were_thrown else ledger).spent_gains(character.id):
        raise Refusal(
            f"The roll stands: {name} might have to take back the {listed(spent)} that it gave, and too little is left."
        )
    if helped and new.success != roll.rolls[0].success:
        ledger.put(helping.with_help_if(bool(new.success), character, ledger[helped.id]))

    first = roll.record.first
    amended = Amended(name=name, blow=roll.blow, threw_dice=dice.were_thrown, replaces_outcome=replaces_outcome)
    earlier_ids = [line.action_id for lines in (*roll.standing, ask_damage) for line in lines]
    earlier_ids += [roll.ask.id] if roll.ask and roll.ask.check.has_stakes else []
    links = [Happened(RestsOn(), about_action=action_id) for action_id in dict.fromkeys(earlier_ids)]
    events = [Happened(amended, character, about_action=first.action_id), *links, *ledger.events]
    return Action(Kind.FOLLOW_UP, Visibility.PUBLIC, rolls, ledger.changes, events=events, ask_id=first.ask_id)


def _falls_that_stand(ledger: Ledger, roll: OpenRoll) -> list[Happened]:
    """Return an event for each character whom the roll had put down, and whom its new outcome leaves down."""
    lines = chain(roll.record.lines, *roll.standing)
    fallen_ids = dict.fromkeys(line.character_id or 0 for line in lines if isinstance(line.event, Fell))
    were_down = [character for character in ledger.scene.characters(fallen_ids).values() if character.is_down]
    return [Happened(Fell(), character) for character in were_down if ledger[character.id].is_down]


def _require_reversible(scene: Scene, histories: Sequence[ChangeHistory]) -> None:
    """Refuse a follow-up if taking back its outcome would cancel some later change to a player's sheet instead.

    An NPC's later changes may be secret, and a refusal would hint at them.
    """
    for character_id, action_id, changes in histories:
        character = scene.state.characters[character_id]
        if not character.is_npc and was_restored_and_lost_again(character, changes, action_id):
            raise Refusal(f"The roll stands, since too much has happened to {character.name} to take it back.")


def _helped_by(scene: Scene, roll: OpenRoll) -> Character | None:
    """Return whom the check was made to help, if anyone. Refuse if a success could no longer help them."""
    ids = [line.other_id or 0 for line in roll.record.lines if isinstance(line.event, Helped)]
    helped = next(iter(scene.characters(ids).values()), None)
    if helped and not roll.rolls[0].success:
        helping.require_room(roll.character, helped)
    return helped


def changes_of_outcome(roll: OpenRoll, ask_damage: Sequence[Line]) -> list[Line]:
    """Return the changes that the roll's present outcome made."""
    lines = [*roll.record.lines, *ask_damage]
    for later in roll.standing:
        if any(isinstance(line.event, Amended) and line.event.replaces_outcome for line in later):
            lines = later
    return [line for line in lines if line.delta and line.delta.outcome_of == roll.blow]


def _used_effects(scene: Scene, roll: OpenRoll) -> set[tuple[int, str]]:
    """Return the character's id and the name of each effect that the roll's outcome gave, and that has ended since."""
    is_given: dict[tuple[int, str], bool] = {}
    for line in chain(roll.record.lines, *roll.standing):
        for edit in line.delta.edits if line.delta and line.is_direct_change else ():
            if edit.path[:2] == ("parts", "effects") and line.character_id:
                is_given[line.character_id, edit.path[2]] = edit.after is not None
    characters = scene.characters(character_id for character_id, _ in is_given)
    held = {(character.id, name) for character in characters.values() for name in character.parts.effects}
    return {effect for effect in is_given if is_given[effect]} - held


def _rivals(scene: Scene, roll: OpenRoll, rolls: Sequence[Roll]) -> list[Rolled]:
    """Pair the rivals' rolls with their characters. Whatever those rolls did to a sheet has been done."""
    ids = [line.character_id or 0 for line in roll.record.lines if line.roll][1:]
    characters = [scene.state.characters.get(character_id) for character_id in ids]
    return [
        Rolled(character and character.seen_from(*scene.actor.here), rival.but(consequences=None))
        for character, rival in zip(characters, rolls, strict=False)
    ]
